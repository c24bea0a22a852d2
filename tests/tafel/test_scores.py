"""The `Tafel` itself."""

from decimal import Decimal

import pytest

import cardenvs
from cardenvs import Tafel
from tests.common.helpers import positions
from tests.tafel.sheets import NAMES


def test_it_keeps_running_totals_says_what_is_off_and_closes():
    tafel = Tafel([*NAMES, "Dealer"])
    assert tafel.add([20, 20, -20, -20, None]) == 0
    assert tafel.add({"Jörg": 240, "Käthe": -80, "Sepp": -80, "Dealer": -90}) == -10
    assert tafel.add([0.1, 0.2, -0.3, 0, 0]) == 0
    assert tafel.running_totals[1] == (260, -60, -100, -20, -90)
    assert (tafel.off, tafel.totals["Jörg"]) == ({2: -10}, Decimal("260.1"))
    assert [name for _, name, _ in tafel.close()] == ["Jörg", "Resi", "Käthe", "Dealer", "Sepp"]
    with pytest.raises(ValueError, match="closed"):
        tafel.add([0] * 5)


def test_a_stock_skips_the_check_and_equal_totals_share_a_place():
    tafel = Tafel(NAMES, stock=True)
    assert tafel.add([-10, -10, -20, -10]) == 0
    assert not tafel.off
    assert [place for place, _, _ in tafel.standings] == [1, 1, 1, 4]


def test_a_finished_table_fills_a_row_for_each_round():
    *_, table = positions(cardenvs.load("schafkopf", rounds=3).table(0))
    tafel = Tafel(NAMES)
    tafel.add_table(table)
    assert (len(tafel.rows), tafel.off) == (3, {})
    assert list(tafel.totals.values()) == table.returns.tolist()
    table.names = NAMES[::-1]
    tafel.add_table(table)
    assert tafel.rows[3] == tafel.rows[0][::-1]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda tafel: tafel.add([1, -1]), "needs 4 amounts"),
        (lambda tafel: tafel.add([1, -1, "0", 0]), "must be a number"),
        (lambda tafel: tafel.add([1, -1, float("nan"), 0]), "finite"),
        (lambda tafel: tafel.add({"Nobody": 1}), "'Nobody' is not among"),
        (lambda tafel: tafel.add_table(cardenvs.load("schafkopf").table(0)), "not finished"),
        (lambda tafel: Tafel(["Sepp", "Sepp"]), "two players are called 'Sepp'"),
    ],
)
def test_a_bad_row_is_refused_and_not_written(call, cause):
    tafel = Tafel(NAMES)
    with pytest.raises((TypeError, ValueError), match=cause):
        call(tafel)
    assert tafel.rows == []

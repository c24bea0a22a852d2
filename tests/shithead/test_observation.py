"""What an observation holds beyond the fields that the plain model checks."""

import numpy as np
import pytest

import cardenvs
from tests.shithead.helpers import deal, endgame, written


def test_the_top_run_and_the_card_that_counts():
    script = deal("9 9 K", "3 3 4").play("9x2")
    assert (written(script.field("run")), written(script.field("counts"))) == ("9 9", "9")
    script.play("3x2")
    assert (written(script.field("run")), written(script.field("counts"))) == ("3 3", "9")


def test_each_seats_latest_action():
    script = deal("9 9 K", "4 5 6").play("9x2, pickup")
    assert script.by_seat("last_cards", seat=1) == ["", "", "9 9"]
    assert np.flatnonzero(script.field("last_call", seat=1)).tolist() == [3]
    assert script.field("to_act", seat=1) == [0, 1, 0]
    assert script.field("dealer", seat=1) == [0, 1, 0]


def test_a_blind_card_is_shown_to_all():
    script = endgame("4 4 4 | 5 5 5 | 6 8 9", "K").play("4x3, pickup, 5x3, Kx1, blind")
    assert script.by_seat("last_cards", seat=1) == ["K", "6"]
    assert np.flatnonzero(script.field("last_call", seat=1)).tolist() == [4 + 2]
    assert "Seat 0 blind, 6 fails" in script.table.render(1)


def test_unseen_cards_are_those_that_the_seat_cannot_place():
    script = deal("A A 4 | A 5 5", "K K K").play("4x1, pickup")
    unseen = script.field("unseen")
    assert (unseen[-1], unseen[-2]) == (1, 4)
    assert sum(unseen) == 3 * 3 + 3 + 3 + script.draw_pile


@pytest.mark.parametrize(
    ("turns", "digits"),
    [(1000, [0, 0, 0, 1, 0]), (12_345, [5, 4, 3, 2, 1]), (100_000, [0] * 4 + [10])],
)
def test_the_turns_left_are_exact(turns, digits):
    assert deal(max_turns=turns).field("turns_left") == digits


def test_no_seat_sees_a_face_down_card_or_the_order_of_the_draw_pile():
    game = cardenvs.load("shithead")
    hidden = [0, 1, 2, 9, 10, 11, 18, 19, 20, *range(27, 52)]
    one = np.array(game.deck)
    other = one.copy()
    other[hidden] = one[hidden[::-1]]
    tables = [game.table(0, deals=[order]) for order in (one, other)]
    for seat in range(3):
        assert np.array_equal(*(table.observe(seat) for table in tables))
    assert not np.array_equal(*(table.state() for table in tables))

"""Which columns of a sheet are players."""

import json

import pytest

from tests.tafel.sheets import (
    CLEAN,
    GAMES,
    SO_FAR,
    TOTAL,
    totals,
    turned,
    with_column,
    written,
)


def test_the_dealers_empty_cell_is_0_and_small_winnings_are_no_numbering(tafel):
    sheet = "A;B;C;D;E\n1;1;-1;-1;\n2;-;-2;2;-2\n3;-3;;-3;3\n0,1;0,2;-0,3\n"
    assert json.loads(tafel(sheet, "--json").stdout)["running_totals"][-1] == [
        6.1,
        -1.8,
        -3.3,
        -2,
        1,
    ]
    assert tafel(sheet[: sheet.index("0,1")]).exit_code == 0


def test_small_winnings_beside_a_numbering_stay(tafel):
    outcome = tafel("Nr;A;B;C;D;E\n1;1;1;-1;-1;x\n2;2;2;-2;-2;x\n", "--json", "--no-running")
    assert json.loads(outcome.stdout)["running_totals"][-1] == [3, 3, -3, -3, 0]


@pytest.mark.parametrize(
    "flags", [["--players", "Jörg, käthe,Tag,7"], ["--players=Jörg,Käthe", "--players=7,Tag"]]
)
def test_players_picks_the_columns_whatever_they_are_called(tafel, flags):
    sheet = with_column("Bonus", ["5", "-5", "1"]).replace("Sepp,Resi", "Tag,7")
    outcome = tafel(sheet, "--json", *flags)
    assert (outcome.exit_code, outcome.stderr) == (0, "")
    assert totals(outcome) == {"Jörg": 250, "Käthe": -50, "Tag": -90, "7": -110}


@pytest.mark.parametrize(
    ("players", "cause"),
    [
        ("Jörg,Käthe,Sep,Resi", "the header has no 'Sep'"),
        ("Jörg Käthe", "two or more different names"),
        ("Jörg,jörg,Sepp", "two or more different names"),
        ("", "two or more different names"),
    ],
)
def test_wrong_players_are_refused(tafel, players, cause):
    outcome = tafel(CLEAN, "--players", players)
    assert outcome.exit_code == 2
    assert cause in outcome.stderr


def test_a_count_is_left_out_only_where_the_rows_show_it(tafel):
    assert "'Leger': the rows balance without it" in tafel(with_column("Leger", "020")).stderr
    lucky = tafel("A,B,C,D,E\n10,10,-10,-10,\n,-10,-10,10,10\n10,-10,-10,,20\n", "--json")
    assert (totals(lucky)["E"], lucky.stderr) == (30, "")
    two = tafel("Leger,Kontra,A,B,C,D\n3,1,10,10,-10,-10\n1,1,10,-10,10,-10\n")
    assert "'Leger' and 'Kontra'" in two.stderr
    assert "--players" in two.stderr


def test_a_count_beside_three_players_is_left_out(tafel):
    outcome = tafel("A;B;C;Leger\n40;-20;-20;1\n-20;40;-20;0\n-40;-40;80;2\n", "--json")
    assert totals(outcome) == {"A": -20, "B": -20, "C": 40}
    assert "--players" in outcome.stderr


@pytest.mark.parametrize("flags", [[], ["--stock"]])
@pytest.mark.parametrize("names", [["Stock", "B"], ["A", "Pott"], ["Pott", "Stock"], ["Tag", "Re"]])
def test_a_player_may_be_called_as_a_column_is(tafel, names, flags):
    four = [*names, "C", "D"]
    expected = dict(zip(four, TOTAL, strict=True))
    assert totals(tafel(written(four, *GAMES), "--json", *flags)) == expected
    assert totals(tafel(written(four, *SO_FAR), "--json", "--running", *flags)) == expected
    five = [turned([*game, ""], n) for n, game in enumerate(GAMES)]
    outcome = tafel(written([*four, "E"], *five), "--json", *flags)
    assert list(map(totals(outcome).get, [*four, "E"])) == [310, -120, -200, 30, -20]


def test_a_pot_is_no_player_even_beside_one_of_its_name(tafel):
    sheet = "A;B;C;Pott;Stock\n-10;-10;-10;-10;40\n20;-20;20;-20;\n190;-50;-50;-50;-40\n"
    assert totals(tafel(sheet, "--json", "--stock")) == {"A": 200, "B": -80, "C": -40, "Pott": -80}
    assert (tafel(sheet).exit_code, "--stock" in tafel(sheet).stderr) == (1, True)

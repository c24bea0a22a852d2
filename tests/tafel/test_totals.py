"""Which rows of a sheet are written totals, and whether those are right."""

import json

import pytest

from tests.tafel.sheets import (
    GAMES,
    NAMES,
    NUMBERS,
    PLAIN,
    SO_FAR,
    TOTAL,
    beside,
    column,
    totals,
    written,
)


def test_what_is_worked_out_below_the_total_is_no_game(tafel):
    games = "Nr;A;B;C;D\n1;20;20;-20;-20\n2;30;-10;-10;-10\nSumme;50;10;-30;-30\n"
    outcome = tafel(f"{games}Schnitt;25;5;-15;-15\n3;10;10;-10;-10\n", "--json")
    assert totals(outcome) == {"A": 60, "B": 20, "C": -40, "D": -40}
    assert "'Schnitt', below the total" in outcome.stderr


SLIP = [*TOTAL[:3], TOTAL[3] + 10]


@pytest.mark.parametrize(
    ("rows", "line"),
    [
        (beside([*NUMBERS, ["Summe"]], [*PLAIN, SLIP]), 6),
        (beside(column("", "Gesamt", 1, 2, 3, 4), [NAMES, SLIP, *GAMES]), 2),
        (beside(column("Datum", *["3.5.2025"] * 4, "Summe Mai"), [*PLAIN, SLIP]), 6),
        ([*PLAIN, [*SLIP, "Endstand"]], 6),
        ([*PLAIN, ["Summen"], SLIP], 7),
        ([*PLAIN, *zip(NAMES, SLIP, strict=True)], 9),
        (beside(PLAIN, [[f"Σ {n}" for n in NAMES], *SO_FAR[:3], SLIP]), 5),
    ],
)
def test_a_written_total_is_checked(tafel, rows, line):
    outcome = tafel(written(*rows))
    assert (outcome.exit_code, outcome.stdout) == (1, tafel(written(*PLAIN)).stdout)
    assert f"line {line} is wrong: Resi has -60, but the games add up to -70." in outcome.stderr
    wrong = json.loads(tafel(written(*rows), "--json").stdout)["wrong_totals"]
    assert wrong == [{"line": line, "name": "Resi", "written": -60, "total": -70}]


@pytest.mark.parametrize(
    ("games", "last", "status"),
    [
        ([[20, 20, -20, -20], [10, -10, 10, -10], [-10, 10, -10, 10]], [20, 20, -20, -20], 0),
        (GAMES, SLIP, 1),
        (GAMES, SO_FAR[2], 1),
        (GAMES, SO_FAR[1], 1),
        (GAMES, [-250, 330, -70, -10], 1),
        (GAMES, [-180, 280, -20, -80], 1),
        (GAMES, [-180, 250, -20, -50], 1),
        (GAMES, [30, 50, -20, -60], 1),
        (GAMES, [-19, 27, -1, -7], 1),
        ([GAMES[0], GAMES[2], [-30, 30, -30, 30]], [0.1, 0.1, -0.1, -0.1], 0),
    ],
    ids=["a game's", "slip", "lacks 1", "lacks 2", "sign", "twice", "near", "far", "tens", "euros"],
)
def test_a_last_row_that_may_be_a_total_is_refused_until_it_is_said(tafel, games, last, status):
    sheet = written(NAMES, *games, last)
    for flags in ([], ["--no-running"]):
        refused = tafel(sheet, *flags)
        assert (refused.exit_code, refused.stdout) == (2, "")
        assert "pass --total if it is a total, or --no-total if it is a game" in refused.stderr
    total, without = tafel(sheet, "--total"), tafel(written(NAMES, *games))
    assert (total.exit_code, total.stdout) == (status, without.stdout)
    game = totals(tafel(sheet, "--no-total", "--json"))
    assert game["Jörg"] == sum(row[0] for row in [*games, last])


@pytest.mark.parametrize(
    ("last", "status"),
    [([-180, 250, -20, -60], 1), ([20, 30, -20, -20], 1), ([60, -120, 30, 30], 0)],
)
def test_a_last_game_that_is_off_or_a_ramsch_is_a_game(tafel, last, status):
    outcome = tafel(written(*PLAIN, last), "--json")
    assert (outcome.exit_code, totals(outcome)["Jörg"]) == (status, TOTAL[0] + last[0])


def test_a_game_with_a_totals_word_for_a_note_is_refused_until_the_games_have_numbers(tafel):
    rows = beside(PLAIN, column("Notiz", "", "Stand", "", ""))
    refused = tafel(written(*rows))
    assert "line 3, 'Stand', could be a game or a total" in refused.stderr
    assert "number the games" in refused.stderr
    assert tafel(written(*beside(NUMBERS, rows))).stdout == tafel(written(*PLAIN)).stdout


def test_a_game_below_a_subtotal_counts_though_it_is_off_or_half_of_it(tafel):
    above = [["Geber", *NAMES], ["Sepp", 30, 30, -30, -30], ["Resi", 10, 10, -10, -10]]
    above.append(["Summe", 40, 40, -40, -40])
    for game, status in [([20, 20, -20, -20], 0), ([20, -20, 20, -30], 1)]:
        outcome = tafel(written(*above, ["Jörg", *game], ["Käthe", *GAMES[1]]), "--json")
        assert (outcome.exit_code, totals(outcome)["Jörg"]) == (status, -20)
    assert totals(tafel(written(*above, ["Euro", 0.4, 0.4, -0.4, -0.4]), "--json"))["Jörg"] == 40


def test_a_game_may_happen_to_equal_the_sums_above_it(tafel):
    sheet = written(NAMES, [10, 10, -10, -10], [20, 20, -20, -20], [30, 30, -30, -30], *GAMES)
    assert totals(tafel(sheet, "--json"))["Jörg"] == 60 + TOTAL[0]

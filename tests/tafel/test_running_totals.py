"""Sheets whose rows may be the totals so far."""

import json

import pytest

import cardenvs
from cardenvs import Tafel
from tests.common.helpers import positions
from tests.tafel.sheets import (
    CLEAN,
    NAMES,
    NUMBERS,
    PLAIN,
    SO_FAR,
    beside,
    totals,
    written,
)

RUNNING = "Jörg,Käthe,Sepp,Resi\n20,20,-20,-20\n260,-60,-100,-100\n250,-50,-90,-110\n"


def test_running_totals_are_never_added_up_unasked(tafel):
    refused = tafel(RUNNING)
    assert (refused.exit_code, refused.stdout) == (2, "")
    assert "--running" in refused.stderr
    assert tafel(RUNNING, "--running").stdout == tafel(CLEAN).stdout
    assert totals(tafel(RUNNING, "--no-running", "--json"))["Jörg"] == 530
    either = tafel("A,B,C,D\n10,10,-10,-10\n40,40,-40,-40\n20,20,-20,-20\n")
    assert (either.exit_code, "--running" in either.stderr) == (2, True)


def test_a_running_total_stands_while_its_player_sits_out_and_a_slip_is_off_once(tafel):
    sheet = "A,B,C,D,E\n10,10,-10,-10,\n,40,-20,-20,-10\n0,-,-30,-30,30\n20,60,-50,,10\n"
    assert "--running" in tafel(sheet).stderr
    outcome = tafel(sheet, "--running", "--json")
    assert totals(outcome) == {"A": 20, "B": 60, "C": -50, "D": -30, "E": 10}
    assert json.loads(outcome.stdout)["off"] == [{"game": 3, "line": 4, "sum": 10}]


@pytest.mark.parametrize("seed", range(5))
def test_played_evenings_are_told_from_their_running_totals(tafel, seed):
    *_, table = positions(cardenvs.load("schafkopf", rounds=8).table(seed))
    kept = Tafel(NAMES)
    kept.add_table(table)
    games, running = (
        "\n".join(",".join(map(str, row)) for row in [NAMES, *rows])
        for rows in (kept.rows, kept.running_totals)
    )
    assert tafel(games).stdout == tafel(running, "--running").stdout != ""
    assert tafel(running).exit_code == 2


def test_a_game_in_which_all_passed_fits_either_reading(tafel):
    plain = tafel("A;B;C;D\n20;20;-20;-20\n0;0;0;0\n30;-10;-10;-10\n0;0;0;0\n", "--json")
    assert totals(plain) == {"A": 50, "B": 10, "C": -30, "D": -30}
    running = "A;B;C;D\n150;-50;-50;-50\n150;-50;-50;-50\n60;-140;-140;220\n"
    assert "--running" in tafel(running).stderr


@pytest.mark.parametrize("second", ["90;-110;-110;130", "50;50;-50;-50", "150;-50;-50;-50"])
def test_two_rows_that_fit_running_totals_are_refused_until_it_is_said(tafel, second):
    first = "20;20;-20;-20" if second.startswith("50") else "150;-50;-50;-50"
    sheet, last = f"A;B;C;D\n{first}\n{second}\n", int(second.split(";")[0])
    assert (tafel(sheet).exit_code, "--running" in tafel(sheet).stderr) == (2, True)
    assert totals(tafel(sheet, "--json", "--running"))["A"] == last
    assert totals(tafel(sheet, "--json", "--no-running"))["A"] == last + int(first.split(";")[0])


def test_a_written_total_or_rows_that_never_change_settle_that_they_are_games(tafel):
    assert tafel("A;B;C;D\n" + "20;20;-20;-20\n" * 5).stderr == ""
    rows = ";A;B;C;D\n;20;20;-20;-20\n;50;50;-50;-50\n"
    assert totals(tafel(f"{rows}Summe;70;70;-70;-70", "--json"))["A"] == 70
    assert "look like running totals" in tafel(f"{rows}Summe;50;50;-50;-50").stderr


def test_running_totals_may_be_labelled_as_the_score_so_far(tafel):
    sheet = ";A;B;C;D\nStand nach 1;20;20;-20;-20\nStand nach 2;50;10;-30;-30\n"
    assert totals(tafel(sheet, "--running", "--json")) == {"A": 50, "B": 10, "C": -30, "D": -30}


def test_the_last_word_on_running_totals_is_checked_too(tafel):
    rows = beside([*NUMBERS, ["Endstand"]], [NAMES, *SO_FAR, [-200, 280, -10, -70]])
    outcome = tafel(written(*rows), "--running")
    assert (outcome.exit_code, outcome.stdout) == (1, tafel(written(*PLAIN)).stdout)

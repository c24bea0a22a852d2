"""What `cardenvs tafel` prints."""

import json

import pytest

from tests.tafel.sheets import (
    CLEAN,
    GAMES,
    with_column,
    written,
)


def test_the_command_prints_running_totals_and_standings(tafel):
    outcome = tafel(CLEAN)
    assert (outcome.exit_code, outcome.stderr) == (0, "")
    assert [" ".join(line.split()) for line in outcome.stdout.splitlines()] == [
        "Running totals",
        "Game Jörg Käthe Sepp Resi",
        "1 +20 +20 -20 -20",
        "2 +260 -60 -100 -100",
        "3 +250 -50 -90 -110",
        "",
        "Standings",
        "1. Jörg +250",
        "2. Käthe -50",
        "3. Sepp -90",
        "4. Resi -110",
    ]


def test_it_names_each_row_that_is_off_unless_there_is_a_stock(tafel):
    sheet = f"Freitag\n\n{CLEAN}-10,-10,-10,-10\n190,-50,-50,-50\n"
    outcome = tafel(sheet)
    assert outcome.exit_code == 1
    assert (
        "Game 4 (line 7) is off: 40 short of zero.\nGame 5 (line 8) is off: 40 over"
        in outcome.stdout
    )
    assert json.loads(tafel(sheet, "--json").stdout)["off"][0] == {"game": 4, "line": 7, "sum": -40}
    assert tafel(sheet, "--stock").exit_code == 0


def test_what_was_left_out_or_looks_like_a_total_is_said(tafel):
    assert "Left out column 1, 'Nr'" in tafel(with_column("Nr", "123")).stderr
    assert "Left out line 5, which is a total" in tafel(f"{CLEAN}250,-50,-90,-110\n").stderr


@pytest.mark.parametrize("flags", [[], ["--stock"]])
def test_what_the_command_prints_reads_back_the_same(tafel, flags):
    sheet = written(["Alte Resi", "Tag", "7", "Stock"], *GAMES, [0.5, 0, 0, 0], [0] * 4)
    printed = tafel(sheet, "--players", "Alte Resi,Tag,7,Stock", *flags)
    again = tafel(printed.stdout)
    assert again.exit_code == printed.exit_code == (not flags)
    assert again.stdout == printed.stdout.replace("line 6", "line 7")

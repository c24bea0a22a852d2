import json
from decimal import Decimal

import pytest

import cardenvs
from cardenvs import Tafel
from tests.agents.test_cli import run
from tests.common.helpers import positions

NAMES = ["Jörg", "Käthe", "Sepp", "Resi"]
CLEAN = "Jörg,Käthe,Sepp,Resi\n20,20,-20,-20\n240,-80,-80,-80\n-10,10,10,-10\n"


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


@pytest.fixture
def tafel(tmp_path):
    def command(content, *flags):
        path = tmp_path / "abend.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return run(["tafel", str(path), *flags])

    return command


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


def with_column(name, cells, at_the_end=False):
    rows = zip([name, *cells], CLEAN.splitlines(), strict=True)
    return "".join(f"{row},{cell}\n" if at_the_end else f"{cell},{row}\n" for cell, row in rows)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace(",", ";").replace("\n", "\r\n").encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace(",", " , ").replace("\n", "\r").encode("utf-8-sig"),
        "sep=;\nSchafkopf, beim Wirt, Freitag, Mai;;;\n;;;\n" + CLEAN.replace(",", ";"),
        "Abend,12,,\n\n" + CLEAN.replace("\n", ",,\n,,,\n") + "Danke!\n",
        CLEAN.replace("-", "−").replace(",10", ",+10").replace("240", '"240,00 €"'),
        CLEAN.replace("240", "2.4E+02"),
        CLEAN.replace("-80", "–80").replace("-20", "(20)"),
        CLEAN + "Jörg,Käthe,Sepp,Resi\n",
        CLEAN.replace("Resi\n", "Resi\n€,€,€,€\n"),
        CLEAN.replace("Resi\n", "Resi\nCent,Cent,Cent,Cent\n"),
        with_column("Nr.", "123") + "4,,,,\nSumme,250,-50,-90,-110\n",
        with_column("", ["1.", "2.", "3."]),
        with_column("Partie", "678"),
        with_column("Nr", "123") + ",250,-50,-90,-110\n",
        with_column("Nr", "123").replace("3,-10", "Summe Runde 1,260,-60,-100,-100\n3,-10"),
        CLEAN + "250,-50,-90,-110,Stand\n",
        CLEAN.replace(",", ";").replace("240", "240,-"),
        with_column("Was", ["Sauspiel", "Herz-Solo", ""], at_the_end=True),
        with_column("Wann", ["2026-05-12"] * 3),
        with_column("Summe", "000", at_the_end=True),
        with_column("Leger", "020"),
        with_column("Klopfer", ["", "1", "1"], at_the_end=True),
        CLEAN.replace("240", "239.99999999999997").replace("-10", "-10.000000000000002"),
        CLEAN + "\nSummen\nJörg,250\nKäthe,-50\nSepp,-90\nResi,-110\n",
        CLEAN + "1,Jörg:,250\n2,Käthe:,-50\n3,Sepp:,-90\n4,Resi:,-110\nDanke!\n",
        with_column("Nr", "123") + "Endstand\nJörg,250\nKäthe,-50\nSepp,-90\nResi,-110\n",
        CLEAN + "Totals\nJörg,Käthe,Sepp,Resi\n250,-50,-90,-100\n",
        CLEAN + "-,-,-,-\n250,-50,-90,-110\n",
        CLEAN + "=====\n250,-50,-90,-110\n",
        with_column("Partie", "123").replace("\n2,", "\n–,–,–,–,–\n2,"),
        CLEAN.replace(",", "|").replace("Resi\n", "Resi\n---|:--|--:|---\n"),
    ],
)
def test_a_sheet_as_people_save_it_reads_like_a_clean_one(tafel, content):
    assert tafel(content).stdout == tafel(CLEAN).stdout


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


def totals(outcome):
    return {row["name"]: row["total"] for row in json.loads(outcome.stdout)["standings"]}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("games", [1, 30])
@pytest.mark.parametrize("name", ["Jörg", "Süd", "Zoë", "Àßž", "Sepp"])
@pytest.mark.parametrize("row", ["5;5;–5;–5", "5€;5€;-5€;-5€"])
def test_no_encoding_is_mistaken_for_another(tafel, encoding, games, name, row):
    outcome = tafel(f"{name};B;C;D\r\n{(row + chr(10)) * games}".encode(encoding), "--json")
    assert totals(outcome) == {name: 5 * games, "B": 5 * games, "C": -5 * games, "D": -5 * games}


def test_the_noise_of_a_spreadsheets_arithmetic_is_rounded_away(tafel):
    sheet = "A;B;C;D;E\n0,30000000000000004;-0,1;-0,09999999999999998;-0,1;5,55E-17\n"
    outcome = tafel(sheet, "--json")
    assert outcome.exit_code == 0
    assert totals(outcome) == {"A": 0.3, "B": -0.1, "C": -0.1, "D": -0.1, "E": 0}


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


def test_what_is_worked_out_below_the_total_is_no_game(tafel):
    games = "Nr;A;B;C;D\n1;20;20;-20;-20\n2;30;-10;-10;-10\nSumme;50;10;-30;-30\n"
    outcome = tafel(f"{games}Schnitt;25;5;-15;-15\n3;10;10;-10;-10\n", "--json")
    assert totals(outcome) == {"A": 60, "B": 20, "C": -40, "D": -40}
    assert "'Schnitt', below the total" in outcome.stderr


def test_a_count_beside_three_players_is_left_out(tafel):
    outcome = tafel("A;B;C;Leger\n40;-20;-20;1\n-20;40;-20;0\n-40;-40;80;2\n", "--json")
    assert totals(outcome) == {"A": -20, "B": -20, "C": 40}
    assert "--players" in outcome.stderr


def test_what_was_left_out_or_looks_like_a_total_is_said(tafel):
    assert "Left out column 1, 'Nr'" in tafel(with_column("Nr", "123")).stderr
    assert "Left out line 5, which is a total" in tafel(f"{CLEAN}250,-50,-90,-110\n").stderr


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CLEAN.replace("240", "24O"), "line 3, Jörg: '24O' is not an amount"),
        (CLEAN.replace("20,20,-20,-20", "2o,2o,-2o,-20"), "line 2, Jörg: '2o' is not an amount"),
        (CLEAN.replace("240", "1.200"), "could be thousands or a fraction"),
        (CLEAN.replace("240", "2.3456"), "'2.3456' is not an amount"),
        (CLEAN.replace("240", "2,40"), "line 3 has an amount in column 5"),
        (CLEAN + "Käthe,Jörg,Sepp,Resi\n", "line 5 is a second header"),
        (CLEAN.replace("Resi", "Sepp"), "two players are called 'Sepp'"),
        (CLEAN.replace("Resi", "\x1b[2J"), "no control characters"),
        (CLEAN.partition("\n")[2], "found no header"),
        ("", "found no header"),
        (b"PK\x03\x04\x14\x00\x00\x00\x08\x00\x81\x8d", "export the sheet as CSV"),
        (CLEAN + "0,0,0,0\n" * 140_000, "too large for a score sheet"),
    ],
    ids=lambda content: ascii(content[-20:]),
)
def test_a_sheet_that_cannot_be_read_gets_its_cause(tafel, content, cause):
    outcome = tafel(content)
    assert (outcome.exit_code, outcome.stdout) == (2, "")
    assert cause in outcome.stderr


GAMES = [[30, -30, 30, -30], [-80, 240, -80, -80], [10, 10, -10, -10], [-150, 50, 50, 50]]
SO_FAR = [list(map(sum, zip(*GAMES[:n], strict=True))) for n in range(1, 5)]
TOTAL = SO_FAR[-1]
NOTES = ["Stand auf der Kippe", "Summe vergessen", "total daneben", "Ergebnis 61"]


def written(*rows):
    return "".join(";".join(map(str, row)) + "\n" for row in rows)


def beside(*blocks):
    return [[cell for row in rows for cell in row] for rows in zip(*blocks, strict=True)]


def woven(one, other):
    return [cell for pair in zip(one, other, strict=True) for cell in pair]


def column(*cells):
    return [[cell] for cell in cells]


def turned(row, by):
    return [*row[by:], *row[:by]]


PLAIN, NUMBERS = [NAMES, *GAMES], column("Nr", 1, 2, 3, 4)
BALANCES = list(map(woven, GAMES, SO_FAR))
SEATED = [(turned(NAMES, n), turned(game, n)) for n, game in enumerate(GAMES)]
PAIRS = [woven(*row) for row in SEATED]
LAYOUTS = {
    "notes": beside(PLAIN, column("Notiz", *NOTES)),
    "notes in front": beside(column("", *NOTES), PLAIN),
    "notes of one word": beside(NUMBERS, PLAIN, column("", "Stand", "Summe", "", "Total")),
    "notes and a total": beside(column("Was", *NOTES, "Summe"), [*PLAIN, TOTAL]),
    "a bare total": [*PLAIN, TOTAL],
    "a bare total on top": [NAMES, TOTAL, *GAMES],
    "a numbered total": beside([*NUMBERS, [5]], [*PLAIN, TOTAL]),
    "a total on top": beside(column("", "Summe", 1, 2, 3, 4), [NAMES, TOTAL, *GAMES]),
    "a total in euros too": [*PLAIN, TOTAL, [cents / 100 for cents in TOTAL]],
    "a total in euros alone": [*PLAIN, [f"{cents / 100:.2f} €" for cents in TOTAL]],
    "seats above the names": [[f"Platz {n}" for n in "1234"], *PLAIN],
    "a title of several cells": [["Schafkopf", "Freitag", "Wirt"], *PLAIN],
    "a farewell": [*PLAIN, ["Danke", "und", "bis", "Freitag"]],
    "words between the games": beside(
        [["Geber", "Spieler", "Was"], *[["Sepp", "Resi", "Solo"]] * 5],
        [*PLAIN[:3], [""] * 4, *GAMES[2:]],
    ),
    "bare subtotals": [*PLAIN[:3], SO_FAR[1], *GAMES[2:], [-140, 60, 40, 40], TOTAL],
    "a total below each game": [NAMES, *woven(GAMES, SO_FAR)],
    "a page that is carried over": beside(
        column("", "", "Übertrag", "", "", ""), [*PLAIN[:2], *GAMES]
    ),
    "a dealer called Max": beside(column("Geber", "Max", "Resi", "Max", "Sepp"), PLAIN),
    "places": beside([*NUMBERS, ["Platz"]], [*PLAIN, [4, 1, 2, 3]]),
    "empty columns": [["Wirt", *NAMES, "Bock"], *(["", *game, ""] for game in GAMES)],
    "crosses": beside(PLAIN, column("Geklopft", "", "x", "", "x")),
    "no doublings": beside(column("Kontra", 0, 0, 0, 0), PLAIN),
    "two counts": beside(column("Leger", 2, 0, 1, 1), column("Schuss", 1, "", "", 1), PLAIN),
    "who dealt and played": beside(
        [["Geber", "Spieler", "Mit"], *(n[:3] for n, _ in SEATED)], PLAIN
    ),
    "balances": [[f"{n} {what}" for n in NAMES for what in ("Cent", "Konto")], *BALANCES],
    "balances in front": [woven(["bisher"] * 4, NAMES), *map(woven, SO_FAR, GAMES)],
    "balances in a block": beside(PLAIN, [NAMES, *SO_FAR]),
    "a header of two lines": [woven(NAMES, [""] * 4), ["Spiel", "Stand"] * 4, *BALANCES],
    "balances from last week": beside(
        PLAIN, [[f"Saldo {n}" for n in NAMES], *([a + 7 for a in row] for row in SO_FAR)]
    ),
    "pairs": [["Name", "Punkte"] * 4, *PAIRS],
    "pairs with no header": PAIRS,
    "pairs beside a price": beside(
        [["Art", "Tarif"], *[["Solo", 50]] * 4], [["Wer", "€"] * 4, *PAIRS]
    ),
    "pairs in two blocks": [
        [f"{what} {n}" for what in ("Spieler", "Cent") for n in "1234"],
        *(names + game for names, game in SEATED),
    ],
}


@pytest.mark.parametrize("flags", [[], ["--stock"]])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_layout_that_clubs_keep_reads_like_the_plain_one(tafel, layout, flags):
    outcome = tafel(written(*LAYOUTS[layout]), *flags)
    assert (outcome.exit_code, outcome.stdout) == (0, tafel(written(*PLAIN), *flags).stdout)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_naming_the_players_changes_nothing_in_it(tafel, layout):
    outcome = tafel(written(*LAYOUTS[layout]), "--json", "--players", ",".join(NAMES))
    assert (outcome.exit_code, totals(outcome)) == (0, dict(zip(NAMES, TOTAL, strict=True)))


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


def test_the_last_word_on_running_totals_is_checked_too(tafel):
    rows = beside([*NUMBERS, ["Endstand"]], [NAMES, *SO_FAR, [-200, 280, -10, -70]])
    outcome = tafel(written(*rows), "--running")
    assert (outcome.exit_code, outcome.stdout) == (1, tafel(written(*PLAIN)).stdout)


def test_a_game_may_happen_to_equal_the_sums_above_it(tafel):
    sheet = written(NAMES, [10, 10, -10, -10], [20, 20, -20, -20], [30, 30, -30, -30], *GAMES)
    assert totals(tafel(sheet, "--json"))["Jörg"] == 60 + TOTAL[0]


MISSPELT = [["Name", "Punkte"] * 4, *PAIRS[:3], ["Resl", *PAIRS[3][1:]]]


@pytest.mark.parametrize(
    ("rows", "cause", "players"),
    [
        (beside(PLAIN, [[f"{n} Euro" for n in NAMES], *GAMES]), "several columns", NAMES),
        (MISSPELT, "line 5 has 'Resl', who may be 'Resi'", [*NAMES, "Resl"]),
        ([["Name", "Punkte"] * 4, *PAIRS[:3], ["", *PAIRS[3][1:]]], "no player's name", None),
        ([["Name", "Punkte"] * 4, *PAIRS[:3], ["Sepp", *PAIRS[3][1:]]], "'Sepp' twice", None),
        ([woven("abcd", ["VH", "MH", "HH", "G"]), *PAIRS], "a name stands beside", None),
        ([["", *"abcd"], *zip(*PLAIN, strict=True)], "transpose it", None),
        ([*PLAIN[:3], [*NAMES[:2], "Uli", "Vroni"], *GAMES[2:]], "4 is a second header", None),
        ([*PLAIN[:3], [], "ABCD", "€€€€", *GAMES[2:]], "line 5 is a second header", None),
        ([NAMES, ["Moser", "Gruber", "Aigner", "Lang"], *GAMES], "2 is a second header", NAMES),
        ([[*map("{} {}".format, *row)] for row in SEATED], "alone in its cell", None),
    ],
)
def test_a_layout_that_would_add_up_wrong_is_refused(tafel, rows, cause, players):
    refused = tafel(written(*rows))
    assert (refused.exit_code, refused.stdout) == (2, "")
    assert cause in refused.stderr
    if players:
        settled = tafel(written(*rows), "--json", "--players", ",".join(players))
        assert (settled.exit_code, totals(settled)["Jörg"]) == (0, TOTAL[0])


@pytest.mark.parametrize("flags", [[], ["--stock"]])
def test_what_the_command_prints_reads_back_the_same(tafel, flags):
    sheet = written(["Alte Resi", "Tag", "7", "Stock"], *GAMES, [0.5, 0, 0, 0], [0] * 4)
    printed = tafel(sheet, "--players", "Alte Resi,Tag,7,Stock", *flags)
    again = tafel(printed.stdout)
    assert again.exit_code == printed.exit_code == (not flags)
    assert again.stdout == printed.stdout.replace("line 6", "line 7")

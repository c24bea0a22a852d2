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
    outcome = tafel("Nr;A;B;C;D;E\n1;1;1;-1;-1;x\n2;2;2;-2;-2;x\n", "--json")
    assert json.loads(outcome.stdout)["running_totals"][-1] == [3, 3, -3, -3, 0]


def test_what_was_left_out_or_looks_like_a_total_is_said(tafel):
    assert "Left out column 1, 'Nr'" in tafel(with_column("Nr", "123")).stderr
    assert "Line 5 equals the sums" in tafel(f"{CLEAN}250,-50,-90,-110\n").stderr


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CLEAN.replace("240", "24O"), "line 3, Jörg: '24O' is not an amount"),
        (CLEAN.replace("20,20,-20,-20", "2o,2o,-2o,-20"), "line 2, Jörg: '2o' is not an amount"),
        (CLEAN.replace("240", "1.200"), "could be thousands or a fraction"),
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

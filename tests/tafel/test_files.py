"""Sheets as people and spreadsheets save them: encodings, delimiters and amounts."""

import pytest

from tests.tafel.sheets import CLEAN, totals, with_column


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

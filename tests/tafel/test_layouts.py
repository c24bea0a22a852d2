"""The layouts that clubs keep."""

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
    turned,
    written,
)

NOTES = ["Stand auf der Kippe", "Summe vergessen", "total daneben", "Ergebnis 61"]


def woven(one, other):
    return [cell for pair in zip(one, other, strict=True) for cell in pair]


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

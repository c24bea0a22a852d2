"""Score sheets to test with, and ways to build more."""

import json

NAMES = ["Jörg", "Käthe", "Sepp", "Resi"]
CLEAN = "Jörg,Käthe,Sepp,Resi\n20,20,-20,-20\n240,-80,-80,-80\n-10,10,10,-10\n"


def with_column(name, cells, at_the_end=False):
    rows = zip([name, *cells], CLEAN.splitlines(), strict=True)
    return "".join(f"{row},{cell}\n" if at_the_end else f"{cell},{row}\n" for cell, row in rows)


def totals(outcome):
    return {row["name"]: row["total"] for row in json.loads(outcome.stdout)["standings"]}


GAMES = [[30, -30, 30, -30], [-80, 240, -80, -80], [10, 10, -10, -10], [-150, 50, 50, 50]]
SO_FAR = [list(map(sum, zip(*GAMES[:n], strict=True))) for n in range(1, 5)]
TOTAL = SO_FAR[-1]


def written(*rows):
    return "".join(";".join(map(str, row)) + "\n" for row in rows)


def beside(*blocks):
    return [[cell for row in rows for cell in row] for rows in zip(*blocks, strict=True)]


def column(*cells):
    return [[cell] for cell in cells]


def turned(row, by):
    return [*row[by:], *row[:by]]


PLAIN, NUMBERS = [NAMES, *GAMES], column("Nr", 1, 2, 3, 4)

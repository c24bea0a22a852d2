"""Which columns of a score sheet are players."""

import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise, zip_longest
from typing import NamedTuple

from cardenvs.tafel.amounts import amount, is_amount, is_nothing
from cardenvs.tafel.sheet_lines import FEWEST_PLAYERS, TOTALS, Line, name_key

AT_A_TABLE = 4

_NO_PLAYER = re.compile(
    rf"#|({TOTALS}|nr|no|nummer|number|spiel|runde|game|round|datum|date|tag|zeit|time|stock|pott?"
    r"|kontrolle|check|tarif|preis|price|wert|laufende|notiz|notes?|bemerkung|kommentar|comment)"
    r"(\W+(nr|no))?\W*",
    re.IGNORECASE,
)
_WORDS_OR_A_DATE = re.compile(r"[^\W\d_]|\d+[-./:]\d+[-./:]\d|\d+:\d\d")


class Column(NamedTuple):
    number: int
    name: str
    cells: list[str]


def players_and_counters(
    header: Line, games: list[Line], names: Sequence[str] | None, remarks: list[str]
) -> tuple[list[Column], list[Column]]:
    """The counters are the columns that number the games."""
    transposed = zip_longest(header.cells, *(line.cells for line in games), fillvalue="")
    columns = [Column(n, name, cells) for n, (name, *cells) in enumerate(transposed, 1)]
    counters = [column for column in columns if _counts_up(column.cells)]
    if names:
        keys, beyond = set(map(name_key, names)), columns[len(header.cells) :]
        players = [column for column in columns if name_key(column.name) in keys]
        _check_named([column for column in beyond if not _is_aside(column)], games)
    else:
        players = _likely_players(columns, counters, games, remarks)
        if len(players) < FEWEST_PLAYERS:
            raise ValueError(
                f"line {header.number} names fewer than {FEWEST_PLAYERS} players; "
                "--players says which columns they have"
            )
    return players, [column for column in counters if column not in players]


def _likely_players(
    columns: list[Column], counters: list[Column], games: list[Line], remarks: list[str]
) -> list[Column]:
    players = [column for column in columns if not _is_aside(column)]
    for column in counters:
        # A player can win 1, 2 and 3 as well, but then the rows need that column to balance.
        others = [each for each in players if each is not column]
        if _balances(others) or not (_balances(players) or len(others) < AT_A_TABLE):
            players = others
    for column in columns:
        if column not in players and any(column.cells):
            name = f", {column.name!r}" * bool(column.name)
            remarks.append(f"Left out column {column.number}{name}: not a player.")
    _check_named(players, games)
    return _without_counts([column for column in players if column.name], remarks)


def _without_counts(players: list[Column], remarks: list[str]) -> list[Column]:
    """A count, as of doublings, never loses, and no row needs it to balance."""
    sums, counts, explaining = _sums(players), [], []
    for column in players if len(players) > FEWEST_PLAYERS else []:
        pairs = [pair for pair in zip(_sums([column]), sums, strict=True) if pair[0]]
        if pairs and all(own > 0 and total for own, total in pairs):
            counts.append(column)
            if 2 * sum(own == total for own, total in pairs) > len(pairs):
                explaining.append(column)
    if len(explaining) == 1 and len(players) > AT_A_TABLE:
        (column,) = explaining
        remarks.append(
            f"Left out column {column.number}, {column.name!r}: the rows balance without it. "
            "If it is a player, name all players with --players."
        )
        return _without_counts([each for each in players if each is not column], remarks)
    if counts:
        names = " and ".join(repr(column.name) for column in counts)
        remarks.append(
            f"Counted {names} among the players, though with no loss, and only in rows that are "
            "off. To leave a column out, name the players with --players."
        )
    return players


def _check_named(columns: list[Column], games: list[Line]) -> None:
    for column in columns:
        if not column.name and any(column.cells):
            line = next(line for line, cell in zip(games, column.cells, strict=True) if cell)
            raise ValueError(
                f"line {line.number} has an amount in column {column.number}, which has no name in "
                "the header (with a decimal comma, columns need semicolons or tabs between them)"
            )


def _is_aside(column: Column) -> bool:
    """By its heading, or as it holds words or dates, and not amounts that are all mistyped."""
    cells = [cell for cell in column.cells if cell and not is_nothing(cell)]
    has_words = any(map(_WORDS_OR_A_DATE.match, cells)) and not any(map(is_amount, cells))
    return has_words or bool(_NO_PLAYER.fullmatch(column.name))


def _counts_up(cells: list[str]) -> bool:
    """Mostly by 1."""
    digits = [cell.strip("#.)") for cell in cells if cell]
    if not digits or not all(map(str.isdecimal, digits)):
        return False
    steps = [int(later) - int(earlier) for earlier, later in pairwise(digits)]
    return 2 * steps.count(1) >= len(steps) and (bool(steps) or int(digits[0]) <= 1)


def _sums(columns: list[Column]) -> list[Decimal]:
    rows = zip(*(column.cells for column in columns), strict=True)
    return [sum(map(amount, filter(is_amount, row)), Decimal()) for row in rows]


def _balances(columns: list[Column]) -> bool:
    """Whether most rows sum to zero."""
    sums = _sums(columns)
    return 2 * sums.count(Decimal()) > len(sums)

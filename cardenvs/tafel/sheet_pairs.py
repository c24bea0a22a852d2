"""Sheets that have columns for each seat, and name its player in every row."""

import re
from difflib import SequenceMatcher
from itertools import combinations, product, takewhile, zip_longest

from cardenvs.tafel import words
from cardenvs.tafel.amounts import is_a_name, is_nothing, looks_like_an_amount
from cardenvs.tafel.payouts import FEWEST_PLAYERS, mostly
from cardenvs.tafel.sheet_columns import Grid
from cardenvs.tafel.sheet_lines import MAX_COLUMNS, Line, without_standings
from cardenvs.tafel.words import name_key, words_in


class Seats:
    """Each is a column of names and one of amounts. There are none in most sheets."""

    def __init__(self, lines: list[Line]) -> None:
        games = [line for line in lines if _has_names_and_amounts(line)]
        above = takewhile(lambda line: not games or line is not games[0], lines)
        self._header = max((line for line in above if not line.has_amounts), default=Line(0, []))
        self._body = [line for line in lines if line.number > self._header.number]
        self.columns = _seats(self._header, games) if games else []
        self.names: dict[str, str] = {}  # by key, as each was first typed
        for name in (line.cell(n) for line in games for n, _ in self.columns):
            if is_a_name(name):
                self.names.setdefault(name_key(name), name)
        if len(self.names) > MAX_COLUMNS:
            raise ValueError(f"it has more than {MAX_COLUMNS} players")

    def check_spelling(self) -> None:
        """Two names that are alike, and are never at the table together, may be one player's."""
        lines: dict[str, set[int]] = {key: set() for key in self.names}
        for line, (column, _) in product(self._body, self.columns):
            lines.get(name_key(line.cell(column)), set()).add(line.number)
        for first, later in combinations(self.names, 2):
            is_alike = SequenceMatcher(None, first[:40], later[:40]).ratio() >= 0.75
            if is_alike and not lines[first] & lines[later]:
                raise ValueError(
                    f"line {min(lines[later])} has {self.names[later][:40]!r}, who may be "
                    f"{self.names[first][:40]!r}: spell them alike, or name all with --players"
                )

    def by_name(self, remarks: list[str]) -> Grid:
        """The sheet with a last column for each player, in place of the seats' columns."""
        body, listed = without_standings(self._body, self.names, remarks)
        taken = {column for seat in self.columns for column in seat}
        width = max(len(line.cells) for line in self._body)
        others = [column for column in range(width) if column not in taken]
        headings = [*map(self._header.cell, others), *self.names.values()]
        lines = [Line(self._header.number, headings)]
        for line in body:
            paid = [(line.cell(name), line.cell(amount)) for name, amount in self.columns]
            if not any(looks_like_an_amount(amount) for _, amount in paid):
                remarks.append(line.left_out("which has no amount"))
            elif any(map(words.TOTAL.match, line.cells)) and not _has_names_and_amounts(line):
                remarks.append(line.left_out("which adds up seats, and not players"))
            else:
                lines.append(Line(line.number, [*map(line.cell, others), *self._paid(line, paid)]))
        grid = Grid(lines, remarks)
        grid.players, grid.listed = grid.columns[-len(self.names) :], listed
        return grid

    def _paid(self, line: Line, paid: list[tuple[str, str]]) -> list[str]:
        amounts: dict[str, str] = {}
        for name, amount in paid:
            if name_key(name) in amounts:
                raise ValueError(f"line {line.number} names {name[:40]!r} twice")
            if name_key(name) in self.names:
                amounts[name_key(name)] = amount or "-"
            elif amount and not is_nothing(amount):
                raise ValueError(f"line {line.number} has no player's name for {amount[:40]!r}")
        return [amounts.get(key, "") for key in self.names]


def _has_names_and_amounts(line: Line) -> bool:
    counts = (sum(map(is_such, line.cells)) for is_such in (is_a_name, looks_like_an_amount))
    return len(line.cells) <= MAX_COLUMNS and min(counts) >= FEWEST_PLAYERS


def _seats(header: Line, games: list[Line]) -> list[tuple[int, int]]:
    """The amounts' headings have a word in common, unlike those of players."""
    names, amounts = [], dict[str, list[int]]()
    for column, cells in enumerate(zip_longest(*(line.cells for line in games), fillvalue="")):
        heading, filled = header.cell(column), [c for c in cells if c and not is_nothing(c)]
        if mostly(map(is_a_name, filled)) and not words.ROLES.search(heading):
            names.append(column)
        elif mostly(map(looks_like_an_amount, filled)):
            for word in dict.fromkeys(words_in(heading) or [""]):
                amounts.setdefault(word, []).append(column)
    numbered = {_number_in(header.cell(column)): column for column in names}
    found: list[list[tuple[int, int]]] = [[]]
    for columns in amounts.values():
        numbers = {_number_in(header.cell(column)): column for column in columns}
        found += (
            [(numbered[n], column) for n, column in numbers.items() if n and n in numbered],
            [(column - 1, column) for column in columns if column - 1 in names],
            [(column + 1, column) for column in columns if column + 1 in names],
        )
    return max((seats for seats in found if not seats or _are_seats(seats, games)), key=len)


def _are_seats(seats: list[tuple[int, int]], games: list[Line]) -> bool:
    seated = ([line.cell(n) for n, _ in seats if is_a_name(line.cell(n))] for line in games)
    return mostly(len(set(names)) == len(names) >= FEWEST_PLAYERS for names in seated)


def _number_in(heading: str) -> str:
    return re.sub(r"\D", "", heading)

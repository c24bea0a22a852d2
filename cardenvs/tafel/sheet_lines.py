"""Which line of a score sheet is its header, and which lines have amounts."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import takewhile, zip_longest
from typing import NamedTuple

from bs4.dammit import UnicodeDammit

from cardenvs.tafel import words
from cardenvs.tafel.amounts import amount, is_a_name, is_amount, is_nothing, looks_like_an_amount
from cardenvs.tafel.payouts import FEWEST_PLAYERS
from cardenvs.tafel.words import name_key, words_in

MAX_COLUMNS = 100


class Line(NamedTuple):
    number: int
    cells: list[str]
    above: str = ""  # a ruled line or a heading such as "Totals"

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def names(self) -> set[str]:
        return set(filter(is_a_name, self.cells))

    @property
    def has_amounts(self) -> bool:
        """Two or more, even if they are mistyped."""
        return sum(map(looks_like_an_amount, self.cells)) >= 2

    @property
    def has_a_games_amounts(self) -> bool:
        return sum(map(is_amount, filter(None, self.cells))) >= FEWEST_PLAYERS

    def above_amounts(self, game: "Line") -> list[str]:
        """Its cells in the columns where the game has amounts."""
        return [self.cell(n) for n, cell in enumerate(game.cells) if looks_like_an_amount(cell)]

    def left_out(self, why: str) -> str:
        return f"Left out line {self.number}, {next(filter(None, self.cells))[:40]!r}, {why}."


class Listed(NamedTuple):
    """A line of a closing list of the players."""

    number: int
    name: str
    total: Decimal | None


def text_of(content: bytes) -> str:
    text = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup
    if text is None or "\0" in text:
        raise ValueError("it is not text: export the sheet as CSV, best in UTF-8")
    return text


def readings(text: str) -> Iterator[list[Line]]:
    for delimiter in "\t;,|":  # the comma comes late, as it may be a decimal one
        source = io.StringIO(text, newline=None)
        reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True)
        lines = [Line(reader.line_num, [" ".join(cell.split()) for cell in row]) for row in reader]
        yield [line for line in lines if any(line.cells)]


def from_any_names(splits: Iterable[list[Line]]) -> list[Line]:
    """The lines from the header on: the last line of names above the first line of amounts."""
    only_a_header = None
    for lines in splits:
        headers: list[int] = []
        for at, line in enumerate(lines):
            if headers and line.has_amounts:
                _check_which_header([lines[each] for each in headers[-2:]], line)
                return lines[headers[-1] :]
            goes_on = headers[-1:] == [at - 1] and _repeats(line)
            if len(line.names) >= FEWEST_PLAYERS and not goes_on:
                headers.append(at)
        if headers == [len(lines) - 1]:
            only_a_header = only_a_header or lines[-1]
    if only_a_header:
        return [only_a_header]
    raise ValueError(
        f"found no header with the names of at least {FEWEST_PLAYERS} players above rows of "
        "amounts, each alone in its cell, with commas, semicolons or tabs between the columns; "
        "--players names them"
    )


def _check_which_header(headers: list[Line], game: Line) -> None:
    """A title does not head every column, and "Seat 1" and "Seat 2" are nobody's names."""
    upper, lower = headers[0], headers[-1]
    headings = upper.above_amounts(game)[1:]  # the first column may number the games
    names = {tuple(words_in(heading)) for heading in headings if is_a_name(heading)}
    is_a_rival = len(names) == len(headings) and headings != lower.above_amounts(game)[1:]
    if is_a_rival and upper.number + 1 == lower.number:
        raise ValueError(
            f"line {lower.number} is a second header below line {upper.number}: delete one, or "
            "name the players with --players"
        )


def from_these_names(splits: Iterable[list[Line]], players: Sequence[str]) -> list[Line]:
    """As `from_any_names`, for a header that has all of them."""
    keys = {name_key(name): name for name in players}
    missing = set(keys)
    for lines in splits:
        header = None
        for at, line in enumerate(lines):
            absent = keys.keys() - set(map(name_key, line.cells))
            missing = min(missing, absent, key=len)
            if not absent and not (header and line.has_a_games_amounts):
                header = at + 1
            elif header and any(map(looks_like_an_amount, line.cells)):
                break
        if header:
            return lines[header - 1 :]
    raise no_such_players(name for key, name in keys.items() if key in missing)


def no_such_players(names: Iterable[str]) -> ValueError:
    missing = ", ".join(map(repr, names))
    return ValueError(
        f"--players takes headings with commas between, and the header has no {missing}"
    )


def lines_with_amounts(header: Line, body: list[Line], remarks: list[str]) -> list[Line]:
    kept, above = list[Line](), ""
    end = max((line.number for line in body if line.has_a_games_amounts), default=0)
    for line in body:
        filled = [cell for cell in line.cells if cell]
        has_new_names = kept and line.number < end and _names_players(line, kept[-1])
        has_names = has_new_names or len(line.names & header.names) >= FEWEST_PLAYERS
        if has_names and not line.has_a_games_amounts:
            if any(a != b for a, b in zip_longest(line.cells, header.cells, fillvalue="")):
                raise ValueError(
                    f"line {line.number} is a second header that differs from the first: "
                    "keep one header, with a column for each player of the evening"
                )
        elif all(map(words.RULED_LINE.fullmatch, filled)):
            remarks.append(f"Left out line {line.number}, which has only dashes.")
            above = above or filled[0]
        elif not any(looks_like_an_amount(cell) or is_nothing(cell) for cell in filled):
            remarks.append(line.left_out("which has no amount"))
            above = filled[0] if len(filled) == 1 and words.TOTAL.match(filled[0]) else above
        else:
            kept.append(line._replace(above=above))
            above = ""
    return kept


def without_standings(
    body: list[Line], names: Iterable[str], remarks: list[str]
) -> tuple[list[Line], list[Listed]]:
    """Also returns the closing lines that have a player each, and too few amounts for a game."""
    keys = {name_key(name) for name in names if is_a_name(name)}
    closing = list(takewhile(lambda line: not line.has_a_games_amounts, reversed(body)))[::-1]
    listed = []
    for line in closing:
        cells = [name_key(re.sub(r"^\d+[.)] |[: ]+$", "", cell)) for cell in line.cells]
        if len(found := keys.intersection(cells)) == 1:
            name = found.pop()
            totals = (cell for cell in line.cells[cells.index(name) :] if cell and is_amount(cell))
            listed.append(Listed(line.number, name, next(map(amount, totals), None)))
    if len({each.name for each in listed}) < FEWEST_PLAYERS:
        return body, []
    first, last = listed[0].number, listed[-1].number
    remarks.append(f"Left out lines {first} to {last}, which list the players one by one.")
    numbers = {each.number for each in listed}
    return [line for line in body if line.number not in numbers], listed


def _names_players(line: Line, game: Line) -> bool:
    names = set(filter(is_a_name, line.above_amounts(game)))
    return len(names) >= FEWEST_PLAYERS and not _repeats(line)


def _repeats(line: Line) -> bool:
    """As a header's second line does, with "Game" and "Balance" under each name."""
    uses = list(Counter(filter(is_a_name, line.cells)).values())
    return max(uses, default=0) >= FEWEST_PLAYERS > uses.count(1)

"""Which line of a score sheet is its header, and which lines are games."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import takewhile, zip_longest
from typing import NamedTuple
from unicodedata import normalize

from bs4.dammit import UnicodeDammit

from cardenvs.tafel.amounts import is_amount, is_nothing, is_ruled_line, looks_like_an_amount

MAX_COLUMNS = 100
FEWEST_PLAYERS = 3  # or a title with a comma would pass for the header
TOTALS = r"\w*summen?|sums?|(sub)?totals?|gesamt\w*|(end|zwischen)?stand|saldo|(end)?ergebnis|Σ|∑"

_TOTAL = re.compile(rf"({TOTALS})(?!\w)", re.IGNORECASE)
_SCORE_SO_FAR = re.compile(r"(end|zwischen)?stand|saldo", re.IGNORECASE)


class Line(NamedTuple):
    number: int
    cells: list[str]
    is_set_off: bool = False  # by a ruled line or a heading such as "Totals"


def name_key(name: str) -> str:
    """The same for all ways of typing a name."""
    return normalize("NFC", " ".join(name.split())).casefold()


def header_and_body(content: bytes, players: Sequence[str] | None) -> tuple[Line, list[Line]]:
    text = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup
    if text is None or "\0" in text:
        raise ValueError("it is not text: export the sheet as CSV, best in UTF-8")
    return _from_these_names(text, players) if players else _from_any_names(text)


def game_lines(header: Line, body: list[Line], running: bool, remarks: list[str]) -> list[Line]:
    if max(len(line.cells) for line in (header, *body)) > MAX_COLUMNS:
        raise ValueError(f"it has more than {MAX_COLUMNS} columns")
    games, names, above, follows_total = list[Line](), _names_in(header), "", False
    body, standings = _without_standings(body, names)
    for line in body:
        filled = [cell for cell in line.cells if cell]
        has_amount = any(looks_like_an_amount(cell) or is_nothing(cell) for cell in filled)
        label = next(filter(_TOTAL.match, filled), "")
        if running and has_amount and _SCORE_SO_FAR.match(label):
            label = ""
        if len(_names_in(line) & names) >= FEWEST_PLAYERS:
            if any(a != b for a, b in zip_longest(line.cells, header.cells, fillvalue="")):
                raise ValueError(
                    f"line {line.number} is a second header that differs from the first"
                )
        elif all(map(is_ruled_line, filled)):
            remarks.append(f"Left out line {line.number}, which has only dashes.")
            above = above or filled[0]
        elif label or (has_amount and _TOTAL.match(above) and line is body[-1]):
            said = label or above
            remarks.append(f"Left out line {line.number}, {said[:40]!r}, which is a total.")
            above, follows_total = "" if has_amount else label, True
        elif follows_total and _has_a_label(line) and not any(map(_has_a_label, games)):
            remarks.append(f"Left out line {line.number}, {filled[0][:40]!r}, below the total.")
        elif not has_amount:
            remarks.append(f"Left out line {line.number}, {filled[0][:40]!r}, which has no amount.")
        else:
            games.append(line._replace(is_set_off=bool(above)))
            above = ""
    if standings:
        first, last = standings[0].number, standings[-1].number
        remarks.append(f"Left out lines {first} to {last}, which list the players one by one.")
    return games


def _has_a_label(line: Line) -> bool:
    return bool(_names_in(line._replace(cells=line.cells[:1]))) and not is_nothing(line.cells[0])


def _readings(text: str) -> Iterator[list[Line]]:
    for delimiter in "\t;,|":  # the comma comes late, as it may be a decimal one
        source = io.StringIO(text, newline=None)
        reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True)
        lines = [Line(reader.line_num, [" ".join(cell.split()) for cell in row]) for row in reader]
        yield [line for line in lines if any(line.cells)]


def _from_any_names(text: str) -> tuple[Line, list[Line]]:
    """The header is the last line of names above the first line of amounts."""
    only_a_header = None
    for lines in _readings(text):
        header = None
        for at, line in enumerate(lines):
            if header and sum(map(looks_like_an_amount, line.cells)) >= 2:
                return lines[header - 1], lines[header:]
            if len(_names_in(line)) >= FEWEST_PLAYERS:
                header = at + 1
        if header and header == len(lines):
            only_a_header = only_a_header or lines[-1]
    if only_a_header:
        return only_a_header, []
    raise ValueError(
        f"found no header with the names of at least {FEWEST_PLAYERS} players above rows of "
        "amounts, with commas, semicolons or tabs between the columns; --players names them"
    )


def _from_these_names(text: str, players: Sequence[str]) -> tuple[Line, list[Line]]:
    """The header is the last line with all of them above the first line of amounts."""
    keys = {name_key(name): name for name in players}
    missing = set(keys)
    for lines in _readings(text):
        header = None
        for at, line in enumerate(lines):
            absent = keys.keys() - set(map(name_key, line.cells))
            missing = min(missing, absent, key=len)
            if not absent:
                header = at + 1
            elif header and any(map(looks_like_an_amount, line.cells)):
                break
        if header:
            return lines[header - 1], lines[header:]
    names = ", ".join(repr(name) for key, name in keys.items() if key in missing)
    raise ValueError(f"--players takes headings with commas between, and the header has no {names}")


def _names_in(line: Line) -> set[str]:
    words = (cell for cell in line.cells if any(map(str.isalpha, cell)))
    return {cell for cell in words if not looks_like_an_amount(cell)}


def _without_standings(body: list[Line], names: set[str]) -> tuple[list[Line], list[Line]]:
    """Also returns the closing lines that have a player each, and too few amounts for a game."""

    def players_in(line: Line) -> set[str]:
        return {cell.rstrip(": ") for cell in line.cells} & names

    def is_no_game(line: Line) -> bool:
        return sum(is_amount(cell) for cell in line.cells if cell) < FEWEST_PLAYERS

    closing = list(takewhile(is_no_game, reversed(body)))[::-1]
    standings = [line for line in closing if len(players_in(line)) == 1]
    if len(set().union(*map(players_in, standings))) < FEWEST_PLAYERS:
        return body, []
    numbers = {line.number for line in standings}
    return [line for line in body if line.number not in numbers], standings

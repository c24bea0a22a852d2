"""An evening's scores, from a spreadsheet as people keep and export one."""

import csv
import io
import re
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise, zip_longest
from pathlib import Path
from typing import NamedTuple

from charset_normalizer import from_bytes

from cardenvs import Tafel
from cardenvs.files import read_limited

MAX_BYTES = 2**20
MAX_COLUMNS = 100

_FEWEST_PLAYERS = 3  # or a title with a comma would pass for the header
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # what spreadsheets export
_TOTALS = r"summe|sum|totals?|gesamt\w*|endstand|ergebnis|zwischensumme|subtotal|Σ|∑"
_TOTAL = re.compile(rf"({_TOTALS})\W*", re.IGNORECASE)
_NO_PLAYER = re.compile(
    rf"#|({_TOTALS}|nr|no|nummer|number|spiel|runde|game|round|datum|date|zeit|time|stock|pott?"
    r"|kontrolle|check|tarif|preis|price|laufende|notiz|notes?|bemerkung|kommentar|comment)"
    r"(\W+(nr|no))?\W*",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"[+-]?(\d{1,12}([.,]\d{1,2})?|\d{1,3}([.,']\d{3})+[.,]\d{1,2})")
_DASHES = dict.fromkeys(map(ord, "\N{MINUS SIGN}\N{EN DASH}\N{EM DASH}\N{HYPHEN}"), "-")


class Line(NamedTuple):
    number: int
    cells: list[str]


@dataclass
class Sheet:
    tafel: Tafel
    lines: list[int]  # of the file, for each row of the Tafel
    remarks: list[str]  # on what was left out, or looks doubtful


def read_sheet(path: Path, stock: bool) -> Sheet:
    content = read_limited(path, MAX_BYTES, "a score sheet")
    try:
        return _sheet(*_header_and_body(_decoded(content)), stock)
    except (ValueError, csv.Error) as error:
        raise ValueError(f"{path}: {error}") from None


def _decoded(content: bytes) -> str:
    text = from_bytes(content, cp_isolation=_ENCODINGS, threshold=1).best()
    if text is None or "\0" in str(text):
        raise ValueError("it is not text: export the sheet as CSV, best in UTF-8")
    return str(text)


def _header_and_body(text: str) -> tuple[Line, list[Line]]:
    """The header is the last line of names above the first line of amounts."""
    only_a_header = None
    for delimiter in "\t;,|":  # the comma comes late, as it may be a decimal one
        reader = csv.reader(
            io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True
        )
        lines = [Line(reader.line_num, [" ".join(cell.split()) for cell in row]) for row in reader]
        lines, header = [line for line in lines if any(line.cells)], None
        for at, line in enumerate(lines):
            if header and sum(map(_looks_like_an_amount, line.cells)) >= 2:
                return lines[header - 1], lines[header:]
            if sum(map(_is_name, line.cells)) >= _FEWEST_PLAYERS:
                header = at + 1
        if header and header == len(lines):
            only_a_header = only_a_header or lines[-1]
    if only_a_header:
        return only_a_header, []
    raise ValueError(
        f"found no header with the names of at least {_FEWEST_PLAYERS} players above rows of "
        "amounts, with commas, semicolons or tabs between the columns"
    )


def _sheet(header: Line, body: list[Line], stock: bool) -> Sheet:
    if max(len(line.cells) for line in (header, *body)) > MAX_COLUMNS:
        raise ValueError(f"it has more than {MAX_COLUMNS} columns")
    remarks, games = [], []
    for line in body:
        filled = [cell for cell in line.cells if cell]
        if _TOTAL.fullmatch(filled[0]) or line.cells == header.cells:
            remarks.append(f"Left out line {line.number}, {filled[0]!r}, which is no game.")
        elif len(filled) == 1 and _is_name(filled[0]):
            remarks.append(f"Left out line {line.number}, which holds only {filled[0]!r}.")
        else:
            games.append(line)

    columns = list(zip_longest(header.cells, *(line.cells for line in games), fillvalue=""))
    players = []
    for at, (name, *cells) in enumerate(columns):
        if _is_players(name, cells, at, [line.number for line in games], columns):
            players.append(at)
        elif any(cells):
            remarks.append(f"Left out column {at + 1}{f', {name!r}' * bool(name)}: not a player.")
    if len(players) < _FEWEST_PLAYERS:
        raise ValueError(f"line {header.number} names fewer than {_FEWEST_PLAYERS} players")

    tafel, numbers = Tafel([columns[at][0] for at in players], stock=stock), []
    for row, line in enumerate(games, 1):
        cells = [columns[at][row] for at in players]
        if any(cells):
            tafel.add(
                [_amount(*pair, line.number) for pair in zip(cells, tafel.names, strict=True)]
            )
            numbers.append(line.number)
    if len(numbers) > 2 and any(tafel.rows[-1]) and tafel.rows[-1] == tafel.running_totals[-2]:
        remarks.append(
            f"Line {numbers[-1]} equals the sums of the rows above, and was counted as a game. "
            "If it is their total, delete it or start it with 'Total'."
        )
    return Sheet(tafel, numbers, remarks)


def _is_players(
    name: str, cells: list[str], at: int, lines: list[int], columns: list[tuple[str, ...]]
) -> bool:
    filled = [cell for cell in cells if cell]
    has_amounts = any(_is_amount(cell) for cell in filled)
    if _NO_PLAYER.fullmatch(name) or (filled and not has_amounts and _is_aside(filled)):
        return False
    if _numbers_the_games(filled) and not _is_needed_for_zero(at, columns):
        return False
    if not name and has_amounts:
        line = next(line for line, cell in zip(lines, cells, strict=True) if cell)
        raise ValueError(
            f"line {line} has an amount in column {at + 1}, which has no name in the header "
            "(with a decimal comma, columns need semicolons or tabs between them)"
        )
    return bool(name)


def _is_aside(cells: list[str]) -> bool:
    """Words or dates, and not amounts that are all mistyped."""
    return any(re.match(r"[^\W\d_]|\d+[-./:]\d+[-./:]\d|\d+:\d\d", cell) for cell in cells)


def _numbers_the_games(cells: list[str]) -> bool:
    """It counts up, mostly by 1."""
    digits = [cell.strip("#.)") for cell in cells]
    if not digits or not all(map(str.isdecimal, digits)):
        return False
    steps = [int(later) - int(earlier) for earlier, later in pairwise(digits)]
    return 2 * steps.count(1) >= len(steps) and (bool(steps) or int(digits[0]) <= 1)


def _is_needed_for_zero(at: int, columns: list[tuple[str, ...]]) -> bool:
    """A player can win 1, 2 and 3 as well: then the rows balance with that column."""
    rows = list(zip(*columns, strict=True))[1:]
    sums = [sum(_value(cell) for cell in row if _is_amount(cell)) for row in rows if row[at]]
    return 2 * sums.count(0) > len(sums)


def _looks_like_an_amount(cell: str) -> bool:
    """Also if it is mistyped."""
    return bool(re.match(r"[+-]?\d", _plain(cell))) and any(map(str.isdigit, cell))


def _is_name(cell: str) -> bool:
    return any(map(str.isalpha, cell)) and not _looks_like_an_amount(cell)


def _plain(cell: str) -> str:
    text = re.sub(r"\s|€|\$|^'|EUR", "", cell).translate(_DASHES)
    text = re.sub(r"^\((.*)\)$|^([\d.,]+)-$", r"-\1\2", text)  # as accountants write a loss
    return "0" if text in ("", "-") else text


def _is_amount(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(_plain(cell)))


def _value(cell: str) -> Decimal:
    return Decimal(re.sub(r"[.,'](?=\d{3})", "", _plain(cell)).replace(",", "."))


def _amount(cell: str, name: str, line: int) -> Decimal:
    if _is_amount(cell):
        return _value(cell)
    cause = "is not an amount such as 20, -20 or 0,20"
    if re.fullmatch(r"[+-]?\d+[.,]\d{3}", _plain(cell)):
        cause = "could be thousands or a fraction: write it without a separator for thousands"
    raise ValueError(f"line {line}, {name}: {cell[:40]!r} {cause}")

"""An evening's scores, from a spreadsheet as people keep and export one."""

import csv
import io
import re
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from pathlib import Path
from typing import NamedTuple

from charset_normalizer import from_bytes

from cardagents.cli.amounts import amount, is_amount, is_nothing, looks_like_an_amount
from cardenvs import Tafel
from cardenvs.files import read_limited

MAX_BYTES = 2**20
MAX_COLUMNS = 100

_FEWEST_PLAYERS = 3  # or a title with a comma would pass for the header
_AT_A_TABLE = 4
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # what spreadsheets export
_TOTALS = r"\w*summe|sum|(sub)?totals?|gesamt\w*|(end|zwischen)?stand|saldo|ergebnis|Σ|∑"
_TOTAL = re.compile(rf"({_TOTALS})(?!\w)", re.IGNORECASE)
_NO_PLAYER = re.compile(
    rf"#|({_TOTALS}|nr|no|nummer|number|spiel|runde|game|round|datum|date|tag|zeit|time|stock|pott?"
    r"|kontrolle|check|tarif|preis|price|wert|laufende|notiz|notes?|bemerkung|kommentar|comment)"
    r"(\W+(nr|no))?\W*",
    re.IGNORECASE,
)
_WORDS_OR_A_DATE = re.compile(r"[^\W\d_]|\d+[-./:]\d+[-./:]\d|\d+:\d\d")


class Line(NamedTuple):
    number: int
    cells: list[str]


class Column(NamedTuple):
    number: int
    name: str
    cells: list[str]


@dataclass
class Sheet:
    tafel: Tafel
    lines: list[int]  # of the file, for each row of the Tafel
    remarks: list[str]  # on what was left out, or looks doubtful


def read_sheet(path: Path, stock: bool) -> Sheet:
    content, remarks = read_limited(path, MAX_BYTES, "a score sheet"), list[str]()
    try:
        header, body = _header_and_body(_decoded(content))
        games = _games(header, body, remarks)
        players, counters = _columns(header, games, remarks)
        sheet = Sheet(Tafel([column.name for column in players], stock=stock), [], remarks)
        _fill(sheet, games, players, counters)
    except (ValueError, csv.Error) as error:
        raise ValueError(f"{path}: {error}") from None
    return sheet


def _decoded(content: bytes) -> str:
    text = from_bytes(content, cp_isolation=_ENCODINGS, threshold=1).best()
    if text is None or "\0" in str(text):
        raise ValueError("it is not text: export the sheet as CSV, best in UTF-8")
    return str(text)


def _header_and_body(text: str) -> tuple[Line, list[Line]]:
    """The header is the last line of names above the first line of amounts."""
    only_a_header = None
    for delimiter in "\t;,|":  # the comma comes late, as it may be a decimal one
        source = io.StringIO(text, newline=None)
        reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True)
        lines = [Line(reader.line_num, [" ".join(cell.split()) for cell in row]) for row in reader]
        lines, header = [line for line in lines if any(line.cells)], None
        for at, line in enumerate(lines):
            if header and sum(map(looks_like_an_amount, line.cells)) >= 2:
                return lines[header - 1], lines[header:]
            if len(_names_in(line)) >= _FEWEST_PLAYERS:
                header = at + 1
        if header and header == len(lines):
            only_a_header = only_a_header or lines[-1]
    if only_a_header:
        return only_a_header, []
    raise ValueError(
        f"found no header with the names of at least {_FEWEST_PLAYERS} players above rows of "
        "amounts, with commas, semicolons or tabs between the columns"
    )


def _names_in(line: Line) -> set[str]:
    words = (cell for cell in line.cells if any(map(str.isalpha, cell)))
    return {cell for cell in words if not looks_like_an_amount(cell)}


def _games(header: Line, body: list[Line], remarks: list[str]) -> list[Line]:
    if max(len(line.cells) for line in (header, *body)) > MAX_COLUMNS:
        raise ValueError(f"it has more than {MAX_COLUMNS} columns")
    games, names = [], _names_in(header)
    for line in body:
        filled = [cell for cell in line.cells if cell]
        if len(_names_in(line) & names) >= _FEWEST_PLAYERS:
            if any(a != b for a, b in zip_longest(line.cells, header.cells, fillvalue="")):
                raise ValueError(
                    f"line {line.number} is a second header that differs from the first"
                )
        elif label := next(filter(_TOTAL.match, filled), None):
            remarks.append(f"Left out line {line.number}, {label[:40]!r}, which is a total.")
        elif not any(looks_like_an_amount(cell) or is_nothing(cell) for cell in filled):
            remarks.append(f"Left out line {line.number}, {filled[0][:40]!r}, which has no amount.")
        else:
            games.append(line)
    return games


def _columns(
    header: Line, games: list[Line], remarks: list[str]
) -> tuple[list[Column], list[Column]]:
    """The players', and those that number the games."""
    transposed = zip_longest(header.cells, *(line.cells for line in games), fillvalue="")
    columns = [Column(n, name, cells) for n, (name, *cells) in enumerate(transposed, 1)]
    players = [column for column in columns if not _is_aside(column)]
    counters = [column for column in columns if _counts_up(column.cells)]
    for column in counters:
        # A player can win 1, 2 and 3 as well, but then the rows need that column to balance.
        others = [each for each in players if each is not column]
        if _balances(others) or not (_balances(players) or len(others) < _AT_A_TABLE):
            players = others
    for column in columns:
        if column not in players and any(column.cells):
            name = f", {column.name!r}" * bool(column.name)
            remarks.append(f"Left out column {column.number}{name}: not a player.")
        elif not column.name and any(column.cells):
            line = next(line for line, cell in zip(games, column.cells, strict=True) if cell)
            raise ValueError(
                f"line {line.number} has an amount in column {column.number}, which has no name in "
                "the header (with a decimal comma, columns need semicolons or tabs between them)"
            )
    players = [column for column in players if column.name]
    if len(players) < _FEWEST_PLAYERS:
        raise ValueError(f"line {header.number} names fewer than {_FEWEST_PLAYERS} players")
    return players, [column for column in counters if column not in players]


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


def _balances(columns: list[Column]) -> bool:
    """Whether most rows sum to zero."""
    rows = zip(*(column.cells for column in columns), strict=True)
    sums = [sum(map(amount, filter(is_amount, row))) for row in rows]
    return 2 * sums.count(0) > len(sums)


def _fill(sheet: Sheet, games: list[Line], players: list[Column], counters: list[Column]) -> None:
    totals = [amount("") for _ in players]
    for at, line in enumerate(games):
        if not any(column.cells[at] for column in players):
            continue
        row = []
        for column in players:
            try:
                row.append(amount(column.cells[at]))
            except ValueError as error:
                raise ValueError(f"line {line.number}, {column.name}: {error}") from None
        if len(sheet.lines) > 1 and any(row) and row == totals:
            if counters and not any(
                column.cells[at].strip("#.)").isdecimal() for column in counters
            ):
                sheet.remarks.append(f"Left out line {line.number}, which is a total.")
                continue
            sheet.remarks.append(
                f"Line {line.number} equals the sums of the rows above, and was counted as a game. "
                "If it is their total, delete it or write 'Total' beside it."
            )
        sheet.tafel.add(row)
        sheet.lines.append(line.number)
        totals = [total + each for total, each in zip(totals, row, strict=True)]

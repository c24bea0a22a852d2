"""An evening's scores, from a spreadsheet as people keep and export one."""

import csv
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from cardenvs.support.files import read_limited
from cardenvs.tafel import sheet_lines, sheet_players
from cardenvs.tafel.amounts import amount, value
from cardenvs.tafel.scores import Tafel
from cardenvs.tafel.sheet_columns import Column, Grid
from cardenvs.tafel.sheet_games import Reading, reading_of
from cardenvs.tafel.sheet_lines import Line
from cardenvs.tafel.sheet_pairs import Seats
from cardenvs.tafel.sheet_rows import BELOW_THE_TOTAL, rows_of
from cardenvs.tafel.words import name_key

MAX_BYTES = 2**20
# Of what the commands print, which is a sheet too.
RUNNING_TOTALS, STANDINGS, IN_THE_STOCK = "Running totals", "Standings", "In the Stock:"


class WrittenTotal(NamedTuple):
    line: int
    name: str
    written: Decimal
    total: Decimal  # as the games add up


class Sheet(NamedTuple):
    tafel: Tafel
    lines: list[int]  # of the file, for each row of the Tafel
    remarks: list[str]  # on what was left out
    wrong_totals: list[WrittenTotal]


def read_sheet(
    path: Path, stock: bool, names: Sequence[str], running: bool | None, total: bool | None
) -> Sheet:
    """`total` says whether the last row is one. What is `None` or empty must show in the sheet."""
    if names and not 2 <= len(set(map(name_key, filter(str.strip, names)))) == len(names):
        raise ValueError(
            f"--players takes two or more different names with commas between, not {names}"
        )
    content, remarks = read_limited(path, MAX_BYTES, "a score sheet"), list[str]()
    try:
        text = sheet_lines.text_of(content)
        if printed := _printed(text):
            grid = Grid(printed, remarks)
            running, stock = running is not False, stock or f"\n{IN_THE_STOCK}" in text
        else:
            grid = _grid_in(list(sheet_lines.readings(text)), names, remarks)
        players = sheet_players.chosen_players(grid.players, names)
        tafel = Tafel([column.name for column in players], stock=stock)
        reading = reading_of(rows_of(grid, players, remarks), len(players), running, total)
        for row, paid in reading.games:
            _check_amounts(row.line, players)
            tafel.add(paid)
        if reading.question:
            raise ValueError(reading.question)
    except (ValueError, csv.Error) as error:
        raise ValueError(f"{path}: {error}") from None
    for row in reading.totals:
        label = f" {row.label[:40]!r}," * bool(row.label)
        remarks.append(f"Left out line {row.line.number},{label} which is a total.")
    remarks += [row.line.left_out(BELOW_THE_TOTAL) for row in reading.worked_out]
    wrong = [each for each in _totals(reading, players, grid) if each.written != each.total]
    return Sheet(tafel, [row.line.number for row, _ in reading.games], remarks, wrong)


def _printed(text: str) -> list[Line]:
    """The header and the rows, if it is what `cardenvs tafel` or `cardenvs play` prints."""
    numbered = enumerate(map(str.strip, text.splitlines()), 1)
    lines = [Line(number, re.split(" {2,}", line)) for number, line in numbered if line]
    if len(lines) < 2 or lines[0].cells != [RUNNING_TOTALS] or lines[1].cells[0] != "Game":
        return []
    lines = list(takewhile(lambda line: line.cells != [STANDINGS], lines[1:]))
    for line in lines:
        if len(line.cells) != len(lines[0].cells):
            raise ValueError(f"line {line.number} must have a number and each player's total")
    return lines


def _grid_in(splits: list[list[Line]], names: Sequence[str], remarks: list[str]) -> Grid:
    """Its players are named in each row, by `names`, or else by a header that has to be found."""
    seats = next((seats for seats in map(Seats, splits) if seats.columns), None)
    if seats and seats.names.keys() >= set(map(name_key, names)):
        if not names:
            seats.check_spelling()
        return seats.by_name(remarks)
    if not names:
        return _with_likely_players(splits, remarks)
    try:
        lines = sheet_lines.from_these_names(splits, names)
    except ValueError:
        with suppress(ValueError):  # each may be a part of a heading
            return _with_likely_players(splits, remarks)
        raise
    grid = Grid(lines, remarks)
    grid.players = sheet_players.named_players(grid, names, remarks)
    return grid


def _with_likely_players(splits: list[list[Line]], remarks: list[str]) -> Grid:
    grid = Grid(sheet_lines.from_any_names(splits), remarks)
    grid.players = sheet_players.likely_players(grid, remarks)
    return grid


def _check_amounts(line: Line, players: list[Column]) -> None:
    for column in players:
        try:
            if value(cell := column.cell_in(line)) is None:
                amount(cell)
        except ValueError as error:
            raise ValueError(f"line {line.number}, {column.name}: {error}") from None


def _totals(reading: Reading, players: list[Column], grid: Grid) -> Iterator[WrittenTotal]:
    """Those that may be wrong: in a row, in a closing list, and at the end of a balance."""
    for row, sums in reading.wrong_totals:
        for player, cell, total in zip(players, row.cells, sums, strict=True):
            if cell is not None:
                yield WrittenTotal(row.line.number, player.name, cell, total)
    totals = dict(zip(players, reading.sums, strict=True))
    by_key = {name_key(player.name): player for player in players}
    listed = [
        WrittenTotal(line, by_key[key].name, cell, totals[by_key[key]])
        for line, key, cell in grid.listed
        if cell is not None and key in by_key
    ]
    # A list with no loss counts something else, and one in euros is as right as one in cents.
    if any(e.written < 0 for e in listed) and any(100 * e.written != e.total for e in listed):
        yield from listed
    for player, total in totals.items():
        if player.balance and reading.games:
            first, last = reading.games[0][0].line, reading.games[-1][0].line
            start, end = value(player.balance.cell_in(first)), value(player.balance.cell_in(last))
            if start is not None and end is not None:
                brought_along = start - (value(player.cell_in(first)) or 0)
                yield WrittenTotal(last.number, player.name, end, total + brought_along)

"""An evening's scores, from a spreadsheet as people keep and export one."""

import csv
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from cardenvs.support.files import read_limited
from cardenvs.tafel import sheet_lines, sheet_players
from cardenvs.tafel.amounts import amount, value
from cardenvs.tafel.scores import Tafel
from cardenvs.tafel.sheet_columns import Column, columns_of
from cardenvs.tafel.sheet_games import Reading, reading_of
from cardenvs.tafel.sheet_lines import Line, Listed
from cardenvs.tafel.sheet_pairs import Seats
from cardenvs.tafel.sheet_rows import BELOW_THE_TOTAL, Row, rows_of
from cardenvs.tafel.words import name_key

MAX_BYTES = 2**20
# Of what the commands print, which is a sheet too.
RUNNING_TOTALS, STANDINGS, IN_THE_STOCK = "Running totals", "Standings", "In the Stock:"


class WrongTotal(NamedTuple):
    line: int
    name: str
    written: Decimal
    total: Decimal


@dataclass
class Sheet:
    tafel: Tafel
    lines: list[int]  # of the file, for each row of the Tafel
    remarks: list[str]  # on what was left out
    wrong_totals: list[WrongTotal]


class _Grid(NamedTuple):
    header: Line
    lines: list[Line]  # those with amounts
    columns: list[Column]
    players: list[Column]
    listed: list[Listed]


def read_sheet(
    path: Path,
    stock: bool,
    players: Sequence[str] | None = None,
    running: bool | None = None,
    total: bool | None = None,
) -> Sheet:
    """`total` says whether the last row is one. What is `None` must show in the sheet."""
    if players and not 2 <= len(set(map(name_key, filter(str.strip, players)))) == len(players):
        raise ValueError(
            f"--players takes two or more different names with commas between, not {players}"
        )
    content, remarks = read_limited(path, MAX_BYTES, "a score sheet"), list[str]()
    try:
        text = sheet_lines.text_of(content)
        if printed := _printed(text):
            grid = _grid_of(printed, remarks)
            running, stock = running is not False, stock or f"\n{IN_THE_STOCK}" in text
        else:
            grid = _grid_in(list(sheet_lines.readings(text)), players, remarks)
        chosen = _chosen(grid.players, players)
        counters = [c for c in grid.columns if c.counts_up and c not in grid.players]
        tafel = Tafel([column.name for column in chosen], stock=stock)
        rows = rows_of(grid.header, grid.lines, chosen, counters, remarks)
        reading = reading_of(rows, len(chosen), running, total)
        for row, paid in reading.games:
            _check_amounts(row, chosen)
            tafel.add(paid)
        if reading.question:
            raise ValueError(reading.question)
    except (ValueError, csv.Error) as error:
        raise ValueError(f"{path}: {error}") from None
    lines, wrong = [row.line.number for row, _ in reading.games], _wrong(reading, chosen, grid)
    return Sheet(tafel, lines, [*remarks, *_left_out(reading)], list(wrong))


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


def _grid_in(splits: list[list[Line]], names: Sequence[str] | None, remarks: list[str]) -> _Grid:
    seats = next((seats for seats in map(Seats, splits) if seats.columns), None)
    if seats and seats.names.keys() >= set(map(name_key, names or ())):
        if not names:
            seats.check_spelling()
        body, listed = sheet_lines.without_standings(seats.body, seats.names, remarks)
        grid = _grid_of(seats.by_name(body, remarks), remarks)
        return grid._replace(players=grid.columns[-len(seats.names) :], listed=listed)
    if not names:
        return _with_likely_players(splits, remarks)
    try:
        lines = sheet_lines.from_these_names(splits, names)
    except ValueError:
        with suppress(ValueError):  # each may be a part of a heading
            return _with_likely_players(splits, remarks)
        raise
    grid = _grid_of(lines, remarks)
    sheet_players.check_named(grid.columns[len(grid.header.cells) :], grid.lines)
    return grid._replace(players=sheet_players.named_players(grid.columns, names, remarks))


def _with_likely_players(splits: list[list[Line]], remarks: list[str]) -> _Grid:
    grid = _grid_of(sheet_lines.from_any_names(splits), remarks)
    likely = sheet_players.likely_players(grid.columns, remarks)
    sheet_players.check_named(likely, grid.lines)
    players = [column for column in likely if column.name]
    sheet_players.check_likely(players, grid.columns, grid.header)
    return grid._replace(players=players)


def _grid_of(lines: list[Line], remarks: list[str]) -> _Grid:
    """All columns but the first are its players."""
    sheet_lines.check_width(lines)
    header, *body = lines
    body, listed = sheet_lines.without_standings(body, header.cells, remarks)
    body = sheet_lines.lines_with_amounts(header, body, remarks)
    columns = columns_of(header, body)
    return _Grid(header, body, columns, columns[1:], listed)


def _chosen(players: list[Column], names: Sequence[str] | None) -> list[Column]:
    found, wanted = {name_key(column.name) for column in players}, set(map(name_key, names or ()))
    if missing := [name for name in names or () if name_key(name) not in found]:
        raise sheet_lines.no_such_players(missing)
    return [column for column in players if not names or name_key(column.name) in wanted]


def _check_amounts(row: Row, players: list[Column]) -> None:
    for column, cell in zip(players, row.cells, strict=True):
        try:
            if cell is None:
                amount(column.cell_in(row.line))
        except ValueError as error:
            raise ValueError(f"line {row.line.number}, {column.name}: {error}") from None


def _left_out(reading: Reading) -> Iterator[str]:
    for row in reading.totals:
        label = f" {row.label[:40]!r}," * bool(row.label)
        yield f"Left out line {row.line.number},{label} which is a total."
    for row in reading.worked_out:
        yield row.line.left_out(BELOW_THE_TOTAL)


def _wrong(reading: Reading, players: list[Column], grid: _Grid) -> Iterator[WrongTotal]:
    written = [
        WrongTotal(row.line.number, column.name, cell, total)
        for row, sums in reading.wrong_totals
        for column, cell, total in zip(players, row.cells, sums, strict=True)
        if cell is not None
    ]
    totals = dict(zip(players, reading.sums, strict=True))
    by_key = {name_key(column.name): column for column in players}
    listed = [
        WrongTotal(line, by_key[key].name, cell, totals[by_key[key]])
        for line, key, cell in grid.listed
        if cell is not None and key in by_key
    ]
    # A list with no loss counts something else, and one in euros is as right as one in cents.
    if any(e.written < 0 for e in listed) and any(100 * e.written != e.total for e in listed):
        written += listed
    for column, total in totals.items():
        written += _last_balance(column, total, reading)
    return (each for each in written if each.written != each.total)


def _last_balance(player: Column, total: Decimal, reading: Reading) -> list[WrongTotal]:
    """It may have begun with what the player brought along."""
    if not (player.balance and reading.games):
        return []
    (first, _), (last, _) = reading.games[0], reading.games[-1]
    start, end = (value(player.balance.cell_in(row.line)) for row in (first, last))
    if start is None or end is None:
        return []
    brought = start - (value(player.cell_in(first.line)) or 0)
    return [WrongTotal(last.line.number, player.name, end, total + brought)]

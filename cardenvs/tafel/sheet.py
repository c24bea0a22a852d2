"""An evening's scores, from a spreadsheet as people keep and export one."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from cardenvs.support.files import read_limited
from cardenvs.tafel.amounts import amount, is_nothing
from cardenvs.tafel.scores import Tafel
from cardenvs.tafel.sheet_columns import AT_A_TABLE, Column, players_and_counters
from cardenvs.tafel.sheet_lines import Line, game_lines, header_and_body, name_key

MAX_BYTES = 2**20


@dataclass
class Sheet:
    tafel: Tafel
    lines: list[int]  # of the file, for each row of the Tafel
    remarks: list[str]  # on what was left out, or looks doubtful


class _Row(NamedTuple):
    line: Line
    amounts: list[Decimal | None]  # None where a player sat out
    looks_like_a_total: bool


def read_sheet(
    path: Path, stock: bool, players: Sequence[str] | None = None, running: bool | None = None
) -> Sheet:
    """Without `players` they are found in the header, and without `running` a row is one game."""
    if players and not 2 <= len(set(map(name_key, filter(str.strip, players)))) == len(players):
        raise ValueError(
            f"--players takes two or more different names with commas between, not {players}"
        )
    content, remarks = read_limited(path, MAX_BYTES, "a score sheet"), list[str]()
    try:
        header, body = header_and_body(content, players)
        games = game_lines(header, body, bool(running), remarks)
        columns, counters = players_and_counters(header, games, players, remarks)
        sheet = Sheet(Tafel([column.name for column in columns], stock=stock), [], remarks)
        rows = _rows(games, columns, counters)
        paid = _changes(rows) if running else _without_totals(rows, remarks)
        if running is None:
            _check_not_running([row for row in rows if row.line.number in paid], remarks)
        for number, amounts in paid.items():
            sheet.tafel.add(amounts)
            sheet.lines.append(number)
    except (ValueError, csv.Error) as error:
        raise ValueError(f"{path}: {error}") from None
    return sheet


def _rows(games: list[Line], players: list[Column], counters: list[Column]) -> list[_Row]:
    rows = []
    for at, line in enumerate(games):
        if any(column.cells[at] for column in players):
            amounts = [_amount(column.cells[at], line, column) for column in players]
            is_numbered = any(column.cells[at].strip("#.)").isdecimal() for column in counters)
            stands_out = not is_numbered and (line.is_set_off or bool(counters))
            rows.append(_Row(line, amounts, stands_out))
    return rows


def _amount(cell: str, line: Line, column: Column) -> Decimal | None:
    try:
        return amount(cell) if cell and not is_nothing(cell) else None
    except ValueError as error:
        raise ValueError(f"line {line.number}, {column.name}: {error}") from None


def _without_totals(rows: list[_Row], remarks: list[str]) -> dict[int, list[Decimal]]:
    """What each game paid, by its line."""
    paid: dict[int, list[Decimal]] = {}
    totals: list[Decimal] = []
    for line, cells, looks_like_a_total in rows:
        amounts = [cell or Decimal() for cell in cells]
        if len(paid) > 1 and any(amounts) and amounts == totals:
            if looks_like_a_total:
                remarks.append(f"Left out line {line.number}, which is a total.")
                continue
            remarks.append(
                f"Line {line.number} equals the sums of the rows above, and was counted as a game. "
                "If it is their total, delete it or write 'Total' beside it."
            )
        totals = (
            [sum(pair, Decimal()) for pair in zip(totals, amounts, strict=True)]
            if paid
            else amounts
        )
        paid[line.number] = amounts
    return paid


def _changes(rows: list[_Row]) -> dict[int, list[Decimal]]:
    """What each game paid, by its line, if the rows are running totals."""
    paid, totals = {}, [Decimal() for _ in rows[0].amounts] if rows else []
    for line, cells, _ in rows:
        pairs = list(zip(totals, cells, strict=True))
        paid[line.number] = [Decimal() if new is None else new - old for old, new in pairs]
        totals = [old if new is None else new for old, new in pairs]
    return paid


def _check_not_running(rows: list[_Row], remarks: list[str]) -> None:
    as_games = sum(_is_a_payout(row.amounts) for row in rows)
    as_totals = sum(map(_is_a_payout, _changes(rows).values()))
    if as_totals > max(as_games, len(rows) / 2):
        raise ValueError(
            "its rows look like running totals, and not like single games: "
            "pass --running if they are, or --no-running to add them up"
        )
    different = {tuple(row.amounts) for row in rows}
    if as_totals == len(rows) and (len(different) > 2 or _changes_the_winner(rows)):
        remarks.append("Added the rows up. If they are running totals, pass --running.")


def _changes_the_winner(rows: list[_Row]) -> bool:
    """Whether another player leads if the rows are running totals."""
    leaders = []
    for games in ([row.amounts for row in rows], _changes(rows).values()):
        totals = [sum(filter(None, column)) for column in zip(*games, strict=True)]
        leaders.append({n for n, total in enumerate(totals) if total == max(totals)})
    return bool(rows) and not leaders[0] & leaders[1]


def _is_a_payout(amounts: Sequence[Decimal | None]) -> bool:
    """All four at the table win or lose, and those on one side the same; or all passed."""
    paid = [each for each in amounts if each]
    return len(paid) in (0, min(len(amounts), AT_A_TABLE)) and len(set(paid)) <= 2

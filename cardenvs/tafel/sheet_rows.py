"""What a row of a score sheet holds, and what it says of itself."""

from decimal import Decimal
from enum import IntEnum
from typing import NamedTuple

from cardenvs.tafel import words
from cardenvs.tafel.amounts import is_a_name, value
from cardenvs.tafel.payouts import Amounts, mostly
from cardenvs.tafel.sheet_columns import Column, Grid
from cardenvs.tafel.sheet_lines import Line

BELOW_THE_TOTAL = "below the total"


class Says(IntEnum):
    """How plainly a row is called a total."""

    NOTHING = 0
    IN_PASSING = 1  # its note begins as a total's label does
    IN_A_NOTE = 2  # and has no other words
    IN_ITS_HEADING = 3


class Row(NamedTuple):
    line: Line
    cells: tuple[Decimal | None, ...]  # None where a player sat out, or there is no amount
    amounts: Amounts
    says: Says
    label: str  # what says so
    is_numbered: bool
    stands_out: bool  # it lacks the others' number, or is set off from them

    @property
    def has_a_heading(self) -> bool:
        return is_a_name(self.line.cells[0]) and not self.is_numbered


def rows_of(grid: Grid, players: list[Column], remarks: list[str]) -> list[Row]:
    rows, lines = list[Row](), grid.lines
    counters = [c for c in grid.columns if c.counts_up and c not in grid.players]
    all_are_numbered = any(all(column.cells[:-1]) for column in counters)
    has_dates = mostly(line.cells[0] and not is_a_name(line.cells[0]) for line in lines)
    for line in lines:
        written = [column.cell_in(line) for column in players]
        if not any(written):
            continue
        cells, numbers = tuple(map(value, written)), [c.cell_in(line) for c in counters]
        says, label = _label_of(line, grid.header, numbers + line.cells[:1] * has_dates)
        is_numbered = any(map(words.GAME_NUMBER.fullmatch, numbers))
        if not is_numbered and words.STATISTIC.fullmatch(line.cells[0]):
            why = BELOW_THE_TOTAL if rows and rows[-1].says else "which is no game"
            remarks.append(line.left_out(why))
            continue
        if not says and line is lines[-1] and words.TOTAL.match(line.above) and not is_numbered:
            says, label = Says.IN_ITS_HEADING, line.above
        is_set_off = line.above or any(map(words.CARRIED_OVER.match, line.cells))
        stands_out = not is_numbered and bool(is_set_off or all_are_numbered)
        amounts = tuple(cell or Decimal() for cell in cells)
        rows.append(Row(line, cells, amounts, says, label, is_numbered, stands_out))
    return rows


def _label_of(line: Line, header: Line, headings: list[str]) -> tuple[Says, str]:
    """`headings` are its cells in the columns where games have their numbers or dates."""
    if label := next(filter(words.TOTAL.match, headings), ""):
        return Says.IN_ITS_HEADING, label
    if label := next(filter(words.ONLY_TOTAL.fullmatch, line.cells), ""):
        is_in_front = label == line.cells[0] and not words.NOTES.fullmatch(header.cells[0])
        return Says.IN_ITS_HEADING if is_in_front else Says.IN_A_NOTE, label
    label = next(filter(words.TOTAL.match, line.cells), "")
    return Says.IN_PASSING if label else Says.NOTHING, label

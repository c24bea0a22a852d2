"""The columns of a score sheet, and what each one's cells say of it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import pairwise, zip_longest

from cardenvs.tafel import words
from cardenvs.tafel.amounts import is_a_name, is_amount, is_nothing, value
from cardenvs.tafel.payouts import Amounts, mostly
from cardenvs.tafel.sheet_lines import MAX_COLUMNS, Line, lines_with_amounts, without_standings

_WORDS_OR_A_DATE = re.compile(r"[^\W\d_]|\d+[-./:]\d+[-./:]\d|\d+:\d\d")
_ENOUGH_ROWS = 200  # to tell what a column is


@dataclass(eq=False)
class Column:
    number: int  # from 1
    name: str
    cells: list[str]
    balance: "Column | None" = None  # with this player's running total

    def cell_in(self, line: Line) -> str:
        return line.cell(self.number - 1)

    @cached_property
    def amounts(self) -> Amounts:
        """Of the first rows."""
        return tuple(value(cell) or Decimal() for cell in self.cells[:_ENOUGH_ROWS])

    @cached_property
    def changes(self) -> Amounts:
        """What the games paid, if the first rows are running totals. A gap leaves the total."""
        totals = [Decimal()]
        for total in map(value, self.cells[:_ENOUGH_ROWS]):
            totals.append(totals[-1] if total is None else total)
        return tuple(new - old for old, new in pairwise(totals))

    @cached_property
    def holds_words(self) -> bool:
        """Or dates, and not amounts that are all mistyped."""
        cells = [cell for cell in self.cells if cell and not is_nothing(cell)]
        has_words = any(map(_WORDS_OR_A_DATE.match, cells)) and not any(map(is_amount, cells))
        return has_words or bool(words.NOTES.fullmatch(self.name))

    @cached_property
    def is_idle(self) -> bool:
        """Empty, or with a cross here and there, which a player who sat out has in every row."""
        if all(not cell or is_nothing(cell) for cell in self.cells) and not all(self.cells):
            return True
        is_blank = all(is_amount(cell) and not value(cell) for cell in self.cells)
        return bool(words.EXTRAS.fullmatch(self.name)) and is_blank

    @cached_property
    def counts_up(self) -> bool:
        """Mostly by 1, unless its heading says that it numbers the games."""
        found = [words.GAME_NUMBER.fullmatch(cell) for cell in self.cells if cell]
        numbers = [int(match["number"]) for match in found if match]
        if not any(numbers) or any(amount < 0 for amount in self.amounts):
            return False
        if words.NUMBERS.fullmatch(self.name):
            return True
        steps = [later - earlier for earlier, later in pairwise(numbers)]
        rises = 2 * steps.count(1) >= len(steps) and (bool(steps) or numbers[0] == 1)
        return rises and mostly(found)


class Grid:
    """A header, the lines with amounts below it, their columns, and a closing list of players."""

    def __init__(self, lines: list[Line], remarks: list[str]) -> None:
        if any(len(line.cells) > MAX_COLUMNS for line in lines):
            raise ValueError(f"it has more than {MAX_COLUMNS} columns")
        self.header, *body = lines
        body, self.listed = without_standings(body, self.header.cells, remarks)
        self.lines = lines_with_amounts(self.header, body, remarks)
        # The cells of a row that is plainly no game say nothing of a column.
        games = list(_likely_games(self.lines)) or self.lines
        transposed = zip_longest(self.header.cells, *(line.cells for line in games), fillvalue="")
        self.columns = [Column(n, name, cells) for n, (name, *cells) in enumerate(transposed, 1)]
        self.players = self.columns[1:]  # as the commands print them; other sheets must show it


def _likely_games(lines: list[Line]) -> Iterator[Line]:
    has_a_total = games_have_headings = False
    for line in lines:
        heading = line.cells[0] * is_a_name(line.cells[0])
        if any(map(words.ONLY_TOTAL.fullmatch, line.cells)):
            has_a_total = line is not lines[0]
        elif heading and has_a_total and not games_have_headings:
            continue
        elif not words.STATISTIC.fullmatch(heading):
            games_have_headings |= bool(heading)
            yield line

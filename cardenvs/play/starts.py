"""The positions at which a caller wants episodes to begin."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence, Set
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from cardenvs.play.journal import Journal
from cardenvs.play.table import Table
from cardenvs.support.arrays import Records

if TYPE_CHECKING:
    from cardenvs.play.game import Game

# Each is a table, or the deck order of a first round.
StartsLike: TypeAlias = Iterable[Table | Sequence[str]]


class Starts:
    """Private copies of the tables, and their records side by side."""

    def __init__(self, game: Game, given: StartsLike) -> None:
        if isinstance(given, Table | str) or not isinstance(given, Iterable):
            raise TypeError(f"starts must be a list of tables or of deck orders, not {given!r}")
        self.game = game
        self.tables = [_checked(game, number, start) for number, start in enumerate(given)]
        if not self.tables:
            raise ValueError("starts must hold at least one table or deck order")
        records = b"".join(table._states.tobytes() for table in self.tables)
        self.states: Records = np.frombuffer(records, game._state_dtype).copy()
        self.earlier_moves = np.array(list(map(_earlier_moves, self.tables)))
        self._journals: dict[int, Journal] = {}

    @classmethod
    def of(cls, game: Game, given: StartsLike | Starts | None) -> Starts | None:
        return given if given is None or isinstance(given, Starts) else cls(game, given)

    def __len__(self) -> int:
        return len(self.tables)

    def journal(self, window: int) -> Journal:
        """With a row for each start, as `Journal.of_tables` makes it."""
        if window not in self._journals:
            self._journals[window] = Journal.of_tables(self.game, self.tables, window)
        return self._journals[window]


def _earlier_moves(table: Table) -> float:
    """Those of the rounds that are over, or infinity if the table's past is not known."""
    moves = int(table._history.openings[-1]["moves"][0]) if table._round else 0
    return math.inf if 0 < table._history.unknown == moves else moves


def _checked(game: Game, number: int, start: Table | Sequence[str]) -> Table:
    if not isinstance(start, Table):
        if isinstance(start, str | Set) or not isinstance(start, Iterable):
            raise TypeError(
                f"starts[{number}] must be a table or a list of card names, not {start!r}"
            )
        try:
            return game.table(0, deals=[start])
        except ValueError as error:
            raise ValueError(str(error).replace("deals[0]", f"starts[{number}]")) from None
    if start.game != game:
        raise ValueError(f"starts[{number}] must be a table of {game!r}, not of {start.game!r}")
    if start.done:
        raise ValueError(f"starts[{number}] is finished, so no episode can begin there")
    if start._other_guesses and start._other_guesses.is_open(start):
        raise ValueError(f"starts[{number}] has cards written as ?, and a start needs all of them")
    return start.copy()

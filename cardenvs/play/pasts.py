"""What a turn knows of how its tables came about."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from cardenvs.compiler.records import copied
from cardenvs.engine.journal import ACTION_BITS, DEALT
from cardenvs.support.arrays import Bytes, Ints, Records, Words

if TYPE_CHECKING:
    from cardenvs.play.game import Game
    from cardenvs.play.table import Table
    from cardenvs.play.turn import Turn


class Past:
    """Of a batch without a journal: nothing."""

    @property
    def window(self) -> int:
        return 0

    def events(self) -> Bytes:
        """A fresh array."""
        raise ValueError("this turn has no events: pass events=64 to the batch or arena it is from")

    def table(self, index: int, states: Records) -> Table | None:
        """The true table whose record this is, with its history, if that is known."""
        return None

    def part(self, begin: int, end: int) -> Past:
        """For a turn of these tables alone."""
        return self


@dataclass(frozen=True)
class EventsAlone(Past):
    _events: Bytes

    @property
    def window(self) -> int:
        return int(self._events.shape[1])

    def events(self) -> Bytes:
        return self._events.copy() if self.window else super().events()

    def part(self, begin: int, end: int) -> Past:
        return EventsAlone(self._events[begin:end])


@dataclass(frozen=True)
class MaskedPast(Past):
    """Of a world of a turn's one table. Its history is told anew only if somebody asks."""

    _turn: Turn
    _seed: int

    @property
    def window(self) -> int:
        return self._turn._past.window

    def events(self) -> Bytes:
        return self._turn._past.events()

    def table(self, index: int, states: Records) -> Table:
        return self._turn.table(index, self._seed)


@dataclass(frozen=True)
class TablePast(Past):
    _table: Table
    _window: int

    @property
    def window(self) -> int:
        return 0 if self._table._history.unknown else self._window

    def events(self) -> Bytes:
        if not self._window:
            return super().events()
        return self._table._history.events(self._table.player, self._window)[None]

    def table(self, index: int, states: Records) -> Table:
        return self._table


@dataclass(frozen=True)
class BatchPast(EventsAlone):
    _game: Game
    _rows: Ints
    _tracks: Records
    _moves: Words  # of the whole batch
    _starts: Sequence[Table]
    _decks: Mapping[int, Sequence[int]]

    def part(self, begin: int, end: int) -> Past:
        some = slice(begin, end)
        arrays = self._events[some], self._game, self._rows[some], self._tracks[some]
        return BatchPast(*arrays, self._moves, self._starts, self._decks)

    def table(self, index: int, states: Records) -> Table | None:
        row, (began, cursor, start) = int(self._rows[index]), self._tracks[_SPAN][index].item()
        if start < DEALT:
            return None
        table = self._game.table(0)
        for field in ("key", "episode"):
            table._states[field] = states[field]
        table._deals = [self._decks[row]] if row in self._decks else []
        table._history.forget_round()
        table._deal()
        moves = self._moves[began:cursor, row].tolist()
        return after_moves(table, None if start == DEALT else self._starts[start], moves)


_SPAN = ["began", "cursor", "start"]


def after_moves(fresh: Table, start: Table | None, moves: Sequence[int]) -> Table:
    """A new table after a journal's moves. With a start, it lends that only its chance."""
    table = fresh if start is None else _with_chance_of(fresh, start)
    for move in moves:
        table.play(move & ACTION_BITS)
    return table


def _with_chance_of(fresh: Table, start: Table) -> Table:
    table = start.copy()
    history = table._history
    if not history.unknown:
        history.rolls, dealt = history.all_rolls(), [deck.tolist() for deck in history.decks]
        table._deals = [*dealt, *table._deals[len(dealt) :]]
    history.openings = list(map(copied, history.openings))
    history.forget_what_was_told()  # as its records have the old key
    for states in (table._states, *history.openings):
        states["key"], states["episode"] = fresh._states["key"], fresh._states["episode"]
    table._seed, table._key = fresh._seed, fresh._key
    table._row, table._episode = fresh._row, fresh._episode
    return table

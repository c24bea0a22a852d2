"""Where a turn gets its events and its tables' pasts, once somebody asks for them."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from cardenvs.engine.journal import ACTION_BITS, DEALT, UNKNOWN
from cardenvs.episodes.journal import Journal
from cardenvs.episodes.worlds import is_untold
from cardenvs.support.arrays import Bytes, Ints, Records, Words

if TYPE_CHECKING:
    from cardenvs.play.game import Game
    from cardenvs.play.table import Table


class TurnSource:
    """Where a turn gets its events and tables. This one, of a batch without a journal, has none."""

    @property
    def window(self) -> int:
        return 0

    def events(self) -> Bytes:
        """A fresh array."""
        raise ValueError("this turn has no events: pass events=64 to the batch or arena it is from")

    def table(self, index: int, states: Records) -> Table | None:
        """The true table whose record this is, with its history, if that is known."""
        return None

    def alike_for(self, seat: int) -> Callable[[], Any] | None:
        """In place of its one table, if that is a world: a chain of them would grow for ever."""
        return None

    def part(self, begin: int, end: int) -> TurnSource:
        """For a turn of these tables alone."""
        return self


@dataclass
class EventsAlone(TurnSource):
    _events: Bytes

    @property
    def window(self) -> int:
        return int(self._events.shape[1])

    def events(self) -> Bytes:
        return self._events.copy() if self.window else super().events()

    def part(self, begin: int, end: int) -> TurnSource:
        return EventsAlone(self._events[begin:end])


@dataclass
class TableSource(TurnSource):
    _table: Table
    _window: int

    @property
    def window(self) -> int:
        return self._window if self._table._history.is_whole else 0

    def events(self) -> Bytes:
        if not self._window:
            return super().events()
        return self._table._history.events(self._table.player, self._window)[None]

    def table(self, index: int, states: Records) -> Table:
        return self._table._tell()

    def alike_for(self, seat: int) -> Callable[[], Any] | None:
        return self._table._alike_for(seat) if is_untold(self._table) else None


@dataclass
class _JournalSource(EventsAlone):
    _game: Game
    _rows: Ints
    _tracks: Records
    _moves: Words  # of the whole batch
    _starts: Sequence[Table]
    _decks: Mapping[int, Sequence[int]]
    _replayed: dict[int, tuple[object, Table]]  # the journal's

    def part(self, begin: int, end: int) -> TurnSource:
        arrays: Any = self._events, self._rows, self._tracks
        events, rows, tracks = (each[begin:end].copy() for each in arrays)
        return replace(self, _events=events, _rows=rows, _tracks=tracks)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_replayed": {}}

    def table(self, index: int, states: Records) -> Table | None:
        row = int(self._rows[index])
        track, record = self._tracks[index], states[0]
        began, cursor, start = int(track["began"]), int(track["cursor"]), int(track["start"])
        if start < DEALT:
            return None
        episode = began, start, int(record["key"]), int(record["episode"]), self._decks.get(row)
        known, table = self._replayed.get(row, (None, None))
        behind = int(record["moves"]) - len(table._history.moves) if table else -1
        if table is None or known != episode or behind < 0:
            table, behind = self._first_position(row, start, states), cursor - began
        if behind:
            table = table.copy()  # as a world may still need it as it is
            table._follow((self._moves[cursor - behind : cursor, row] & ACTION_BITS).tolist())
        self._replayed[row] = episode, table
        return table

    def _first_position(self, row: int, start: int, states: Records) -> Table:
        table = self._game.table(0)
        for field in ("key", "episode"):
            table._states[field] = states[field]
        table._deal_again([self._decks[row]] if row in self._decks else [])
        return table if start == DEALT else table._begun_at(self._starts[start])


def true_table(game: Game, source: TurnSource, index: int, record: Records) -> Table:
    return source.table(index, record) or game.table(0)._moved_to(record, 0)


def source_of(game: Game, journal: Journal | None, rows: Ints, seats: Ints) -> TurnSource:
    """A snapshot of a batch's journal, for the decisions of these seats at these rows."""
    if not journal:
        return TurnSource()
    events, tracks = journal.events(rows, seats, journal.window), journal.arrays.tracks.take(rows)
    if not journal.keeps_moves:
        tracks["start"] = UNKNOWN
    moves, starts = journal.arrays.moves, journal.starts.tables if journal.starts else []
    kept = moves, starts, journal.first_decks, journal.replayed
    return _JournalSource(events, game, rows.copy(), tracks, *kept)

"""The decisions that a collector has yet to hand over, each linked to the same seat's next one.

A decision is kept as its table's record. Whether it is handed over, and so where its row lies, is
known only at the end, and then its observation, mask and state are written straight to that row.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from cardagents.drivers import call
from cardagents.rollouts import buffer_drivers as drivers
from cardagents.rollouts.buffer_drivers import ENTRY, Coming, Links, Storage
from cardagents.rollouts.transitions import NONE, SEEN, Closed, Columns
from cardenvs import Batch, Turn
from cardenvs.engine.journal import JournalArrays
from cardenvs.support.arrays import Bools, Bytes, Floats, Ints, Records
from cardenvs.support.memory import check_fits, supply_of

_NO_ACTIONS, _NO_HEAD_STARTS = np.empty(0, np.int64), np.empty((0, 0))
_LINK_TYPES = {"first": np.bool_, "terminated": np.bool_, "reward": np.float64}


class RolloutBuffer:
    """It plays the learner's moves too, so that a table is fetched only once in a step.

    A table's coming decision is *open* once its record and what its turn shows are written down.
    """

    def __init__(self, batch: Batch, skip_forced: bool) -> None:
        game, size = batch.game, len(batch)
        self._batch, self._raw, self._game = batch, batch.raw, game
        self._fewest_choices = 2 if skip_forced else 1
        self._has_events = batch.raw.journal.window > 0
        self._latest = np.full((size, game.num_players), NONE, np.int64)  # by table and seat
        self._count = self._capacity = 0
        self._records, self._entries = game.kernel.blank_records(0), np.empty(0, ENTRY)
        self._columns: Columns = {}  # the events and the policy's extras
        self._endings: list[Records] = []  # finished tables
        self._ended, self._is_struck = 0, False
        self._supplies: dict[str, Callable[[], NDArray[Any]]] = {}
        self._coming = self._blank_turn()
        # The episodes that were in play, with what they had paid, for as long as one goes on.
        self._taken_over: tuple[Ints, Floats] | None = None
        if batch.raw.earned.any():
            self._taken_over = batch.records["episode"].copy(), batch.returns

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_supplies": {}}

    def make_room(self, steps: int) -> None:
        """In new arrays, as the transitions that were handed over may still read the old ones."""
        batch, game = self._batch, self._game
        size = game.observation_size + game.num_actions + game.state_size + 64
        size += batch.raw.journal.window * game.event_size + batch.records.itemsize
        check_fits(f"{steps:,} steps of {len(batch):,} tables", 2 * size * steps * len(batch))
        is_kept = np.full(self._count + 1, not self._is_struck)  # the last one stands for NONE
        is_kept[self._latest], is_kept[NONE] = True, False
        kept = np.flatnonzero(is_kept)
        capacity = max(len(kept), self._latest.size) + (steps + 1) * len(batch)
        if capacity != self._capacity:
            self._capacity, self._supplies = capacity, {}
        numbers = np.full(len(is_kept), NONE, np.int64)
        numbers[kept] = np.arange(len(kept))
        vars(self).update(  # all at once, wherever Ctrl-C comes
            _records=self._taken("records", self._records, kept),
            _entries=self._taken("entries", self._entries, kept),
            _columns={name: self._taken(name, old, kept) for name, old in self._columns.items()},
            _latest=numbers[self._latest],
            _count=len(kept),
            _is_struck=False,
            _coming=self._blank_turn(),
        )

    def open(self, rows: Ints, is_asked: Bools) -> None:
        """The learner must be the one to ask at each of these tables."""
        self._play(self._raw.journal.arrays, rows, _NO_ACTIONS, is_asked)

    def turn(self) -> Turn:
        """Once all tables are open."""
        turn = self._raw.turn_of_snapshot(self._records[self._step], self._coming.seat)
        vars(turn).update(self._coming._asdict())
        if self._has_events:
            self._write({"events": turn.events})  # now, as a policy may change what it is given
        return turn

    def play(self, actions: Ints, extras: Columns, is_asked: Bools) -> Ints:
        """Enter the last `turn`'s legal answer. Returns the tables that are not open after it."""
        self._write(extras)
        self._coming, rows = self._blank_turn(), np.arange(len(actions), dtype=np.int64)
        left = self._play(self._raw.arrays_for_a_move(), rows, actions, is_asked)
        self._count += len(actions)
        return rows[:left]

    def end_episodes(self, rows: Ints) -> None:
        """Before these finished tables are dealt anew."""
        states = self._batch.records
        call(drivers.end_episodes, self._game.spec, states, self._storage(), rows, self._ended)
        self._endings.append(states.take(rows))
        self._ended += len(rows)

    @contextmanager
    def closed(self) -> Iterator[Closed]:
        game, records, kept, endings = self._game, self._records, dict(self._columns), self._endings
        count, shape = self._count - np.count_nonzero(self._latest != NONE), self._latest.shape
        out = {n: self._blank(n, (), _LINK_TYPES.get(n, np.int64))[:count] for n in Links._fields}
        by_seat = np.full(shape, NONE, np.int64), np.empty(shape, np.int64), np.empty(shape)
        call(drivers.link, None, self._entries[: self._count], Links(**out), *by_seat)
        numbers, later = out.pop("number"), out.pop("later")
        sizes = game.observation_size, game.num_actions, game.state_size
        for name, size in zip(SEEN, sizes, strict=True):
            out[name] = self._blank(name, (size,), np.int8)[:count]
        call(
            drivers.write_seen, game.spec, records, game.kernel.rules, numbers, *map(out.get, SEEN)
        )
        out |= {name: self._taken(f"closed {name}", kept[name], numbers)[:count] for name in kept}
        last = self._entries.take(numbers.compress(out["terminated"]))
        out["episode_returns"] = last["after"].copy()

        def following(name: str) -> Any:
            rows = np.maximum(later, 0)
            if name in kept:
                return kept[name].take(rows, axis=0)
            return getattr(Turn(game, records, rows), name)

        def final_observation() -> Bytes:
            tables = np.concatenate([records[:0], *endings], dtype=records.dtype)
            return game.kernel.observations(tables.take(last["ending"]), last["seat"])

        yield Closed(out, later, following, final_observation)
        self._is_struck, self._endings, self._ended = True, [], 0  # for the next `make_room`

    @property
    def _step(self) -> slice:
        return slice(self._count, self._count + len(self._batch))

    def _blank_turn(self) -> Coming:
        game, size = self._game, len(self._batch)
        return Coming(
            self._blank("coming observation", (game.observation_size,), np.int8, size),
            self._blank("coming mask", (game.num_actions,), np.int8, size),
            np.empty(size, np.int64),
            np.empty(size, np.bool_),
        )

    def _storage(self) -> Storage:
        given = self._raw.head_starts
        if self._taken_over:
            episodes, returns = self._taken_over
            if (goes_on := episodes == self._batch.records["episode"]).any():
                given = np.where(goes_on[:, None], returns, 0 if given is None else given)
            else:
                self._taken_over = None
        head_starts = _NO_HEAD_STARTS if given is None else given.copy()
        return Storage(self._records, self._entries, self._latest, head_starts, self._count)

    def _play(self, arrays: JournalArrays, rows: Ints, actions: Ints, is_asked: Bools) -> int:
        tables = self._batch.records, self._game.kernel.rules, arrays, self._storage()
        given = rows, actions, is_asked, self._fewest_choices
        return int(call(drivers.play, self._game.spec, *tables, given, self._coming))

    def _write(self, step: Columns) -> None:
        for name, values in step.items():
            column = self._columns.get(name, values[:0])
            kind = np.result_type(column, values)  # a policy may give 0 at first, and then 0.5
            if name not in self._columns or kind != column.dtype:
                kept = column[: self._count].astype(kind)
                column = self._columns[name] = self._taken(name, kept, np.arange(len(kept)))
            column[self._step] = values

    def _taken(self, name: str, column: NDArray[Any], rows: Ints) -> NDArray[Any]:
        """With room after these rows."""
        out = self._blank(name, column.shape[1:], column.dtype)
        column.take(rows, 0, out[: len(rows)], "clip")  # which, unlike "raise", needs no buffer
        return out

    def _blank(
        self, name: str, shape: tuple[int, ...], dtype: DTypeLike, rows: int = 0
    ) -> NDArray[Any]:
        """Memory that is used again, as fresh pages would cost more than what goes into them."""
        key = f"{name} {np.dtype(dtype).str}"
        if key not in self._supplies:
            self._supplies[key] = supply_of((rows or self._capacity, *shape), dtype)
        return self._supplies[key]()

"""The decisions that a collector has yet to hand over, each linked to the same seat's next one.

A decision is kept as its table's record. Whether it is handed over, and so where its row lies, is
known only at the end, and then its observation, mask and state are written straight to that row.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from cardagents.rollouts import ledger_drivers as drivers
from cardagents.rollouts.ledger_drivers import ENTRY, NONE, Closed, Coming, Pages
from cardagents.rollouts.transitions import Transitions, on_demand
from cardenvs import Batch, Game, Turn
from cardenvs.engine.journal import Books
from cardenvs.support.arrays import Bools, Bytes, Floats, Ints, Records
from cardenvs.support.memory import supply_of

Columns: TypeAlias = dict[str, NDArray[Any]]

_EVENTS, _EXTRA, _VALUE = "events", "extras.", "extras.value"
_NO_ACTIONS, _NO_HEAD_STARTS = np.empty(0, np.int64), np.empty((0, 0))
_CLOSED = {"first": np.bool_, "terminated": np.bool_, "reward": np.float64}


class Ledger:
    """It plays the learner's moves too, so that a table is fetched only once in a step.

    A table's coming decision is *open* once its record and what its turn shows are written down.
    """

    def __init__(self, batch: Batch, skip_forced: bool) -> None:
        game, size = batch.game, len(batch)
        self._batch, self._fewest_choices = batch, 2 if skip_forced else 1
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
            self._taken_over = self._episodes().copy(), batch.returns.copy()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_supplies": {}}

    def make_room(self, steps: int) -> None:
        """In new arrays, as the transitions that were handed over may still read the old ones."""
        is_kept = np.full(self._count + 1, not self._is_struck)  # the last one stands for NONE
        is_kept[self._latest], is_kept[NONE] = True, False
        kept = np.flatnonzero(is_kept)
        capacity = max(len(kept), self._latest.size) + (steps + 1) * len(self._batch)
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
        self._play(self._batch.raw.journal.books, rows, _NO_ACTIONS, is_asked)

    def turn(self) -> Turn:
        """Once all tables are open."""
        turn = self._batch.raw.turn_of_snapshot(self._records[self._step], self._coming.seat)
        vars(turn).update(self._coming._asdict())
        if self._has_events:
            self._write({_EVENTS: turn.events})  # now, as a policy may change what it is given
        return turn

    def play(self, actions: Ints, extras: Columns, is_asked: Bools) -> Ints:
        """Enter the last `turn`'s legal answer. Returns the tables that are not open after it."""
        self._write({_EXTRA + name: values for name, values in extras.items()})
        self._coming, rows = self._blank_turn(), np.arange(len(actions), dtype=np.int64)
        left = self._play(self._batch.raw.books_for_a_move(), rows, actions, is_asked)
        self._count += len(actions)
        return rows[:left]

    def close(self, rows: Ints) -> None:
        """Before these finished tables are dealt anew."""
        states = self._batch.records
        self._run(drivers.close, states, self._pages(), rows, self._ended)
        self._endings.append(states.take(rows))
        self._ended += len(rows)

    def closed(self, shaped: Callable[[Transitions], Floats], *decay: float) -> Transitions:
        """Hand over the decisions whose outcome is known. `decay` is gamma and lambda."""
        game, count = self._batch.game, self._count - np.count_nonzero(self._latest != NONE)
        out = Closed(
            *(self._blank(n, (), _CLOSED.get(n, np.int64))[:count] for n in Closed._fields)
        )
        shape = self._latest.shape
        by_seat = np.full(shape, NONE, np.int64), np.empty(shape, np.int64), np.empty(shape)
        drivers.run(drivers.link, None, self._entries[: self._count], out, *by_seat)

        sizes = game.observation_size, game.num_actions, game.state_size
        seen = [self._blank(f"seen {n}", (size,), np.int8)[:count] for n, size in enumerate(sizes)]
        self._run(drivers.write_seen, self._records, game.kernel.rules, out.number, *seen)
        taken = {
            name: self._taken(f"closed {name}", column, out.number)[:count]
            for name, column in self._columns.items()
        }
        last = self._entries.take(out.number[out.terminated])
        future = _Future(game, self._records, self._columns, out.later, last, self._endings)
        data = Transitions(
            **{name: getattr(out, name) for name in Closed._fields[2:]},
            observation=seen[0],
            action_mask=seen[1],
            state=seen[2],
            events=taken.pop(_EVENTS, None),
            extras={name.removeprefix(_EXTRA): values for name, values in taken.items()},
            episode_returns=last["after"].copy(),
            next_observation=on_demand(partial(future.seen, "observation", 0)),
            next_action_mask=on_demand(partial(future.seen, "action_mask", 1)),
            next_state=on_demand(partial(future.seen, "state", 0)),
            next_events=on_demand(future.events),
            next_extras=on_demand(future.extras),
            final_observation=on_demand(future.final_observation),
        )
        data.reward = shaped(data)
        if _VALUE in self._columns:
            values, advantage = (self._blank(name, (), np.float64) for name in ("values", "sums"))
            values[: self._count] = self._columns[_VALUE][: self._count].reshape(-1)
            data.advantage = advantage[:count]
            drivers.run(
                drivers.sum_advantages, None, out, values, data.reward, *decay, data.advantage
            )
        self._is_struck, self._endings, self._ended = True, [], 0  # for the next `make_room`
        return data

    @property
    def _step(self) -> slice:
        return slice(self._count, self._count + len(self._batch))

    def _run(self, driver: Callable[..., Any], *arguments: Any) -> Any:
        return drivers.run(driver, self._batch.game.spec, *arguments)

    def _blank_turn(self) -> Coming:
        game, size = self._batch.game, len(self._batch)
        return Coming(
            self._blank("coming observation", (game.observation_size,), np.int8, size),
            self._blank("coming mask", (game.num_actions,), np.int8, size),
            np.empty(size, np.int64),
            np.empty(size, np.bool_),
        )

    def _pages(self) -> Pages:
        return Pages(self._records, self._entries, self._latest, self._head_starts(), self._count)

    def _head_starts(self) -> Floats:
        given = self._batch.raw.head_starts
        if self._taken_over:
            episodes, returns = self._taken_over
            if (goes_on := episodes == self._episodes()).any():
                given = np.where(goes_on[:, None], returns, 0 if given is None else given)
            else:
                self._taken_over = None
        return _NO_HEAD_STARTS if given is None else given.copy()

    def _episodes(self) -> Ints:
        return self._batch.records["episode"]

    def _play(self, books: Books, rows: Ints, actions: Ints, is_asked: Bools) -> int:
        tables = self._batch.records, self._batch.game.kernel.rules, books
        given = rows, actions, is_asked, self._fewest_choices
        return int(self._run(drivers.play, *tables, self._pages(), *given, self._coming))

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


class _Future:
    """What followed some decisions. It reads nothing that their user could have changed."""

    def __init__(
        self,
        game: Game,
        records: Records,
        columns: Columns,
        later: Ints,
        last: Records,
        endings: list[Records],
    ) -> None:
        self._game, self._records, self._columns = game, records, dict(columns)
        self._later, self._last, self._endings = later, last, list(endings)

    def seen(self, name: str, at_the_end: int) -> Bytes:
        turn = Turn(self._game, self._records, np.maximum(self._later, 0))
        return self._ending_in(getattr(turn, name), at_the_end)

    def events(self) -> Bytes | None:
        return self._kept(_EVENTS) if _EVENTS in self._columns else None

    def extras(self) -> Columns:
        return {n.removeprefix(_EXTRA): self._kept(n) for n in self._columns if n != _EVENTS}

    def final_observation(self) -> Bytes:
        tables = np.concatenate([self._records[:0], *self._endings], dtype=self._records.dtype)
        return self._game.kernel.observations(tables.take(self._last["ending"]), self._last["seat"])

    def _kept(self, name: str) -> NDArray[Any]:
        return self._ending_in(self._columns[name].take(np.maximum(self._later, 0), axis=0), 0)

    def _ending_in(self, values: NDArray[Any], filler: int) -> NDArray[Any]:
        values[self._later == NONE] = filler
        return values

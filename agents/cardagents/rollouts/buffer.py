"""The decisions that a collector has yet to hand over, on the CPU or on a GPU.

A decision is kept as its table's record. Whether it is handed over, and so where its row lies, is
known only at the end, and then its observation, mask and state are written straight to that row.

No shape depends on the play, and what outlives a `collect` is changed in place. So a CUDA graph can
repeat one.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np

from cardagents.rollouts.decisions import BLANK, ENTRY, NONE, Coming, Links, Storage, hand_over
from cardagents.rollouts.memory import Memory
from cardagents.rollouts.transitions import SEEN, Closed, Columns
from cardenvs import Batch

_LINK_TYPES: dict[str, Any] = dict.fromkeys(Links._fields, np.int64)
_LINK_TYPES |= dict.fromkeys(("first", "terminated", "valid"), np.bool_)
_LINK_TYPES |= dict.fromkeys(("reward", "episode_returns"), np.float64)
_BY_TABLE = "ended", "latest"
_OWN = Storage._fields  # the other columns hold the events and the policy's extras


class RolloutBuffer:
    """`made` counts the numbers that are used. The coming step has the next one for each table."""

    def __init__(self, batch: Batch, memory: Memory) -> None:
        game, self._size = batch.game, len(batch)
        self._game, self._memory, self._options = game, memory, batch.raw.arrays_for_a_run()[1]
        self._window, self.made = batch.raw.journal.window, self._size * game.num_players
        record = game.spec.state_dtype.itemsize
        waiting: Columns = {
            "records": np.zeros((self.made, record), np.uint8),
            "entries": np.zeros((self.made, ENTRY.itemsize), np.uint8),
            "later": np.full(self.made, BLANK, np.int64),
            "endings": np.zeros((0, record), np.uint8),
            "ended": np.zeros(memory.threads_for(self._size), np.int64),
            "latest": np.full((self._size, game.num_players), NONE, np.int64),
        }
        self._columns = self._waiting = {name: memory.put(each) for name, each in waiting.items()}

    @property
    def is_settled(self) -> bool:
        """Whether all it keeps lies where it does after any `collect` that succeeds."""
        return self._columns is self._waiting

    @property
    def storage(self) -> Storage:
        columns, state, view = self._columns, self._game.spec.state_dtype, self._memory.as_records
        return Storage(
            view(columns["records"], state),
            view(columns["entries"], ENTRY),
            columns["later"],
            view(columns["endings"], state),
            columns["ended"],
            columns["latest"],
        )

    def make_room(self, steps: int) -> None:
        """In new arrays, as the transitions that were handed over may still read the old ones."""
        game, old = self._game, self._columns
        size = game.observation_size + game.num_actions + game.state_size + 100
        size += self._window * game.event_size + 2 * game.spec.state_dtype.itemsize
        what = f"{steps:,} steps of {self._size:,} tables"
        self._memory.check_fits(what, 2 * size * steps * self._size)
        capacity, columns = self.made + (steps + 1) * self._size, {}
        for name, column in old.items():
            rows = len(column) if name in _BY_TABLE else capacity
            columns[name] = self._grown(name, column[: self.made], rows, column.dtype)
        self._columns = columns

    def blank_turn(self) -> Coming:
        game, size, blank = self._game, self._size, self._memory.blank
        return Coming(
            blank("coming observation", (size, game.observation_size), np.int8),
            blank("coming mask", (size, game.num_actions), np.int8),
            blank("coming seat", (size,), np.int64),
            blank("coming first", (size,), np.bool_),
        )

    def write(self, step: Columns) -> None:
        """Beside the coming step's decisions."""
        capacity = len(self._columns["later"])
        for name, values in step.items():
            column = self._columns.get(name, values[:0])
            # A policy may give 0 at first, and then 0.5.
            kind = self._memory.library.promote_types(column.dtype, values.dtype)
            if name not in self._columns or kind != column.dtype:
                column = self._grown(name, column[: self.made], capacity, kind)
                self._columns[name] = column
            column[self.made : self.made + self._size] = values

    def seen(
        self, records: Any, numbers: Any, names: Collection[str], seats: Any = None
    ) -> Columns:
        """Some of SEEN at these records, for these seats or else for the one to act."""
        game, memory, out = self._game, self._memory, {}
        sizes = game.observation_size, game.num_actions, game.state_size
        purpose = f"{names} {seats is None}"  # each has memory of its own
        for name, size in zip(SEEN, sizes, strict=True):
            shape = len(numbers), size * (name in names)
            out[name] = memory.blank(f"{name} for {purpose}", shape, np.int8)
        observations, masks, states = out.values()
        views, copies = (states, observations) if "state" in names else (observations, states)
        sources = records, numbers, numbers[:0] if seats is None else seats
        memory.see(game.spec, self._options, sources, views, masks, copies)
        return {name: out[name] for name in names}

    @contextmanager
    def closed(self, padded: bool) -> Iterator[Closed]:
        """Afterwards, if all goes well, it keeps only the decisions that are still waiting."""
        memory, storage, library = self._memory, self.storage, self._memory.library
        written = {name: column for name, column in self._columns.items() if name not in _OWN}
        numbers, places = self._numbers_and_places(padded)
        out = {n: memory.blank(n, (len(numbers),), kind) for n, kind in _LINK_TYPES.items()}
        links = storage.entries, storage.later, numbers, places, Links(**out)
        memory.run(hand_over, None, len(numbers), *links)
        later, endings, seats = out.pop("later"), out.pop("ending"), out["seat"]
        out |= self.seen(storage.records, numbers, SEEN)
        for name, column in written.items():
            out[name] = self._taken(f"closed {name}", column, numbers, padded)
        last = memory.numbers(len(numbers)) if padded else library.where(out["terminated"])[0]
        out["episode_returns"] = out["episode_returns"][last]
        final = partial(self.seen, storage.endings, endings[last], ["observation"], seats[last])

        def following(name: str) -> Any:
            if name in written:
                return self._taken(f"next {name}", written[name], later, True)
            return self.seen(storage.records, later, [name])[name]

        yield Closed(out, following, lambda: final()["observation"])
        self._keep_waiting()

    def _numbers_and_places(self, padded: bool) -> tuple[Any, Any]:
        """Of each row that is handed over, its number; and of each number, its row."""
        memory, library = self._memory, self._memory.library
        is_done = self._columns["later"][: self.made] >= NONE
        if padded:
            numbers = library.where(is_done, memory.numbers(self.made), NONE)
            return numbers, numbers
        numbers, places = library.where(is_done)[0], memory.blank("places", (self.made,), np.int64)
        places[:] = NONE
        places[numbers] = memory.numbers(len(numbers))
        return numbers, places

    def _keep_waiting(self) -> None:
        """They stay in the order of play, after a blank for each seat that has none."""
        memory, waiting, latest = self._memory, self._waiting, self._columns["latest"].reshape(-1)
        order, count = latest.argsort(), len(latest)
        numbers, renumbered = latest[order], waiting["latest"].reshape(-1)
        for name in self._columns.keys() - {"endings", *_BY_TABLE}:
            column = self._columns[name]
            if name not in waiting or waiting[name].dtype != column.dtype:
                shape = count, *column.shape[1:]
                waiting[name] = memory.blank(f"waiting {name}", shape, column.dtype)
            memory.take(column, numbers, waiting[name])
        is_blank, where = numbers == NONE, memory.library.where
        waiting["later"][:] = where(is_blank, BLANK, waiting["later"])
        renumbered[order] = where(is_blank, NONE, memory.numbers(count))
        vars(self).update(_columns=waiting, made=count)  # at once, wherever Ctrl-C comes

    def _taken(self, name: str, column: Any, numbers: Any, has_gaps: bool) -> Any:
        """With zeros for NONE."""
        out = self._memory.blank(name, (len(numbers), *column.shape[1:]), column.dtype)
        self._memory.take(column, numbers, out)
        return self._memory.zero_where(numbers == NONE, out) if has_gaps else out

    def _grown(self, name: str, front: Any, rows: int, dtype: Any) -> Any:
        column = self._memory.blank(f"all {name}", (rows, *front.shape[1:]), dtype)
        column[: len(front)] = front
        if name not in _OWN:
            column[len(front) : self.made] = 0
        return column

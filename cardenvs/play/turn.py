"""The decisions that an agent is asked to make."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, Self

import numpy as np

from cardenvs.compiler.records import copied
from cardenvs.engine.chance import RESAMPLING, checked_seed, stream_key
from cardenvs.engine.contract import NOBODY
from cardenvs.episodes.journal import MAX_TABLES, Journal
from cardenvs.episodes.worlds import Draw
from cardenvs.play.turn_sources import EventsAlone, TurnSource, true_table
from cardenvs.support.arrays import Bools, Bytes, Ints, Records
from cardenvs.support.checks import whole_number
from cardenvs.support.guards import fixed

if TYPE_CHECKING:
    from cardenvs.play.batch import Batch
    from cardenvs.play.game import Game
    from cardenvs.play.table import Table


class Turn:
    """The pending decisions at some tables, in the form that an agent's `act_batch` takes.

    Made by `Batch.turn` and `Table.turn`, and by the arena and the collector. It is a snapshot,
    which later moves do not change. Each array has a row for each of its `len(turn)` tables, and
    is made when it is first read.

    Attributes:
        game: The game that is being played.
        row: Each table's row in its batch. A single `Table` is row 0. If the agent is also an
            opponent in an open environment or a collector, its rows here begin after those.
        seat: The seat to act at each table.
    """

    game: Game = fixed()
    _is_veiled = False

    def __init__(
        self, game: Game, states: Records, rows: Ints, source: TurnSource | None = None
    ) -> None:
        self.game, self._source = game, source or TurnSource()
        self._states = states.take(rows)
        self.row = rows
        self.seat: Ints = self._seats()
        if (self.seat == NOBODY).any():
            raise ValueError("the game is over, so nobody is to act")

    @classmethod
    def from_records(cls, game: Game, records: Records, events: Bytes | None = None) -> Self:
        """Make a turn at each of a `game`'s state `records`, whose seats have seen the `events`."""
        source = None if events is None else EventsAlone(events)
        return cls(game, game.kernel.checked(records), np.arange(len(records)), source)

    @property
    def window(self) -> int:
        """How many `events` it has for each table, or 0."""
        return self._source.window

    @cached_property
    def observation(self) -> Bytes:
        """What the seat to act knows, as int8, laid out as `game.layout`."""
        return self.game.kernel.observations(self._states, self._states["player"])

    @cached_property
    def action_mask(self) -> Bytes:
        """1 for each legal action and 0 for the others, as int8."""
        out = np.empty((len(self), self.game.num_actions), np.int8)
        self.game.kernel.drivers.masks(self._states, self.game.kernel.rules, out)
        return out

    @cached_property
    def events(self) -> Bytes:
        """The latest things that the seat to act has seen, as `Batch.events` gives them.

        It raises `ValueError` if the turn's batch was made without `events`.
        """
        return self._source.events()

    @cached_property
    def state(self) -> Bytes:
        """All cards, for a critic in training, laid out as `game.state_layout`.

        An agent that is judged or is an opponent gets those of a world that is drawn for its seat.
        In a game that cannot resample, it gets a `ValueError`.
        """
        game, states = self.game, self._states
        if self._is_veiled:
            game.spec.require("resample")
            game.kernel.drivers.veil(states := states.copy(), game.kernel.rules, 0)
        out = np.empty((len(self), game.state_size), np.int8)
        game.kernel.drivers.full_views(0, len(self), states, game.kernel.rules, out)
        return out

    @cached_property
    def first(self) -> Bools:
        """Whether this is the seat's first decision of the episode: time to clear a memory."""
        first: Bools = self._states["acted"] >> self._seats() & 1 == 0
        return first

    def text(self, index: int) -> str:
        """Describe one decision briefly, as `Table.render` does. A language model needs `prompt`.

        Args:
            index: Which of the turn's tables.

        Returns:
            The table as the seat to act sees it, and in the last line the names of its legal
            actions. Earlier moves are left out if the turn's batch kept no history.

        Raises:
            ValueError: If there is no such table.
        """
        table = self._true_table(index)
        legal = ", ".join(self.game.action_names[action] for action in table.legal_actions())
        return f"{table.render(table.player)}\nYou are seat {table.player}.\nLegal moves: {legal}"

    def prompt(self, index: int) -> str:
        """Put one decision into words for a language model, as `Table.prompt` does.

        Args:
            index: Which of the turn's tables.

        Returns:
            What has happened, what the seat to act sees, and in the last line its legal moves.
            Earlier moves are left out if the turn's batch kept no history.

        Raises:
            ValueError: If there is no such table.
        """
        return self._true_table(index).prompt()

    def table(self, index: int, seed: int | None = None) -> Table:
        """Make a table that the seat to act cannot tell from the true one, as `Table.resample`.

        Args:
            index: Which of the turn's tables.
            seed: Fixes the draw. `None` draws a seed.

        Returns:
            A new table. If the turn's batch kept no history, it begins at this position: it can be
            played, observed and resampled, but has no events or information states.

        Raises:
            ValueError: If there is no such table, or the game cannot resample.
        """
        index, game = whole_number("index", index, 0, len(self) - 1), self.game
        key = stream_key(checked_seed(seed), RESAMPLING)
        game.spec.require("resample", "retell")
        true_record = copied(self._states[index : index + 1])
        record, seats = copied(true_record), true_record["player"].astype(np.int64)
        game.kernel.drivers.resample(0, 1, record, game.kernel.rules, seats, key)
        # Only its own part, or the world would keep all of a large turn alive.
        source, seat = self._source.part(index, index + 1), int(seats[0])
        truth = source.alike_for(seat) or partial(true_table, game, source, 0, true_record)
        draw = Draw(truth, seat, record, key % 2**63)
        return game._seats_world(game, draw, int(record["round"][0]))

    def tables(self, seed: int | None = None) -> list[Table]:
        """Make such a `table` for each decision, far faster than one by one.

        Args:
            seed: Fixes the draws. Each also depends on its episode and the number of the move,
                but not on its place in the turn. `None` draws a seed.

        Raises:
            ValueError: If the game cannot resample.
        """
        game, records = self.game, copied(self._states)
        key = stream_key(checked_seed(seed), RESAMPLING)
        game.spec.require("resample", "retell")
        game.kernel.drivers.veil(records, game.kernel.rules, key)
        tables: list[Table] = []
        for index, (seat, rounds, drawn) in enumerate(records[["player", "round", "key"]].tolist()):
            # Only half of the drawn key shows, as the whole would lead back to the true one.
            chance = key % 2**63, drawn % 2**32
            truth = self._source.alike_for(seat) or partial(self._true_table, index)
            draw = Draw(truth, seat, records[index : index + 1], *chance)
            tables.append(game._seats_world(game, draw, rounds))
        return tables

    def worlds(self, repeats: int, seed: int | None = None) -> Batch:
        """Make a batch of worlds that the seat to act cannot tell from the true ones.

        Args:
            repeats: How many to draw for each table. Those of one table lie side by side.
            seed: Fixes the draws. `None` draws a seed.

        Returns:
            A batch of `len(turn) * repeats` tables, as after `Batch.resample`. They stay finished
            when their episodes end.

        Raises:
            ValueError: If `repeats` is out of range, or the game cannot resample.
            MemoryError: If the batch would not fit.
        """
        repeats = whole_number("repeats", repeats, 1, MAX_TABLES // max(len(self), 1))
        seed = checked_seed(seed)
        batch = self.game.batch(1, seed)
        batch._check_room(whole_number("the number of worlds", len(self) * repeats, 1))
        batch._adopt(self._states.repeat(repeats), False, self._journal_of_worlds(repeats))
        batch.resample(self._seats().repeat(repeats), seed)
        return batch

    def worlds_from(self, records: Records) -> Batch:
        """As `worlds`, where equally many `records` have been drawn already for each table."""
        repeats, surplus = divmod(len(self.game.kernel.checked(records)), len(self))
        if surplus or not repeats:
            raise ValueError(f"{len(records)} records do not go evenly into {len(self)} tables")
        batch = self.game.batch(1, 0)
        batch._adopt(records, False, self._journal_of_worlds(repeats))
        return batch

    def in_a_world(self, key: int) -> Turn:
        """Return this turn of one table with its hidden cards drawn anew, as a 64-bit `key` says.

        Raises:
            ValueError: If the turn has several tables, or the game cannot resample.
        """
        game, states = self.game, self._states.copy()
        whole_number("the number of the turn's tables", len(self), 1, 1)
        game.spec.require("resample")
        game.kernel.drivers.resample(0, 1, states, game.kernel.rules, self._seats(), key)
        world = Turn(game, states, np.zeros(1, np.int64), _WorldSource(self, key % 2**63))
        world.row = self.row
        return world

    def part(self, begin: int, end: int) -> Self:
        """Return a turn of the tables from `begin` up to `end`, with arrays of its own."""
        rows = np.arange(len(self))[begin:end]
        part = type(self)(self.game, self._states, rows, self._source.part(begin, end))
        part.row, part._is_veiled = self.row[begin:end], self._is_veiled
        return part

    def veil(self) -> Self:
        """Let `state` be that of a world from now on, as a judged agent gets it. Returns itself."""
        self._is_veiled = True
        vars(self).pop("state", None)
        return self

    def __len__(self) -> int:
        return len(self._states)

    def _journal_of_worlds(self, repeats: int) -> Journal | None:
        """With the events of the seat to act, and of no other."""
        if not self.window:
            return None
        journal = Journal(self.game, len(self) * repeats, self.window, keeps_moves=False)
        journal.remember(
            self._seats().repeat(repeats), self._source.events().repeat(repeats, axis=0)
        )
        return journal

    def _true_table(self, index: int) -> Table:
        index = whole_number("index", index, 0, len(self) - 1)
        return true_table(self.game, self._source, index, self._states[index : index + 1])

    def _seats(self) -> Ints:
        # Kernels never read `seat`, which is the caller's to change.
        return self._states["player"].astype(np.int64)


@dataclass
class _WorldSource(TurnSource):
    """Of a world of a turn's one table. Its history is told anew only if somebody asks."""

    _turn: Turn
    _seed: int

    @property
    def window(self) -> int:
        return self._turn.window

    def events(self) -> Bytes:
        return self._turn._source.events()

    def table(self, index: int, states: Records) -> Table:
        return self._turn.table(index, self._seed)._tell()


def true_records(turn: Turn) -> Records:
    """With the true hidden cards even under a veil, so this is no member of a turn.

    It is for the built-in agents, whose tests show that they read only what their seat knows.
    """
    return turn._states

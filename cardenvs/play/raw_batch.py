"""The low-level side of a batch."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from cardenvs.engine.contract import NOBODY
from cardenvs.engine.events import USUAL_WINDOW
from cardenvs.engine.journal import JournalArrays
from cardenvs.episodes.journal import Journal
from cardenvs.play.turn import Turn
from cardenvs.play.turn_sources import source_of
from cardenvs.support.arrays import Bools, Bytes, Floats, Ints, Records

if TYPE_CHECKING:
    from cardenvs.play.batch import Batch


class RawBatch:
    """The low-level side of a batch, for loops that need no `Step` or are compiled themselves.

    Made by `Batch.raw`. It checks actions, but neither shapes nor seats: each mask must be a bool
    array with an entry for each table. On a GPU, only `record_bytes`, `journal` and
    `arrays_for_a_run` work.
    """

    __slots__ = ("_batch",)

    def __init__(self, batch: Batch) -> None:
        self._batch = batch

    @property
    def players(self) -> Bytes:
        """The seat to act at each table, or -1: a view, which changes as they play."""
        return self._batch._states["player"]

    @property
    def every_row(self) -> Bools:
        """A mask of all tables. Never write to it."""
        return self._batch._all_rows

    @property
    def record_bytes(self) -> Any:
        """Its own records on its device, with a row of bytes for each."""
        return self._batch._bytes_of_tables()

    @property
    def journal(self) -> Journal:
        """What it keeps besides its records, which may be nothing. From a GPU it is a copy."""
        return self._batch._journal_on_host() or self._batch._blank_journal

    @property
    def head_starts(self) -> Floats | None:
        """The returns that each episode's start came with, if the batch has starts."""
        journal, players = self._batch._journal, self._batch.game.num_players
        return journal.at_start("returns")[:, :players] if journal and journal.starts else None

    @property
    def earned(self) -> Floats:
        """The returns, less the `head_starts`. It may be a view, which changes as they play."""
        returns = self._batch._states["returns"][:, : self._batch.game.num_players]
        return returns if (before := self.head_starts) is None else returns - before

    def views(self, rows: Ints, seats: Ints) -> Bytes:
        """Return the observation of each of the `seats` at its entry of `rows`."""
        return self._batch.game.kernel.observations(self._batch._states.take(rows), seats)

    def masks(self) -> Bytes:
        """Return each table's action mask."""
        batch, out = self._batch, self._batch._supplies["action_mask"]()
        batch._drivers.masks(batch._states, batch._options, out)
        return out

    def shuffled_decks(self) -> Bytes:
        """Return the deck orders of each table's episode, as (tables, rounds, cards)."""
        batch, game = self._batch, self._batch.game
        out = np.empty((len(batch), game.num_rounds * len(game.deck)), np.int8)
        game.kernel.drivers.shuffled_decks(batch._states, batch._options, out)
        return out.reshape(len(batch), game.num_rounds, -1)

    def turn_of_snapshot(self, records: Records, seats: Ints) -> Turn:
        """As `Batch.turn`, on a lasting copy of its `records` whose `seats` are to act."""
        batch, turn, rows = self._batch, object.__new__(Turn), self._batch._numbers.copy()
        turn.game, turn._states, turn.row, turn.seat = batch.game, records, rows, seats
        turn._source = source_of(batch.game, batch._journal, rows, seats)
        return turn

    def checked_actions(self, actions: ArrayLike) -> Ints:
        """Return a copy of the `actions` if each is legal, or raise as `Batch.step` does."""
        return self._batch._legal(actions, self._batch._all_rows)

    def refused(self, actions: Ints, active: Bools) -> Bools:
        """Return a mask of the `active` tables whose entry of `actions` is illegal."""
        batch, out = self._batch, np.empty(len(self._batch), np.bool_)
        batch._drivers.refusals(batch._states, actions.astype(np.int64), active, out)
        return out

    def advance(self, actions: ArrayLike, active: Bools) -> None:
        """Play the `actions` at the `active` tables, and leave finished ones finished."""
        self._batch._advance(actions, active)

    def arrays_for_a_run(self) -> tuple[Any, Any, JournalArrays]:
        """Return its records, the rules and the journal's arrays, all on its device.

        They are for a driver that makes many moves, and stops at a table whose journal is full.
        """
        batch = self._batch
        batch._untouched, journal = False, batch._journal or batch._own_blank_journal
        return batch._states, batch._options, journal.for_a_run()

    def deal_anew(self, rows: Bools) -> None:
        """Begin the next episode at the tables of the mask `rows`."""
        self._batch._restart(rows, 1)

    def deal_in_order(self, row: int, deck: Sequence[int]) -> None:
        """Replace the deal at a `row` that has not moved by a `deck` order that was checked."""
        batch, table = self._batch, self._batch._states[row : row + 1]
        batch._drivers.deal_table(table, batch._options, np.array(deck, np.int8), False)
        if batch._journal:
            batch._journal.note_deck(row, table, deck)

    def abandon(self, rows: Bools) -> None:
        """Leave the tables of the mask `rows` finished, wherever they stand."""
        self._batch._states["player"][rows], self._batch._states["legal"][rows] = NOBODY, 0

    def keep_history(self, events: int = 0) -> None:
        """Keep moves and at least so many `events` from now on, unless it keeps moves already.

        A table in mid-game lacks its past.
        """
        batch, old = self._batch, self.journal
        if not old.keeps_moves:
            window = old.window or max(events, USUAL_WINDOW)
            batch._journal = Journal(batch.game, len(batch), window, old.starts)
            batch._journal.take_over(old, batch._states)

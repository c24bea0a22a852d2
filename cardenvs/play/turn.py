"""The decisions that an agent is asked to make."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from cardenvs.engine.contract import NOBODY
from cardenvs.support.arrays import Bools, Bytes, Ints, Records
from cardenvs.support.guards import fixed

if TYPE_CHECKING:
    from cardenvs.play.game import Game


class Turn:
    """The pending decisions at some tables, in the form that an agent's `act_batch` takes.

    Made by `Batch.turn` and `Table.turn`, and by the arena and the collector. It is a snapshot,
    which later moves do not change. Each array has a row for each of its `len(turn)` tables, and
    is made when it is first read.

    Attributes:
        game: The game that is being played.
        row: Each table's row in its batch. A single `Table` is row 0.
        seat: The seat to act at each table.
    """

    game: Game = fixed()

    def __init__(self, game: Game, states: Records, rows: Ints) -> None:
        self.game = game
        self._states = states.take(rows)
        self.row = rows
        self.seat: Ints = self._seats()
        if (self.seat == NOBODY).any():
            raise ValueError("the game is over, so nobody is to act")

    @cached_property
    def observation(self) -> Bytes:
        """What the seat to act knows, as int8, laid out as `game.layout`."""
        game = self.game
        out = np.empty((len(self), game.observation_size), np.int8)
        game._engine.observe(0, len(self), self._states, game._rules_record, self._seats(), out)
        return out

    @cached_property
    def action_mask(self) -> Bytes:
        """1 for each legal action and 0 for the others, as int8."""
        out = np.empty((len(self), self.game.num_actions), np.int8)
        self.game._engine.masks(self._states, self.game._rules_record, out)
        return out

    @cached_property
    def state(self) -> Bytes:
        """All cards, for a critic in training. A policy that looks at them cheats."""
        game = self.game
        out = np.empty((len(self), game.state_size), np.int8)
        game._engine.full_views(0, len(self), self._states, game._rules_record, out)
        return out

    @cached_property
    def first(self) -> Bools:
        """Whether this is the seat's first decision of the episode: time to clear a memory."""
        first: Bools = self._states["acted"] >> self._seats() & 1 == 0
        return first

    def __len__(self) -> int:
        return len(self._states)

    def _seats(self) -> Ints:
        # Kernels never read `seat`, which is the caller's to change.
        return self._states["player"].astype(np.int64)

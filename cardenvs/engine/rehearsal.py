"""A round's written moves, played before its cards are known, to see who made which."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from cardenvs.compiler.records import as_plain, copied
from cardenvs.engine.contract import NOBODY
from cardenvs.engine.kernel import Kernel
from cardenvs.engine.rolls import Rolls, rolls_of
from cardenvs.support.arrays import Records


class WrittenMove(NamedTuple):
    action: int
    rolls: Rolls
    ending: int | None = None  # of the play that this card makes alone, if it begins one


class GivingUp(Exception):
    pass


@dataclass
class Effort:
    """Counted in moves played, so that the same file gets the same answer on any machine."""

    left: int

    def spend(self, moves: int) -> None:
        self.left -= moves
        if self.left < 0:
            raise GivingUp


@dataclass
class Rehearsal:
    """A copy of a record just after the deal, for a game's deductions.

    Unlike a table, it keeps no history, and takes illegal moves and any change to its `state`.
    """

    kernel: Kernel
    rules: Any  # the rules record, as plain numbers and lists
    states: Records
    written: Sequence[WrittenMove]  # of the whole game
    at: int  # the number of the next one
    effort: Effort
    is_mid_play: Callable[[Records], bool]

    @property
    def state(self) -> Any:
        return self.states[0]

    @property
    def action(self) -> int | None:
        """The next written one; None after the last, or once the round is over."""
        is_over = self.at == len(self.written) or self.states["player"][0] == NOBODY
        return None if is_over else self.written[self.at].action

    def copy(self) -> Self:
        twin = copy(self)
        twin.states = copied(self.states)
        return twin

    def deal(self, deck: Sequence[int]) -> None:
        self.kernel.drivers.deal_table(
            self.states, self.kernel.rules, np.array(deck, np.int8), False
        )

    def skip(self) -> None:
        """Count the next move as made."""
        self.at += 1
        self.states["moves"] += 1

    def force(self, action: int | None = None) -> bool:
        """As `play`, even if it is illegal. It must suit the phase: kernels check no bounds."""
        self.states["legal"] = -1
        return self.play(action)

    def play(self, action: int | None = None) -> bool:
        """Make the next written move, or one that was left out. Returns whether that worked."""
        self.effort.spend(1)
        rolls: Rolls = ()
        ending = None
        if action is None:
            action, rolls, ending = self.written[self.at]
            self.at += 1
        is_legal = self.kernel.play(self.states, action, rolls)
        if is_legal and ending is not None and self.is_mid_play(self.states):
            self.force(ending)
        return is_legal and (not rolls or rolls_of(as_plain(self.state)) == tuple(rolls))

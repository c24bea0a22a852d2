"""A batch on the CPU, as the collector plays it."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cardagents.agent.base import Agent, decide
from cardagents.agent.needs import needs_of
from cardagents.agent.protocols import Extras
from cardagents.rollouts.buffer import RolloutBuffer
from cardagents.rollouts.lineup import LEARNER
from cardagents.rollouts.opponents import Opponents
from cardagents.rollouts.transitions import Columns, Transitions
from cardenvs import Batch
from cardenvs.engine.contract import NOBODY
from cardenvs.support.arrays import Ints


class HostTables:
    """The `Tables` of a collector."""

    transitions = Transitions

    def __init__(
        self, batch: Batch, policy: Agent, opponents: Opponents, skip_forced: bool
    ) -> None:
        self._batch, self._policy, self._opponents = batch, policy, opponents
        needs, journal = needs_of(policy), batch.raw.journal
        self.buffer = RolloutBuffer(batch, skip_forced)
        events = max(needs.events, opponents.events_needed)
        if events and not (journal.window or journal.is_unplayed(batch.records).all()):
            raise ValueError(
                "an agent needs events, but the batch is in mid-game and has kept none: "
                "make it with `events`, or reset it first"
            )
        if events or needs.tables or opponents.needs_history:
            batch.raw.keep_history(events)
        batch.records["acted"] = 0  # so that `Turn.first` begins the opponents' memories
        self._seated = np.zeros((len(batch), batch.game.num_players), np.int64)
        opponents.begin(batch, self._seated, np.ones(len(batch), np.bool_))
        self._is_asked = self._seated == LEARNER

    def position(self) -> Ints:
        return np.stack([self._batch.records[name] for name in ("key", "episode", "moves")])

    def begin(self, steps: int) -> None:
        self.buffer.make_room(steps)
        self.buffer.open(np.arange(len(self._batch), dtype=np.int64), self._is_asked)

    def ask(self) -> tuple[Ints, Extras]:
        return decide(self._policy, self.buffer.turn())

    def accept(self, actions: Ints) -> Ints:
        return self._batch.raw.checked_actions(actions)

    def play(self, accepted: Ints, extras: Columns) -> None:
        if len(left := self.buffer.play(accepted, extras, self._is_asked)):
            self._opponents.play(self._batch, self._seated)
            if len(finished := left[self._batch.raw.players[left] == NOBODY]):
                self._deal_anew(finished)
            self.buffer.open(left, self._is_asked)

    def array(self, values: ArrayLike, *, as_rewards: bool = False) -> NDArray[np.generic]:
        return np.array(values, np.float64) if as_rewards else np.asarray(values)

    def _deal_anew(self, rows: Ints) -> None:
        self.buffer.end_episodes(rows)
        over = np.zeros(len(self._batch), np.bool_)
        over[rows] = True
        self._batch.raw.deal_anew(over)
        if not self._opponents.is_absent:
            self._opponents.begin(self._batch, self._seated, over)
            self._is_asked = self._seated == LEARNER

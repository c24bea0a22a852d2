"""A batch with its opponents and its rollout buffer, as the collector plays it."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from cardagents.agent.answers import blamed
from cardagents.agent.base import Agent
from cardagents.agent.protocols import Extras
from cardagents.rollouts.buffer import RolloutBuffer
from cardagents.rollouts.decisions import (
    ALARMS,
    NEVER_ACTS,
    NOT_FINITE,
    REFUSED,
    STRAYED,
    Cast,
    Refusal,
)
from cardagents.rollouts.lineup import LEARNER
from cardagents.rollouts.memory import Memory
from cardagents.rollouts.opponents import Opponents, SeatingPlan
from cardagents.rollouts.transitions import Transitions
from cardenvs import Batch
from cardenvs.compiler.records import offset_of, record_dtype
from cardenvs.errors import illegal_action

PLAYED_OUTSIDE = (
    "the batch was played outside this collector, or its opponents failed in mid-move, "
    "so rewards could go to the wrong decisions: make a new collector"
)


class Tables(ABC):
    """What is played is the same on the CPU and on a GPU. A subclass says when who is asked."""

    transitions = Transitions

    def __init__(self, batch: Batch, policy: Agent, opponents: Opponents, memory: Memory) -> None:
        self._batch, self._policy, self._opponents, self.memory = batch, policy, opponents, memory
        game, size, put = batch.game, len(batch), memory.put
        self.buffer = RolloutBuffer(batch, memory)
        self._refusal = record_dtype(Refusal, game.spec.record_sizes)
        self._refusals = put(np.zeros((size, self._refusal.itemsize), np.uint8))
        self.alarms = put(np.zeros(len(ALARMS), np.bool_))
        returns = batch.returns
        head_starts = returns if returns.any() or batch.raw.journal.starts else np.empty((size, 0))
        seated, skipped = opponents.seat(batch.records), np.zeros(size, np.int64)
        earlier = -batch.records["moves"].astype(np.int64)
        self._by_table = put(seated), put(head_starts), put(skipped), put(earlier)
        plan = SeatingPlan._make(map(put, opponents.plan))
        self._agents = put(opponents.ways), put(opponents.keys), plan
        opponents.claim_rows(size)
        # So that `Turn.first` begins the opponents' memories.
        state = game.spec.state_dtype
        acted = offset_of(state, "acted")
        self._record_bytes()[:, acted : acted + state["acted"].itemsize] = 0
        self.begin(0)
        self.check()

    @abstractmethod
    def position(self) -> Any:
        """A new array, which changes whenever the batch is played."""

    @abstractmethod
    def begin(self, steps: int) -> None:
        """Make room for so many steps, and go on until the policy is to decide."""

    @abstractmethod
    def ask(self) -> tuple[Any, Extras]:
        """The policy's answer at all tables. If this raises, nothing has changed."""

    @abstractmethod
    def play(self, actions: Any) -> None:
        """Keep these decisions, and go on until the policy is to decide."""

    def moves(self) -> int:
        """Of all seats, since it was made. On a GPU it waits."""
        state, fetch = self._batch.game.spec.state_dtype, self.memory.fetch
        at = offset_of(state, "moves")
        own = fetch(self._record_bytes()[:, at : at + state["moves"].itemsize])
        return int(np.ascontiguousarray(own).view(state["moves"]).sum() + self._by_table[3].sum())

    def check(self) -> None:
        """Wait, and raise what has gone wrong meanwhile."""
        alarms = self.memory.fetch(self.alarms)
        if alarms[STRAYED]:
            raise RuntimeError(PLAYED_OUTSIDE)
        if alarms[NEVER_ACTS]:
            raise self._opponents.never_acts()
        if alarms[REFUSED]:
            error = self._lowest_refusal()
            self.alarms[REFUSED], self._refusals[:] = False, 0
            raise error
        if alarms[NOT_FINITE]:
            self.alarms[NOT_FINITE] = False
            raise ValueError("shape_reward must return finite numbers, not NaN or infinity")

    @abstractmethod
    def _record_bytes(self) -> Any: ...

    def _cast(self) -> Cast:
        refusals = self.memory.as_records(self._refusals, self._refusal)
        return Cast(*self._by_table, refusals, self.alarms, *self._agents)

    def _lowest_refusal(self) -> Exception:
        refusals, game = self.memory.fetch(self._refusals).view(self._refusal), self._batch.game
        row = int(refusals["is_new"].argmax())
        seat, action, agent = refusals[row][["player", "action", "agent"]].item()
        legal = game.kernel.legal_actions(refusals[row])
        error = illegal_action(game.action_names, seat, action, legal, row)
        return error if agent == LEARNER else blamed(error, self._opponents.names[agent])

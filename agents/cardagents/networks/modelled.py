"""An agent that runs a network of any shape, on whole turns."""

from abc import abstractmethod

import numpy as np

from cardagents.agent.needs import Needs, derived
from cardagents.agent.sampling import Sampling
from cardagents.networks.base import NetworkBase
from cardenvs import Game, Turn
from cardenvs.support.arrays import Bytes, Singles

LOGITS = "logits"
OBSERVATION, EVENTS, ACTION_MASK = INPUTS = "observation", "events", "action_mask"


class ModelAgent(NetworkBase):
    """It reads so many of the latest `events`."""

    def __init__(self, name: str, game: Game, seed: int, sampling: Sampling, events: int) -> None:
        super().__init__(name, game, seed)
        self.sampling, self._events = sampling, events

    @derived
    def needs(self) -> Needs:
        return Needs(events=self._events, history=False, memory=False, lots="stated", cpu=True)

    def _logits(self, turn: Turn) -> Singles:
        seen, logits = self._seen(turn), np.zeros(turn.action_mask.shape, np.float32)
        if len(free := np.flatnonzero(turn.action_mask.sum(axis=1) > 1)):
            logits[free] = self._output(LOGITS, {name: each[free] for name, each in seen.items()})
        if not np.isfinite(np.where(turn.action_mask, logits, -np.inf).max(axis=1)).all():
            raise ValueError(f"agent {self.name!r} gives logits that are not finite")
        return logits

    def _head(self, name: str, turn: Turn) -> Singles:
        return self._output(name, self._seen(turn))

    @abstractmethod
    def _output(self, name: str, seen: dict[str, Bytes]) -> Singles: ...

    def _seen(self, turn: Turn) -> dict[str, Bytes]:
        needed, kept = self._events, turn.window
        if kept < needed:
            raise ValueError(
                f"agent {self.name!r} reads the last {needed} events, and the turn has {kept}: "
                f"pass events={needed}"
            )
        none = np.empty((len(turn), 0, turn.game.event_size), np.int8)
        events = turn.events[:, -needed:] if needed else none
        return {OBSERVATION: turn.observation, EVENTS: events, ACTION_MASK: turn.action_mask}

"""An agent that runs a network of any shape, on whole turns."""

from abc import abstractmethod
from dataclasses import replace

import numpy as np

from cardagents.agent.base import Agent
from cardagents.agent.compiled import checked_turn
from cardagents.agent.mixed import Lots
from cardagents.agent.sampling import Sampling, WithSampling
from cardagents.networks.heads import WithHeads
from cardenvs import Game, Table, Turn
from cardenvs.play import access
from cardenvs.support.arrays import Bytes, Floats, Ints, Singles
from cardenvs.support.checks import real_number

LOGITS = "logits"
OBSERVATION, EVENTS, ACTION_MASK = INPUTS = "observation", "events", "action_mask"


class ModelAgent(WithHeads, WithSampling, Agent):
    """It reads so many of the latest `events`."""

    def __init__(self, name: str, game: Game, seed: int, sampling: Sampling, events: int) -> None:
        self._source, self._name, self._sampling = name, sampling.in_name(name), sampling
        self._game, self._lots, self._events_needed = game, Lots(game, seed), events
        self._reads_history = events > 0

    @property
    def name(self) -> str:
        return self._name

    def act_batch(self, turn: Turn) -> Ints:
        return self._lots.draw(turn, self.probabilities(turn))

    def act(self, table: Table) -> int:
        return int(self.act_batch(table.turn(self._events_needed))[0])

    def probabilities(self, turn: Turn) -> Floats:
        seen = self._seen(checked_turn(turn, "probabilities"))
        chances = seen[ACTION_MASK].astype(np.float64)
        if len(free := np.flatnonzero(chances.sum(axis=1) > 1)):
            seen = {name: values[free] for name, values in seen.items()}
            logits, mask = self._output(LOGITS, seen), seen[ACTION_MASK]
            if not np.isfinite(np.where(mask, logits, -np.inf).max(axis=1)).all():
                raise ValueError(f"agent {self.name!r} gives logits that are not finite")
            chances[free] = self._sampling.chances(logits, mask, access.states_of(turn).take(free))
        return chances

    def _play_as_recorded(self, temperature: object) -> None:
        recorded = real_number("temperature", temperature, 0)
        self._sampling = replace(self._sampling, recorded=recorded)
        self._name = self._sampling.in_name(self._source)

    def _head(self, name: str, turn: Turn) -> Singles:
        return self._output(name, self._seen(checked_turn(turn, name)))

    @abstractmethod
    def _output(self, name: str, seen: dict[str, Bytes]) -> Singles: ...

    def _seen(self, turn: Turn) -> dict[str, Bytes]:
        if turn.game != self._game:
            raise ValueError(
                f"agent {self.name!r} was made for {self._game!r}, not for {turn.game!r}"
            )
        needed, kept = self._events_needed, access.window_of(turn)
        if kept < needed:
            raise ValueError(
                f"agent {self.name!r} reads the last {needed} events, and the turn has {kept}: "
                f"pass events={needed}"
            )
        none = np.empty((len(turn), 0, turn.game.event_size), np.int8)
        events = turn.events[:, -needed:] if needed else none
        return {OBSERVATION: turn.observation, EVENTS: events, ACTION_MASK: turn.action_mask}

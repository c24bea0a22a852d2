"""What all agents that run a network share: from logits to play, and from heads to estimates."""

import copy
from abc import abstractmethod
from collections.abc import Collection
from typing import Self

import numpy as np

from cardagents.agent.game_agent import GameAgent
from cardagents.agent.lots import lots
from cardagents.agent.sampling import NEVER, Sampling, sample
from cardagents.networks.heads import BELIEF, VALUE, hidden_cards
from cardenvs import Turn
from cardenvs.play.turn import true_records
from cardenvs.support.arrays import Floats, Ints, Singles
from cardenvs.support.checks import real_number, whole_number


class NetworkBase(GameAgent):
    """A subclass says how the network is run."""

    sampling = Sampling()
    heads: Collection[str] = ()

    def set_to(self, temperature: float | None, sample_after: int | None) -> Self:
        """With a user's settings, which win over those of its file, and become part of its name."""
        if temperature is not None:
            real_number("temperature", temperature, 0)
            if temperature or self.sampling.temperature:
                self._name += f":temperature={temperature:g}"
            self.sampling = self.sampling._replace(temperature=float(temperature))
        if sample_after is not None:
            moves = whole_number("sample_after", sample_after, 0, NEVER - 1)
            self._name += f":sample_after={moves}"
            self.sampling = self.sampling._replace(sample_after=moves)
        return self

    def at_temperature(self, temperature: float) -> Self:
        twin, own = copy.copy(self), self.sampling.temperature
        twin.sampling = self.sampling._replace(temperature=float(own or temperature))
        return twin

    def act_batch(self, turn: Turn) -> Ints:
        return self._play(self._checked(turn, "act_batch"))

    def probabilities(self, turn: Turn) -> Floats:
        turn = self._checked(turn, "probabilities")
        return self.sampling.chances(self._logits(turn), turn.action_mask, true_records(turn))

    def value(self, turn: Turn) -> Floats:
        """For each table, the reward that the seat to act expects until the episode ends."""
        self.check_head(VALUE)
        return self._head(VALUE, self._checked(turn, VALUE)).astype(np.float64).reshape(len(turn))

    def belief(self, turn: Turn) -> Floats:
        """For each table and entry of the hidden cards' field, the chance of each count."""
        self.check_head(BELIEF)
        logits = self._head(BELIEF, self._checked(turn, BELIEF)).astype(np.float64)
        field = hidden_cards(turn.game)
        more = np.exp(-np.logaddexp(0, -logits)).reshape(-1, *field.shape, field.high - field.low)
        at_least = np.insert(more, 0, 1, axis=-1).cumprod(axis=-1)
        return np.asarray(-np.diff(at_least, append=0))

    def check_head(self, name: str) -> None:
        if name not in self.heads:
            raise ValueError(
                f"agent {self.name!r} has no {name} head: train one with {name}_coef above 0"
            )

    def _play(self, turn: Turn) -> Ints:
        numbers = lots(turn, self._key) if self.sampling.draws_lots else np.zeros(len(turn), int)
        temperatures = self.sampling.temperatures(true_records(turn))
        return sample(self._logits(turn), turn.action_mask, numbers, temperatures)

    @abstractmethod
    def _logits(self, turn: Turn) -> Singles:
        """Where the move is forced, any finite numbers will do."""

    def _head(self, name: str, turn: Turn) -> Singles:
        """One of its `heads`."""
        raise KeyError(name)

"""An agent that runs a trained network, without PyTorch.

Each table is computed by itself, in a fixed order. A matrix library's rounding depends on the
batch and the processor, and would now and then tip a choice.
"""

from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple, Self

import numpy as np

from cardagents.agent.base import certain
from cardagents.agent.game_agent import checked_turn
from cardagents.agent.needs import COMPILED, Needs, derived
from cardagents.agent.sampling import NEVER, Sampling
from cardagents.drivers import compiled
from cardagents.networks.base import NetworkBase
from cardagents.networks.file_format import digest_of
from cardagents.networks.heads import VALUE, hidden_cards
from cardagents.networks.rounded_agents import RoundedPolicy, RoundedValue
from cardagents.networks.rounded_network import RoundedNetwork
from cardagents.networks.weights import Layer, Weights
from cardenvs import Game, Turn
from cardenvs.compiler.jit import jitable
from cardenvs.play.turn import true_records
from cardenvs.support.arrays import Bytes, Floats, Ints, Records, Singles

_GREEDY = replace(COMPILED, microseconds=10)
_SAMPLING = replace(_GREEDY, lots="stated")


class NetworkAgent(NetworkBase):
    """A perceptron, which plays at the temperature that its weights record."""

    def __init__(
        self, name: str, weights: Weights, game: Game, seed: int, sample_after: int = NEVER
    ) -> None:
        super().__init__(name, game, seed)
        self.sampling = Sampling(float(weights.temperature), sample_after)
        self.perceptron, self._packed = weights, _Packed.of(weights.layers)
        self.heads = self._heads = {h: _Packed.of(weights.with_head(h)) for h in weights.heads}
        self._encoder = weights.encoder(game)
        self._once: dict[str, Any] = {}  # which its twins share

    @derived
    def needs(self) -> Needs:
        return _SAMPLING if self.sampling.draws_lots else _GREEDY

    def choose_on_records(self, game: Game, states: Records) -> Ints:
        return self._play(Turn(game, states, np.arange(len(states))))

    def probabilities(self, turn: Turn) -> Floats:
        if self.sampling.draws_lots:
            return super().probabilities(turn)
        return certain(turn, self.act_batch(checked_turn(turn, "probabilities")))

    def digest(self) -> dict[str, str]:
        if "digest" not in self._once:
            self._once["digest"] = digest_of(chain(*self.perceptron.layers))
        return {"weights": self._once["digest"], "play": f"{self.sampling.temperature:g}"}

    def rounded(self) -> RoundedPolicy:
        """Two copies of its layers would push each other out of the core's cache."""
        if "rounded" not in self._once:
            self._once["rounded"] = RoundedNetwork.of(self.perceptron.layers)
        return RoundedPolicy(self._once["rounded"], self._encoder, self.sampling, self._game)

    def rounded_value(self, may_see_all: bool) -> RoundedValue:
        """Its critic if that may be, and else its value head."""
        if may_see_all and self.perceptron.critic:
            return RoundedValue(self.perceptron.critic, self._encoder, is_critic=True)
        self.check_head(VALUE)
        return RoundedValue(self.perceptron.with_head(VALUE), self._encoder, is_critic=False)

    def _checked(self, turn: Turn, method: str) -> Turn:
        """With arrays that nobody has changed."""
        return Turn.from_records(super()._checked(turn, method).game, true_records(turn))

    def _logits(self, turn: Turn) -> Singles:
        if not self._encoder:
            return self._packed.outputs(turn.observation, turn.action_mask)
        encoded = self._encoder(turn.observation, turn.action_mask)
        return self._encoder.logits(self._packed.outputs(encoded.inputs, turn.action_mask), encoded)

    def _head(self, name: str, turn: Turn) -> Singles:
        head, choices = self._heads[name], np.ones((len(turn), 2), np.int8)
        if not self._encoder:
            return head.outputs(turn.observation, choices)
        encoded = self._encoder(turn.observation)
        outputs = head.outputs(encoded.inputs, choices)
        if name == VALUE:
            return outputs
        return self._encoder.unsorted(outputs, encoded, hidden_cards(self._game))


class _Packed(NamedTuple):
    parameters: Singles  # each layer as its bias, and then what each input adds to it
    sizes: Ints

    @classmethod
    def of(cls, layers: list[Layer]) -> Self:
        sizes = np.array([layers[0].weight.shape[1], *(len(bias) for _, bias in layers)])
        return cls(np.concatenate([np.vstack([b, w.T]).ravel() for w, b in layers]), sizes)

    def outputs(self, observations: Bytes, masks: Bytes) -> Singles:
        """They are 0 where the mask leaves no choice."""
        out = np.zeros((len(observations), self.sizes[-1]), np.float32)
        spare = np.empty((2, self.sizes.max()), np.float32)
        compiled(_run_network, vectorise=True)(observations, masks, *self, spare, out)
        return out


@jitable
def _add_scaled(total: Singles, weights: Singles, factor: np.float32) -> None:
    for output in range(len(total)):
        total[output] += factor * weights[output]


@jitable
def _forward(observation: Bytes, parameters: Singles, sizes: Ints, spare: Singles) -> None:
    """The layers take turns in the two rows of `spare`."""
    values, start = spare[0], 0
    for number in range(sizes[0]):
        values[number] = observation[number]
    for layer in range(1, len(sizes)):
        width = sizes[layer]
        total = spare[layer & 1, :width]
        for output in range(width):
            total[output] = parameters[start + output]
        for number in range(sizes[layer - 1]):
            start += width
            # Most inputs are 0, and ReLU drops the negative ones.
            if values[number] > 0 or (layer == 1 and values[number] < 0):
                _add_scaled(total, parameters[start : start + width], values[number])
        values, start = total, start + width


def _run_network(
    views: Bytes, masks: Bytes, parameters: Singles, sizes: Ints, spare: Singles, out: Singles
) -> None:
    for row in range(len(out)):
        choices = 0
        for is_legal in masks[row]:
            choices += is_legal
        if choices > 1:
            _forward(views[row], parameters, sizes, spare)
            for action in range(sizes[-1]):
                out[row, action] = spare[(len(sizes) - 1) & 1, action]

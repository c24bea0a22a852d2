"""An agent that runs a trained network, without PyTorch.

Each table is computed by itself, in a fixed order. A matrix library's rounding depends on the
batch and the processor, and would now and then tip a choice.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple, Self

import numpy as np

from cardagents.agent.compiled import CompiledAgent, checked_turn, random_number
from cardagents.agent.sampling import Sampling, WithSampling, picked
from cardagents.networks.heads import WithHeads, no_such_head
from cardagents.networks.rounded_network import RoundedNetwork
from cardagents.networks.weights import Layer
from cardenvs import Game, Turn
from cardenvs.compiler.cache import specialise
from cardenvs.compiler.jit import jitable
from cardenvs.play import access
from cardenvs.support.arrays import Bytes, Floats, Ints, Records, Singles


class NetworkAgent(WithHeads, WithSampling, CompiledAgent):
    """At temperature 0 it plays its likeliest action, and at 1 it samples as in training."""

    def __init__(
        self,
        name: str,
        layers: list[Layer],
        game: Game,
        seed: int,
        temperature: float | None = None,
        heads: Mapping[str, list[Layer]] | None = None,
        sample_after: int | None = None,
        usually_after: int | None = None,
        critic: Sequence[Layer] = (),
        recorded: float = 0,
    ) -> None:
        """Each head comes with all its layers. `recorded` is the default of `temperature`."""
        self._sampling = Sampling(temperature, sample_after, usually_after, recorded)
        self._layers = layers
        super().__init__(self._sampling.in_name(name), random_number, game, seed)
        self._game, self._packed = game, _Packed.of(layers)
        self._head_layers, self._critic = heads or {}, critic
        self._rounded_once: list[RoundedNetwork] = []  # a list, which its copies share
        self._heads = {head: _Packed.of(stack) for head, stack in self._head_layers.items()}

    @property
    def _draws_lots(self) -> bool:
        return self._sampling.draws_lots

    @property
    def _fewest_for_a_thread(self) -> int:
        return 16

    def probabilities(self, turn: Turn) -> Floats:
        if not self._sampling.draws_lots:
            return super().probabilities(turn)
        turn = self._fresh(checked_turn(turn, "probabilities"))
        logits = self._packed.outputs(turn)
        return self._sampling.chances(logits, turn.action_mask, access.states_of(turn))

    def _rounded(self) -> RoundedNetwork:
        """Two copies of it would push each other out of the core's cache."""
        if not self._rounded_once:
            self._rounded_once.append(RoundedNetwork.of(self._layers))
        return self._rounded_once[0]

    def _has_head(self, name: str) -> bool:
        return name in self._heads

    def _head(self, name: str, turn: Turn) -> Singles:
        if not self._has_head(name):
            raise no_such_head(self.name, name)
        return self._heads[name].outputs(self._fresh(checked_turn(turn, name)))

    def _fresh(self, turn: Turn) -> Turn:
        """With arrays that nobody has changed."""
        self._check_game(turn.game)
        return Turn(turn.game, access.states_of(turn), np.arange(len(turn)))

    def _choose(self, game: Game, states: Records, actions: Ints) -> None:
        self._check_game(game)
        if self._sampling.draws_lots:
            super()._choose(game, states, actions)
        turn = Turn(game, states, np.arange(len(states)))
        network, temperatures = self._packed.with_spare(), self._sampling.temperatures(states)
        _driver()(turn.observation, turn.action_mask, *network, temperatures, actions)

    def _check_game(self, game: Game) -> None:
        if game != self._game:
            raise ValueError(f"agent {self.name!r} was made for {self._game!r}, not for {game!r}")


class _Packed(NamedTuple):
    parameters: Singles  # each layer as its bias, and then what each input adds to it
    sizes: Ints

    @classmethod
    def of(cls, layers: list[Layer]) -> Self:
        sizes = np.array([layers[0].weight.shape[1], *(len(bias) for _, bias in layers)])
        return cls(np.concatenate([np.vstack([b, w.T]).ravel() for w, b in layers]), sizes)

    def with_spare(self) -> tuple[Singles, Ints, Singles]:
        return self.parameters, self.sizes, np.empty((2, self.sizes.max()), np.float32)

    def outputs(self, turn: Turn) -> Singles:
        out = np.empty((len(turn), self.sizes[-1]), np.float32)
        _logits_driver()(turn.observation, *self.with_spare(), out)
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


@cache
def _driver() -> Any:
    def choose(
        observations: Bytes,
        masks: Bytes,
        parameters: Singles,
        sizes: Ints,
        spare: Singles,
        temperatures: Floats,
        actions: Ints,
    ) -> None:
        """`actions` comes in with a random number for each table."""
        logits = spare[(len(sizes) - 1) & 1]
        for row in range(len(actions)):
            choices = 0
            for is_legal in masks[row]:
                choices += is_legal
            if choices > 1:
                _forward(observations[row], parameters, sizes, spare)
            actions[row] = picked(logits, masks[row], temperatures[row], actions[row])

    return specialise(choose, "networks", vectorise=True)


@cache
def _logits_driver() -> Any:
    def write_logits(
        observations: Bytes, parameters: Singles, sizes: Ints, spare: Singles, out: Singles
    ) -> None:
        for row in range(len(out)):
            _forward(observations[row], parameters, sizes, spare)
            for action in range(sizes[-1]):
                out[row, action] = spare[(len(sizes) - 1) & 1, action]

    return specialise(write_logits, "networks", vectorise=True)

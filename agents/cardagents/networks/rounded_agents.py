"""A network's policy and value, in the rounded form that a search can afford."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol, runtime_checkable

import numpy as np

from cardagents.agent.needs import COMPILED
from cardagents.agent.sampling import Sampling
from cardagents.networks.base import NetworkBase
from cardagents.networks.encoder import Encoder
from cardagents.networks.rounded_network import RoundedNetwork
from cardagents.networks.weights import Layer
from cardenvs import Game, Turn
from cardenvs.support.arrays import Floats, Singles


class RoundedPolicy(NetworkBase):
    """A search's compiled trials run its `rounded_network` themselves."""

    needs = replace(COMPILED, lots="stated")

    def __init__(
        self, network: RoundedNetwork, encoder: Encoder | None, sampling: Sampling, game: Game
    ) -> None:
        super().__init__("a rounded network", game, 0)
        self.rounded_network, self.encoder, self.sampling = network, encoder, sampling

    def _logits(self, turn: Turn) -> Singles:
        if not self.encoder:
            return self.rounded_network.outputs(turn.observation, turn.game.num_actions)
        encoded = self.encoder(turn.observation, turn.action_mask)
        outputs = self.rounded_network.outputs(encoded.inputs, self.encoder.outputs)
        return self.encoder.logits(outputs, encoded)


class RoundedValue:
    """A critic sees all cards, which in a drawn world is no cheating."""

    def __init__(self, layers: Sequence[Layer], encoder: Encoder | None, is_critic: bool) -> None:
        self._network, self._is_critic = RoundedNetwork.of(layers), is_critic
        self._encoder = encoder

    def value(self, turn: Turn) -> Floats:
        inputs = turn.state if self._is_critic else turn.observation
        inputs = self._encoder(inputs).inputs if self._encoder else inputs
        return self._network.outputs(inputs, 1)[:, 0].astype(np.float64)


@runtime_checkable
class Roundable(Protocol):
    def check_game(self, game: Game) -> None: ...
    def rounded(self) -> RoundedPolicy: ...
    def rounded_value(self, may_see_all: bool) -> RoundedValue: ...

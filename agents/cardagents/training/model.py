"""What the trainer needs of an actor, and its usual one: a perceptron with ReLU."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple, TypeAlias

import numpy as np
import torch
from torch import Tensor, nn

from cardagents.networks.heads import VALUE
from cardagents.networks.modelled import LOGITS
from cardagents.networks.weights import Layer
from cardenvs.engine.layout import Layout

Outputs: TypeAlias = dict[str, Tensor]  # the logits, and each head by its name

_NEVER = -1e9  # the logit of an illegal action; with -inf, the entropy would be NaN


class Seen(NamedTuple):
    """What an actor decides from, as int8."""

    observation: Tensor
    events: Tensor
    action_mask: Tensor

    def take(self, rows: Tensor) -> "Seen":
        return Seen(*(part.index_select(0, rows) for part in self))


class Actor(nn.Module):
    events = 0  # how many of the latest ones it reads

    def outputs(self, seen: Seen, with_heads: bool = True) -> Outputs:
        raise NotImplementedError

    def hidden_matrices(self) -> list[Tensor]:
        """Those that Muon trains."""
        raise NotImplementedError

    def policy(self, seen: Seen) -> Tensor:
        """The actions' log-probabilities."""
        return legal_log_probs(self.outputs(seen, with_heads=False)[LOGITS], seen.action_mask)


class Network(Actor):
    """The critic is one too. `unit` is the reward for which the value head gives 1."""

    def __init__(
        self,
        layout: Layout,
        hidden: list[int],
        outputs: int,
        heads: Iterable[tuple[str, int]] = (),
        unit: float = 1.0,
    ) -> None:
        super().__init__()
        self.register_buffer("scale", input_scale(layout), persistent=False)
        sizes, self._unit = [layout.size, *hidden, outputs], unit
        self.layers = nn.ModuleList(nn.Linear(*pair) for pair in pairwise(sizes))
        self.heads = nn.ModuleDict({name: nn.Linear(sizes[-2], size) for name, size in heads})
        with torch.no_grad():
            for last in (self.layers[-1], *self.heads.values()):
                last.weight *= 0.1  # so that all actions start about equally likely

    def forward(self, inputs: Tensor) -> Tensor:
        return self.layers[-1](self._features(inputs))

    def log_probs(self, observations: Tensor, masks: Tensor) -> Tensor:
        return legal_log_probs(self(observations), masks)

    def outputs(self, seen: Seen, with_heads: bool = True) -> Outputs:
        features, heads = self._features(seen.observation), self.heads if with_heads else {}
        outputs = {name: head(features) * self._unit_of(name) for name, head in heads.items()}
        return {LOGITS: self.layers[-1](features)} | outputs

    def hidden_matrices(self) -> list[Tensor]:
        return [layer.weight for layer in self.layers[:-1]]

    def export(self, unit: float = 1.0) -> list[Layer]:
        """With the scale folded in, so that the layers take observations as they are."""
        return [_exported(*each) for each in self._scaled_layers(unit)]

    def export_heads(self) -> dict[str, Layer]:
        return {name: _exported(*self._scaled_head(name)) for name in self.heads}

    def adopt(self, layers: list[Layer], unit: float = 1.0) -> None:
        for each, layer in zip(self._scaled_layers(unit), layers, strict=True):
            _adopt(*each, layer)

    def adopt_heads(self, heads: dict[str, Layer]) -> None:
        for name in heads.keys() & self.heads.keys():
            _adopt(*self._scaled_head(name), heads[name])

    def _features(self, inputs: Tensor) -> Tensor:
        values = inputs.to(torch.float32, copy=True).mul_(self.scale)
        for layer in [*self.layers][:-1]:
            values = layer(values).relu_()
        return values

    def _unit_of(self, head: str) -> float:
        return self._unit if head == VALUE else 1.0

    def _scaled_layers(self, unit: float) -> list[tuple[nn.Linear, Tensor | float, float]]:
        """Each with the factors of its inputs and of its outputs."""
        last = len(self.layers) - 1
        return [
            (layer, 1.0 if number else self.scale, unit if number == last else 1.0)
            for number, layer in enumerate(self.layers)
        ]

    def _scaled_head(self, name: str) -> tuple[nn.Linear, Tensor | float, float]:
        return self.heads[name], self._scaled_layers(1)[-1][1], self._unit_of(name)


def input_scale(layout: Layout) -> Tensor:
    """Wide fields seldom come near their bounds, so dividing by those would mute them."""
    bounds = np.maximum(layout.high, -layout.low.astype(np.float32)).clip(1)
    return torch.as_tensor(bounds**-0.5)


def legal_log_probs(logits: Tensor, masks: Tensor) -> Tensor:
    return logits.masked_fill(masks == 0, _NEVER).log_softmax(1)


def _exported(layer: nn.Linear, scale: Tensor | float, unit: float) -> Layer:
    parts = layer.weight * scale * unit, layer.bias * unit
    return Layer(*(part.detach().cpu().numpy() for part in parts))


@torch.no_grad()
def _adopt(layer: nn.Linear, scale: Tensor | float, unit: float, given: Layer) -> None:
    layer.weight.copy_(torch.as_tensor(given.weight) / scale / unit)
    layer.bias.copy_(torch.as_tensor(given.bias) / unit)

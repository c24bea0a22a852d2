"""What a method needs of an actor, and the usual one: a perceptron with ReLU."""

from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import torch
from torch import Tensor, nn

from cardagents.networks.heads import VALUE
from cardagents.networks.modelled import LOGITS
from cardagents.networks.weights import Layer
from cardagents.training.distributed import Processes
from cardenvs.engine.layout import Layout

Outputs: TypeAlias = dict[str, Tensor]  # the logits, and each head by its name

_NEVER = -1e9  # the logit of an illegal action; with -inf, the entropy would be NaN


class Seen(NamedTuple):
    """What an actor decides from, as int8."""

    observation: Tensor
    events: Tensor
    action_mask: Tensor


def seen_in(decisions: Any, events: int, processes: Processes) -> Seen:
    """From a turn, or from transitions. With no `events` wanted, they need have none."""
    observation, mask = map(processes.tensor, (decisions.observation, decisions.action_mask))
    if events:
        return Seen(observation, processes.tensor(decisions.events), mask)
    return Seen(observation, observation.new_empty((len(mask), 0, 4)), mask)


class Opinion(NamedTuple):
    log_probs: Tensor
    entropy: Tensor  # of each row
    heads: Outputs


class Actor(nn.Module):
    events = 0  # how many of the latest ones it reads

    def outputs(self, seen: Seen, with_heads: bool = True) -> Outputs:
        raise NotImplementedError

    def hidden_matrices(self) -> list[Tensor]:
        """Those that Muon trains."""
        raise NotImplementedError

    @torch.no_grad()
    def policy(self, seen: Seen) -> Tensor:
        """The actions' log-probabilities in play."""
        return _legal(self.outputs(seen, with_heads=False)[LOGITS], seen.action_mask)

    def opinion(self, seen: Seen, with_heads: bool = True) -> Opinion:
        """For a gradient step, and so with dropout and the like, which are off in play."""
        outputs = self.train().outputs(seen, with_heads)
        self.eval()
        log_probs = _legal(outputs.pop(LOGITS), seen.action_mask)
        return Opinion(log_probs, -(log_probs.softmax(1) * log_probs).sum(1), outputs)

    def learnt(self, owner: str = "") -> dict[str, Tensor]:
        """Its parameters and buffers, but for constants such as a mask that holds -inf."""
        constants = {name for name, each in self.named_buffers() if each.isinf().any()}
        return {f"{owner}.{n}": each for n, each in self.state_dict().items() if n not in constants}

    def follow(self, leader: "Actor", rate: float) -> None:
        """Move so far towards a network of the same shape."""
        for own, given in zip(self.learnt().values(), leader.learnt().values(), strict=True):
            own.copy_(own.lerp(given, rate) if own.is_floating_point() else given)


class Network(Actor):
    """The critic is one too. `unit` is the reward for which it or a value head gives 1."""

    def __init__(
        self,
        layout: Layout,
        hidden: list[int],
        outputs: int | None,  # None in a critic, whose one output is a value
        unit: float,
        heads: Iterable[tuple[str, int]] = (),
    ) -> None:
        super().__init__()
        self.register_buffer("scale", input_scale(layout), persistent=False)
        sizes = [layout.size, *hidden, outputs or 1]
        self.layers = nn.ModuleList(nn.Linear(*pair) for pair in pairwise(sizes))
        self.heads = nn.ModuleDict({name: nn.Linear(sizes[-2], size) for name, size in heads})
        self._units = {dict(self.heads).get(VALUE) if outputs else self.layers[-1]: unit}
        with torch.no_grad():
            for last in (self.layers[-1], *self.heads.values()):
                last.weight *= 0.1  # so that all actions start about equally likely

    def forward(self, inputs: Tensor) -> Tensor:
        return self.layers[-1](self._features(inputs))

    def outputs(self, seen: Seen, with_heads: bool = True) -> Outputs:
        features, heads = self._features(seen.observation), self.heads if with_heads else {}
        outputs = {name: head(features) * self._units.get(head, 1) for name, head in heads.items()}
        return {LOGITS: self.layers[-1](features)} | outputs

    def hidden_matrices(self) -> list[Tensor]:
        return [layer.weight for layer in self.layers[:-1]]

    def export(self) -> list[Layer]:
        return [*map(self.exported, self.layers)]

    def exported(self, layer: nn.Linear) -> Layer:
        """With the factors folded in, so that it takes and gives the game's own numbers."""
        scale, unit = self._factors(layer)
        parts = layer.weight * scale * unit, layer.bias * unit
        return Layer(*(part.detach().cpu().numpy() for part in parts))

    @torch.no_grad()
    def adopt(self, layers: list[Layer], heads: Mapping[str, Layer]) -> None:
        """Exported layers, and those of the heads that it has too."""
        shared = [(own, heads[name]) for name, own in self.heads.items() if name in heads]
        for own, given in [*zip(self.layers, layers, strict=True), *shared]:
            scale, unit = self._factors(own)
            own.weight.copy_(torch.as_tensor(given.weight) / scale / unit)
            own.bias.copy_(torch.as_tensor(given.bias) / unit)

    def _features(self, inputs: Tensor) -> Tensor:
        values = inputs.to(torch.float32, copy=True).mul_(self.scale)
        for layer in [*self.layers][:-1]:
            values = layer(values).relu_()
        return values

    def _factors(self, layer: nn.Linear) -> tuple[Tensor | float, float]:
        """Of its inputs and of its outputs."""
        is_first = layer is self.layers[0] or len(self.layers) == 1
        return self.scale if is_first else 1.0, self._units.get(layer, 1.0)


def input_scale(layout: Layout) -> Tensor:
    """Wide fields seldom come near their bounds, so dividing by those would mute them."""
    bounds = np.maximum(layout.high, -layout.low.astype(np.float32)).clip(1)
    return torch.as_tensor(bounds**-0.5)


def _legal(logits: Tensor, masks: Tensor) -> Tensor:
    return logits.masked_fill(masks == 0, _NEVER).log_softmax(1)

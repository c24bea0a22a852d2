"""The usual actor and the critic: a perceptron with ReLU, on a game's features or without."""

from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import NamedTuple
from zlib import crc32

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import linear

from cardagents.networks.encoder import Encoder
from cardagents.networks.heads import VALUE
from cardagents.networks.modelled import LOGITS
from cardagents.networks.weights import Layer
from cardagents.training import encoding
from cardagents.training.model import NEVER, Actor, Outputs, Seen, input_scale
from cardagents.training.repeats import without_repeats
from cardenvs import Game

_ROWS_AT_A_TIME = 64


class Form(NamedTuple):
    """What an actor and its critic have in common."""

    game: Game
    encoder: Encoder | None
    unit: float  # the reward for which the critic or a value head gives 1
    is_in_bfloat16: bool = False
    batch_device: str = "cpu"


class Network(Actor):
    def __init__(
        self, form: Form, hidden: list[int], heads: Iterable[tuple[str, int]] | None
    ) -> None:
        """With `None` for the heads it is a critic, whose one output is a value."""
        super().__init__()
        game, self.encoder, unit, self.is_in_bfloat16, self._batch_device = form
        self.register_buffer("scale", _scale(form, heads is None), persistent=False)
        outputs = self.encoder.outputs if self.encoder else game.num_actions
        sizes = [len(self.scale), *hidden, 1 if heads is None else outputs]
        self.layers = nn.ModuleList(nn.Linear(*pair) for pair in pairwise(sizes))
        self.heads = nn.ModuleDict({name: nn.Linear(sizes[-2], size) for name, size in heads or ()})
        self._units = {self.layers[-1] if heads is None else dict(self.heads).get(VALUE): unit}
        with torch.no_grad():
            for last in (self.layers[-1], *self.heads.values()):
                last.weight *= 0.1  # so that all actions start about equally likely
        if self.encoder and heads is None:  # for a checkpoint
            self.register_buffer("features", torch.tensor(mark_of(self.encoder)))

    def read(self, seen: Seen, state: Tensor) -> tuple[Seen, Tensor]:
        """For the actor and for the critic, which are encoded in one go."""
        if not self.encoder:
            return seen, state
        encoded = encoding.encoded(self.encoder, state, seen.action_mask, self._batch_device)
        return seen._replace(encoded=encoded), encoded.inputs

    def with_features(self, seen: Seen) -> Seen:
        """So that several actors need them made only once."""
        return seen if seen.encoded else self.read(seen, seen.observation)[0]

    def forward(self, inputs: Tensor) -> Tensor:
        return self._applied(self.layers[-1], self._last_hidden(inputs))[: len(inputs)].float()

    def outputs(self, seen: Seen, heads_for: int | None = None) -> Outputs:
        masks, encoded = seen.action_mask, self.with_features(seen).encoded
        hidden = self._last_hidden(encoded.inputs if encoded else seen.observation)
        logits = self._applied(self.layers[-1], hidden)
        if encoded:
            terms = logits.flatten().index_select(0, encoded.columns.flatten())
            sums = terms.view(encoded.columns.shape).float().sum(1)
            logits = sums.new_full((masks.numel() + 1,), NEVER)
            logits = logits.scatter_(0, encoded.places.long(), sums)[:-1]
        outputs = {LOGITS: logits.view(masks.shape) if encoded else logits[: len(masks)].float()}
        rows = len(masks) if heads_for is None else heads_for
        for name, head in self.heads.items() if rows or not len(masks) else ():
            values = self._applied(head, hidden[: self._padded(rows)])[:rows]
            outputs[name] = values.float() * self._units.get(head, 1)
        return outputs

    def scores(self, seen: Seen) -> Tensor:
        if found := without_repeats(seen):
            distinct, places = found
            return super().scores(distinct).index_select(0, places)
        return super().scores(seen)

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

    def _legal(self, logits: Tensor, masks: Tensor) -> Tensor:
        return logits if self.encoder else super()._legal(logits, masks)

    def _last_hidden(self, inputs: Tensor) -> Tensor:
        """It may have more rows. An actor takes only the first of a critic's inputs."""
        kind, rows = torch.bfloat16 if self.is_in_bfloat16 else torch.float32, len(inputs)
        values = inputs.new_empty((self._padded(rows), len(self.scale)), dtype=kind)
        values[:rows], values[rows:] = inputs[:, : len(self.scale)], 0
        for layer in [*self.layers][:-1]:
            values = self._applied(layer, values).relu_()
        return values

    def _padded(self, rows: int) -> int:
        """In bfloat16, PyTorch compiles a matrix product anew for each number of rows."""
        return rows + -rows % _ROWS_AT_A_TIME * self.is_in_bfloat16

    def _applied(self, layer: nn.Linear, values: Tensor) -> Tensor:
        """The weights are scaled in place of the inputs, which are more."""
        weight = layer.weight * self.scale if self._is_first(layer) else layer.weight
        return linear(values, weight.to(values.dtype), layer.bias.to(values.dtype))

    def _is_first(self, layer: nn.Linear) -> bool:
        return layer is self.layers[0] or len(self.layers) == 1

    def _factors(self, layer: nn.Linear) -> tuple[Tensor | float, float]:
        """Of its inputs and of its outputs."""
        return self.scale if self._is_first(layer) else 1.0, self._units.get(layer, 1.0)


def mark_of(encoder: Encoder) -> int:
    return crc32(encoder.features.name.encode())


def _scale(form: Form, is_critic: bool) -> Tensor:
    if not (encoder := form.encoder):
        layout = form.game.state_layout if is_critic else form.game.layout
        return input_scale(layout.low, layout.high)
    inputs = encoder.inputs if is_critic else encoder.inputs[: encoder.actor_inputs]
    fields = [encoder.fields.get(each.name) if each.threshold is None else None for each in inputs]
    return input_scale(*np.array([(f.low, f.high) if f else (0, 1) for f in fields], np.int8).T)

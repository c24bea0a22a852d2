"""The actor's and the critic's network: a perceptron with ReLU."""

from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn

from cardagents.policies.weights import Layer
from cardenvs.engine.layout import Layout

_NEVER = -1e9  # the logit of an illegal action; with -inf, the entropy would be NaN


class Network(nn.Module):
    def __init__(self, layout: Layout, hidden: list[int], outputs: int) -> None:
        super().__init__()
        # Wide fields seldom come near their bounds, so dividing by those would mute them.
        bounds = np.maximum(layout.high, -layout.low.astype(np.float32)).clip(1)
        self.register_buffer("scale", torch.as_tensor(bounds**-0.5), persistent=False)
        sizes = [layout.size, *hidden, outputs]
        self.layers = nn.ModuleList(nn.Linear(*pair) for pair in pairwise(sizes))
        with torch.no_grad():
            self.layers[-1].weight *= 0.1  # so that all actions start about equally likely

    def forward(self, inputs: Tensor) -> Tensor:
        values = self.layers[0](inputs.float().mul_(self.scale))
        for layer in self.layers[1:]:
            values = layer(values.relu_())
        return values

    def log_probs(self, observations: Tensor, masks: Tensor) -> Tensor:
        return self(observations).masked_fill(masks == 0, _NEVER).log_softmax(1)

    def export(self) -> list[Layer]:
        """With the scale folded in, so that the layers take observations as they are."""
        return [
            Layer(*(part.detach().cpu().numpy() for part in (layer.weight * scale, layer.bias)))
            for layer, scale in self._scaled_layers()
        ]

    @torch.no_grad()
    def adopt(self, layers: list[Layer]) -> None:
        for (layer, scale), (weight, bias) in zip(self._scaled_layers(), layers, strict=True):
            layer.weight.copy_(torch.as_tensor(weight) / scale)
            layer.bias.copy_(torch.as_tensor(bias))

    def _scaled_layers(self) -> list[tuple[nn.Linear, Tensor | float]]:
        return [(layer, 1.0 if n else self.scale) for n, layer in enumerate(self.layers)]

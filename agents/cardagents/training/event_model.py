"""The built-in model that has a memory."""

from __future__ import annotations

import torch
from torch import Tensor, nn

from cardagents.networks.heads import HEADS, head_size
from cardagents.networks.modelled import LOGITS
from cardagents.training.model import Outputs, input_scale
from cardenvs import Game

_VALUES = 128  # that an event can have
_QUERIES, _EVENT_WIDTH = 4, 32


class EventModel(nn.Module):
    """A perceptron over the observation, whose first layer also attends to the latest events.

    `train(..., model="events")` builds one to the recipe. Each event is embedded with its seats
    and its age, and four queries that come from the observation pick among them.

    Args:
        game: The game.
        width: The units in each hidden layer.
        depth: The number of hidden layers, besides the one that makes the queries.
        events: How many of the latest events it reads.
        heads: Which of `"value"` and `"belief"` it predicts too.

    Raises:
        ValueError: If a head is unknown.
    """

    def __init__(
        self,
        game: Game,
        width: int = 192,
        depth: int = 3,
        events: int = 64,
        heads: tuple[str, ...] = (),
    ) -> None:
        super().__init__()
        if odd := set(heads) - set(HEADS):
            raise ValueError(f"heads accepts {' and '.join(HEADS)}, not {min(odd)!r}")
        self.events, self._seats = events, game.num_players + 1
        self.register_buffer(
            "scale", input_scale(game.layout.low, game.layout.high), persistent=False
        )
        self.what = nn.Embedding(len(game.event_kinds) * _VALUES, _EVENT_WIDTH)
        self.who = nn.Embedding(self._seats**2, _EVENT_WIDTH)
        self.age = nn.Parameter(torch.randn(events, _EVENT_WIDTH))
        self.first = nn.Linear(game.observation_size, width)
        self.queries = nn.Linear(width, _QUERIES * _EVENT_WIDTH)
        self.recalled = nn.Linear(_QUERIES * _EVENT_WIDTH, width, bias=False)
        self.layers = nn.ModuleList(nn.Linear(width, width) for _ in range(depth - 1))
        sizes = {LOGITS: game.num_actions} | {name: head_size(name, game) for name in heads}
        self.last = nn.ModuleDict({name: nn.Linear(width, size) for name, size in sizes.items()})
        with torch.no_grad():
            for layer in (self.recalled, *self.last.values()):
                layer.weight *= 0.1

    def forward(self, observation: Tensor, events: Tensor, action_mask: Tensor) -> Outputs:
        """Give the logits and the heads, from `observation` and `events`.

        The `action_mask` is left to the caller.
        """
        kind, seat, value, to_act = events.unbind(2)
        embedded = self.what(kind * _VALUES + value) + self.who(seat * self._seats + to_act)
        tokens = (embedded + self.age).relu()
        features = self.first(observation * self.scale)
        queries = self.queries(features.relu()).unflatten(1, (_QUERIES, _EVENT_WIDTH))
        scores = queries @ tokens.transpose(1, 2) / _EVENT_WIDTH**0.5
        attention = scores.masked_fill(kind[:, None] == 0, -1e4).softmax(2)
        features = (features + self.recalled((attention @ tokens).flatten(1))).relu()
        for layer in self.layers:
            features = layer(features).relu()
        return {name: layer(features) for name, layer in self.last.items()}

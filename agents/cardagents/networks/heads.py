"""What a network may predict besides its move: the seat's return, and the hidden cards."""

import math
from collections.abc import Collection
from typing import Protocol, runtime_checkable

from cardenvs import Game
from cardenvs.engine.layout import Field

VALUE, BELIEF = HEADS = "value", "belief"


def hidden_cards(game: Game) -> Field:
    """The field of the state that a belief is about: `hands`, or else its first hidden one."""
    if "hands" in game.state_layout and "hands" not in game.layout:
        return game.state_layout.fields["hands"]
    hidden = [field for name, field in game.state_layout.fields.items() if name not in game.layout]
    if not hidden:
        raise ValueError(f"the state of {game.id} shows no hidden cards, so there is no belief")
    return hidden[0]


def has_hidden_cards(game: Game) -> bool:
    return game.state_size > game.observation_size


def head_size(name: str, game: Game) -> int:
    """A belief has a logit for each entry and count: that it has more, if it has so many."""
    if name == VALUE:
        return 1
    field = hidden_cards(game)
    return math.prod(field.shape) * (field.high - field.low)


@runtime_checkable
class HasHeads(Protocol):
    """An agent that runs a network. Its `value` and `belief` work only with those heads."""

    heads: Collection[str]

    def check_head(self, name: str) -> None: ...

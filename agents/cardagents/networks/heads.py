"""What a network may predict besides its move: the seat's return, and the hidden cards."""

import math
from abc import ABC, abstractmethod

import numpy as np

from cardenvs import Game, Turn
from cardenvs.engine.layout import Field
from cardenvs.support.arrays import Floats, Singles

VALUE, BELIEF = HEADS = "value", "belief"


def hidden_cards(game: Game) -> Field:
    """The field of the state that a belief is about: `hands`, or else its first hidden one."""
    hidden = {n: field for n, field in game.state_layout.fields.items() if n not in game.layout}
    if not hidden:
        raise ValueError(f"the state of {game.id} shows no hidden cards, so there is no belief")
    return hidden.get("hands", next(iter(hidden.values())))


def head_size(name: str, game: Game) -> int:
    """A belief has a logit for each entry and count: that it has more, if it has so many."""
    if name == VALUE:
        return 1
    field = hidden_cards(game)
    return math.prod(field.shape) * (field.high - field.low)


class WithHeads(ABC):
    """For an agent that runs a network."""

    def value(self, turn: Turn) -> Floats:
        """For each table, the reward that the seat to act expects until the episode ends."""
        return self._head(VALUE, turn).astype(np.float64).reshape(len(turn))

    def belief(self, turn: Turn) -> Floats:
        """For each table and entry of the hidden cards' field, the chance of each count."""
        logits, field = self._head(BELIEF, turn).astype(np.float64), hidden_cards(turn.game)
        more = np.exp(-np.logaddexp(0, -logits)).reshape(-1, *field.shape, field.high - field.low)
        at_least = np.insert(more, 0, 1, axis=-1).cumprod(axis=-1)
        return np.asarray(-np.diff(at_least, append=0))

    def _has_head(self, name: str) -> bool:
        return False

    @abstractmethod
    def _head(self, name: str, turn: Turn) -> Singles: ...


def no_such_head(agent: str, name: str) -> ValueError:
    return ValueError(f"agent {agent!r} has no {name} head: train one with {name}_coef above 0")

"""Weights for other options of their game, by the names of their inputs and outputs."""

from collections.abc import Hashable, Sequence
from itertools import product
from typing import Any, TypeAlias

import numpy as np

from cardagents.networks.encoder import Encoder
from cardagents.networks.heads import BELIEF, hidden_cards
from cardagents.networks.weights import Layer, Weights
from cardenvs import Game
from cardenvs.engine.layout import Field

Names: TypeAlias = Sequence[Hashable]


def carried(weights: Weights, then: Game, now: Game) -> Weights:
    """What is new has weights of 0, and so changes nothing until it is trained."""
    if then == now:
        return weights
    games = [(game, weights.encoder(game)) for game in (then, now)]
    seen, state = ([_inputs(*each, is_critic) for each in games] for is_critic in (False, True))
    *hidden, last = _with_inputs(weights.layers, *seen)
    heads = dict(weights.heads)
    if BELIEF in heads:
        heads[BELIEF] = _with_outputs(heads[BELIEF], _beliefs(then), _beliefs(now))
    if not (hidden or weights.predictor):
        heads = {name: _with_inputs([head], *seen)[0] for name, head in heads.items()}
    return weights._replace(
        layers=[*hidden, _with_outputs(last, *(_outputs(*each) for each in games))],
        heads=heads,
        critic=_with_inputs(weights.critic, *state),
        predictor=_with_inputs(weights.predictor, *seen),
    )


def _with_inputs(layers: Sequence[Layer], then: Names, now: Names) -> list[Layer]:
    first = [Layer(_renamed(weight.T, then, now).T, bias) for weight, bias in layers[:1]]
    return [*first, *layers[1:]]


def _with_outputs(layer: Layer, then: Names, now: Names) -> Layer:
    return Layer(*(_renamed(part, then, now) for part in layer))


def _renamed(rows: Any, then: Names, now: Names) -> Any:
    places = {name: place for place, name in enumerate(then)}
    return np.insert(rows, len(rows), 0, axis=0)[[places.get(name, -1) for name in now]]


def _inputs(game: Game, encoder: Encoder | None, is_critic: bool) -> Names:
    if not encoder:
        fields = (game.state_layout if is_critic else game.layout).fields
        return [(name, entry) for name, field in fields.items() for entry in _entries(game, field)]
    entries = {name: _entries(game, field) for name, field in encoder.fields.items()}
    inputs = encoder.inputs if is_critic else encoder.inputs[: encoder.actor_inputs]
    return [name and (name, entries[name][entry], above) for name, entry, above in inputs]


def _outputs(game: Game, encoder: Encoder | None) -> Names:
    """Those for the traits are the same under all options."""
    return [*game.action_names, *range(encoder.outputs - game.num_actions if encoder else 0)]


def _beliefs(game: Game) -> Names:
    field = hidden_cards(game)
    return [*product(_entries(game, field), range(field.low, field.high))]


def _entries(game: Game, field: Field) -> Names:
    return [*product(*map(_along, [game] * len(field.shape), field.axes, field.shape))]


def _along(game: Game, axis: int | str, size: int) -> Names:
    """Cards and ranks go by their names, as another deck moves them. All else goes by its place."""
    if any(word in str(axis) for word in ("cards", "ranks")):
        cards = game.card_names
        if size >= len(cards):
            return [*cards, *range(size - len(cards))]
        if size == len(ranks := dict.fromkeys(name[:-1] for name in cards)):
            return [*ranks]
    return range(size)

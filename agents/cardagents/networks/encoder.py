"""From an observation to a network's inputs, and from its outputs to logits, by `Features`."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from cardagents.agent.features import PLAIN, Features
from cardagents.agent.kit import kit_of
from cardagents.drivers import call
from cardagents.networks.inputs import (
    MOST_GROUPS,
    Sorting,
    Wiring,
    inputs_of,
    sorting_of,
    wiring_of,
)
from cardenvs import Game
from cardenvs.compiler.cache import entry_point, specialise
from cardenvs.compiler.jit import jitable, seldom
from cardenvs.compiler.simd import clear
from cardenvs.compiler.views import rest_of, row_at, rules_at, scratch
from cardenvs.engine.layout import Field
from cardenvs.engine.spec import GameSpec
from cardenvs.support.arrays import Bytes, Ints, Records, Singles, Words

Tables: TypeAlias = tuple[Sorting, Wiring]
# (row, entry, rules, tables, views, masks, out) -> the entry after the row's legal actions
Encode: TypeAlias = Callable[[int, int, Any, Tables, Bytes, Bytes, "Encoded"], int]

_keys = scratch(np.int64, MOST_GROUPS)


class Encoded(NamedTuple):
    """Some decisions, as arrays or tensors. The last two have an entry for each legal action."""

    inputs: Any
    orders: Any  # in which each decision's groups were sorted
    places: Any  # in the flattened logits
    columns: Any  # the flattened outputs that add up to its logit


class Encoder:
    def __init__(self, game: Game, features: Features) -> None:
        self.game, self.features, self.encode = game, features, encoding(features)
        self.inputs, self.actor_inputs, self.fields = inputs_of(game, features)
        wiring = wiring_of(game, features, self.inputs, self.actor_inputs)
        symmetries = features.symmetries(game) if features.symmetries else []
        self.tables: Tables = sorting_of(game, symmetries), wiring
        self.outputs, self.terms = int(wiring.sizes[-1]), 1 + len(features.crosses)
        self._entry_point: Any = None

    def __reduce__(self) -> tuple[Any, ...]:
        return encoder_of, (self.game,)

    def __call__(self, views: Bytes, masks: Bytes | None = None) -> Encoded:
        """Observations give an actor's inputs, and states a critic's. Logits need the masks."""
        masks = np.empty((len(views), 0), np.int8) if masks is None else masks
        views, masks = (np.require(each, np.int8, ("C", "W")) for each in (views, masks))
        out = self.blank(len(views), views.shape[1], int(np.count_nonzero(masks)))
        arguments = self.game.kernel.rules, self.tables, views, masks, out
        if not self._entry_point:
            self._entry_point = entry_point(_driver(self.game.spec, self.encode), *arguments)
        self._entry_point(*arguments)
        return out

    def blank(self, rows: int, view: int, entries: int, empty: Any = np.empty) -> Encoded:
        size = len(self.inputs) if view > self.game.observation_size else self.actor_inputs
        shapes = (rows,), (entries,), (entries, self.terms)
        return Encoded(empty((rows, size), np.int8), *(empty(shape, np.int32) for shape in shapes))

    def logits(self, outputs: Singles, encoded: Encoded) -> Singles:
        """An illegal action has 0."""
        logits = np.zeros((len(outputs), self.game.num_actions), np.float32)
        call(_add_up, None, outputs.reshape(-1), encoded, logits.reshape(-1))
        return logits

    def unsorted(self, outputs: Singles, encoded: Encoded, field: Field) -> Singles:
        """Outputs for each entry of a sorted field, in the order that the game has."""
        places = self.tables[0].sources[encoded.orders, field.slice].argsort(axis=1)
        by_entry = outputs.reshape(*places.shape, outputs.shape[1] // places.shape[1])
        return np.take_along_axis(by_entry, places[..., None], 1).reshape(outputs.shape)

    def in_inputs(self, field: Field) -> Field:
        """A hidden field, with its place among a critic's inputs."""
        gap = self.actor_inputs - self.game.observation_size
        return replace(field, slice=slice(field.slice.start + gap, field.slice.stop + gap))


def encoder_of(game: Game) -> Encoder:
    """By the features of its kit. Without any, the inputs are the observation."""
    return _encoder(game, kit_of(game).features or PLAIN)


_encoder = lru_cache(32)(Encoder)


@cache
def encoding(features: Features) -> Encode:
    survey, traits_of = features.survey, features.traits

    def encode(
        row: int, entry: int, rules: Any, tables: Tables, views: Bytes, masks: Bytes, out: Encoded
    ) -> int:
        (sorting, wiring), inputs, mask = tables, row_at(out.inputs, row), row_at(masks, row)
        order = row_at(out.orders, 0)[row] = _order(row_at(views, row), sorting)
        _write_sorted(inputs, row_at(views, row), row_at(sorting.sources, order), rules, wiring)
        surveyed = survey(inputs, rules, rest_of(inputs, rules.observation_size))
        _write_thresholds(inputs, views.shape[1] - rules.observation_size, wiring)
        first = row * row_at(wiring.sizes, 0)[3]
        for action in range(len(mask)):
            if mask[action]:
                own, columns = row_at(sorting.actions, order)[action], row_at(out.columns, entry)
                row_at(out.places, 0)[entry], columns[0] = row * len(mask) + action, first + own
                traits = traits_of(surveyed, inputs, rules, own)
                for cross in range(len(wiring.strides)):
                    output = len(mask) if traits[0] < 0 else _output(traits, cross, wiring)
                    columns[1 + cross] = first + output
                entry += 1
        return entry

    return seldom(encode)


@jitable
def _order(view: Bytes, sorting: Sorting) -> int:
    for symmetry in range(len(sorting.sizes)):
        sizes, conditions = row_at(sorting.sizes, symmetry), row_at(sorting.conditions, symmetry)
        applies = True
        for at in range(0, 2 * sizes[0], 2):
            applies &= view[conditions[at]] == conditions[at + 1]
        if applies:
            entries, weights = row_at(sorting.entries, symmetry), row_at(sorting.weights, symmetry)
            places = _places(view, entries, weights, sizes[1], sizes[2])
            return int(row_at(sorting.orders, symmetry)[places])
    return 0


@jitable
def _places(view: Bytes, entries: Words, weights: Ints, groups: int, size: int) -> int:
    """Of the groups, from the greatest key down, as the digits of a number."""
    keys, places = _keys(), 0
    for group in range(groups):
        key = 0
        for at in range(size):
            key += weights[at] * view[entries[group * size + at]]
        keys[group] = key
    for group in range(groups):
        places *= groups
        for other in range(groups):
            places += keys[other] + (other < group) > keys[group]
    return places


@jitable
def _write_sorted(inputs: Bytes, view: Bytes, sources: Words, rules: Any, wiring: Wiring) -> None:
    seen, gap = rules.observation_size, row_at(wiring.sizes, 0)[0] - rules.observation_size
    clear(inputs, len(inputs))
    for at in range(seen):
        inputs[at] = view[sources[at]]
    for at in range(seen, len(view)):
        inputs[gap + at] = view[sources[at]]


@jitable
def _write_thresholds(inputs: Bytes, hidden: int, wiring: Wiring) -> None:
    sizes, tested = row_at(wiring.sizes, 0), row_at(wiring.tested, 0)
    thresholds, seen, start = row_at(wiring.thresholds, 0), sizes[1], sizes[2]
    for at in range(seen):
        inputs[start + at] = inputs[tested[at]] > thresholds[at]
    start = sizes[0] + hidden - seen
    for at in range(seen, len(tested) if hidden else 0):
        inputs[start + at] = inputs[tested[at]] > thresholds[at]


@jitable
def _output(traits: Any, cross: int, wiring: Wiring) -> int:
    strides, highest = row_at(wiring.strides, cross), row_at(wiring.highest, 0)
    output = strides[len(traits)]
    for trait in range(len(traits)):
        output += strides[trait] * max(min(traits[trait], highest[trait]), 0)
    return int(output)


@jitable
def write_logits(outputs: Singles, encoded: Encoded, entries: int, logits: Singles) -> None:
    """Of the first so many legal actions. Both rows are flat."""
    for entry in range(entries):
        columns, total = row_at(encoded.columns, entry), np.float32(0)
        for term in range(len(columns)):
            total += np.float32(outputs[columns[term]])
        logits[row_at(encoded.places, 0)[entry]] = total


def _add_up(outputs: Singles, encoded: Encoded, logits: Singles) -> None:
    write_logits(row_at(outputs, 0), encoded, len(encoded.places), row_at(logits, 0))


@cache
def _driver(spec: GameSpec[Any], encode: Encode) -> Any:
    def encode_rows(
        options: Records, tables: Tables, views: Bytes, masks: Bytes, out: Encoded
    ) -> None:
        rules, entry = rules_at(options, 0), 0
        for row in range(len(views)):
            entry = encode(row, entry, rules, tables, views, masks, out)

    return specialise(encode_rows, spec.id, spec.rules_dtype, encode)

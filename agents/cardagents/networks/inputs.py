"""Where a game's `Features` put each input and output of a network, as tables of numbers.

The inputs are the observation, the summary and their thresholds. For a critic, the hidden fields
and theirs follow. Stored weights rely on this order, and on how groups are sorted.
"""

import math
from collections.abc import Iterable, Sequence
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np

from cardagents.agent.features import Features, Symmetry
from cardenvs import Game
from cardenvs.engine.chance import derive
from cardenvs.engine.layout import Field, Layout
from cardenvs.support.arrays import Bytes, Ints, Words

MOST_GROUPS = 5
_ALIGNMENT = 8  # matrices multiply faster if their rows are a multiple of so many entries
_COUNTED_FIELDS, _SPELT_ENTRIES = 3, 20


class Input(NamedTuple):
    """An entry of a field, or whether it is above a threshold."""

    name: str
    entry: int
    threshold: int | None = None


class Sorting(NamedTuple):
    """An *order* is one way to sort the groups of one symmetry. Order 0 moves nothing."""

    conditions: Words  # by symmetry: pairs of an entry and its value
    sizes: Words  # by symmetry: its conditions, its groups and a group's visible entries
    entries: Words  # by symmetry: those entries, group after group
    weights: Ints  # by symmetry: what each adds to its group's key
    orders: Words  # by symmetry, and by the groups' places as the digits of a number
    sources: Words  # by order: the entry of the state that comes to each place
    actions: Words  # by order: the place to which each action goes


class Wiring(NamedTuple):
    """From the sorted state to the inputs, and from traits to outputs."""

    sizes: Words  # the inputs of an actor, its thresholds, and where those begin; the outputs
    tested: Words  # for each threshold, the input that it is of
    thresholds: Bytes
    highest: Words  # by trait
    strides: Words  # by cross: what each trait adds to its output, and then its first output


def inputs_of(game: Game, features: Features) -> tuple[list[Input], int, dict[str, Field]]:
    """Those of a critic, how many of them an actor has, and the fields that they are of."""
    seen = dict(game.layout.fields)
    hidden = {name: f for name, f in game.state_layout.fields.items() if name not in seen}
    summary = Layout(features.summary, {}).fields if features.summary else {}
    if twice := summary.keys() & game.state_layout.keys():
        raise ValueError(f"the summary's field {min(twice)!r} is a field of the state too")
    visible = _inputs(seen | summary, features)
    return visible + _inputs(hidden, features), len(visible), seen | summary | hidden


def _inputs(fields: dict[str, Field], features: Features) -> list[Input]:
    raw = [Input(name, n) for name, f in fields.items() for n in range(math.prod(f.shape))]
    tests = [
        each._replace(threshold=threshold)
        for each in raw
        for threshold in features.thresholds.get(each.name, ())
        if threshold < fields[each.name].high
    ]
    padding = [Input("", 0)] * (-(len(raw) + len(tests)) % _ALIGNMENT)
    return raw + tests + padding


def wiring_of(game: Game, features: Features, inputs: list[Input], visible: int) -> Wiring:
    places = {each: place for place, each in enumerate(inputs)}
    tests = {place: each for place, each in enumerate(inputs) if each.threshold is not None}
    seen = [place for place in tests if place < visible]
    levels: Any = features.levels
    strides, outputs = [], game.num_actions + bool(features.crosses)  # one stands for no traits
    for cross in features.crosses:
        row, size = [0] * len(levels), 1
        for name in cross:
            row[levels._fields.index(name)], size = size, size * getattr(levels, name)
        strides.append([*row, outputs])
        outputs += size
    return Wiring(
        _words([visible, len(seen), min(seen, default=0), outputs + -outputs % _ALIGNMENT]),
        _words([places[each._replace(threshold=None)] for each in tests.values()]),
        np.array([each.threshold for each in tests.values()], np.int8),
        _words(levels) - 1,
        _words(strides).reshape(-1, len(levels) + 1),
    )


def sorting_of(game: Game, symmetries: Sequence[Symmetry]) -> Sorting:
    sources, actions = [np.arange(game.state_size)], [np.arange(game.num_actions)]
    conditions, sizes, seen, weights, orders = [], [], [], [], []
    for symmetry in symmetries:
        entries, moves = members_of(game, symmetry)
        is_seen, groups = entries[0] < game.observation_size, len(entries)
        fields = {name: game.layout[name].start for name, _ in symmetry.when}
        conditions.append([n for (f, at), v in symmetry.when.items() for n in (fields[f] + at, v)])
        sizes.append([len(symmetry.when), groups, is_seen.sum()])
        seen.append(entries[:, is_seen].ravel())
        weights.append(_weights(game, symmetry)[is_seen])
        orders.append(np.zeros(groups**groups, int))
        for places in permutations(range(groups)):
            orders[-1][np.ravel_multi_index(places, [groups] * groups)] = len(sources)
            sources.append(sources[0].copy())
            actions.append(actions[0].copy())
            sources[-1][entries[[*places]]], actions[-1][moves] = entries, moves[[*places]]
    tables: list[Any] = [conditions, sizes, seen, weights, orders, sources, actions]
    kinds = [np.int64 if table is weights else np.int32 for table in tables]
    return Sorting._make(map(_padded, tables, kinds))


def members_of(game: Game, symmetry: Symmetry) -> tuple[Ints, Ints]:
    """By group: its entries of the state, and its actions."""
    entries = [
        [n for name, indices in group.items() for n in _entries(game, name, indices)]
        for group in symmetry.entries
    ]
    if not 2 <= len(entries) == len(symmetry.actions) <= MOST_GROUPS:
        raise ValueError(f"a symmetry needs entries and actions for 2 to {MOST_GROUPS} groups")
    for groups, size in (entries, game.state_size), (symmetry.actions, game.num_actions):
        members = {n for group in groups for n in group if 0 <= n < size}
        if any(len(group) * len(groups) != len(members) for group in groups):
            raise ValueError("a symmetry's groups must be alike in size, in range, and disjoint")
    return np.array(entries), np.array([[*each] for each in symmetry.actions], np.int64)


def _entries(game: Game, name: str, indices: Sequence[int]) -> list[int]:
    field = game.state_layout.fields[name]
    every = np.arange(field.slice.start, field.slice.stop).reshape(field.shape)
    return [*every[..., [*indices]].ravel().tolist()]


def _weights(game: Game, symmetry: Symmetry) -> Ints:
    """Groups go by their totals in the first fields, then entry by entry, and then by a hash."""
    fields = [
        number
        for number, (name, indices) in enumerate(symmetry.entries[0].items())
        for _ in _entries(game, name, indices)
    ]
    totals = [1 << 57 - 5 * number if number < _COUNTED_FIELDS else 0 for number in fields]
    own = [1 << 44 - n if n < _SPELT_ENTRIES else derive(0, n) % 2**20 for n in range(len(fields))]
    return np.asarray(np.add(totals, own))


def _padded(rows: list[Any], kind: type) -> Any:
    table: Any = np.zeros((len(rows), max(map(len, rows), default=0)), kind)
    for own, given in zip(table, rows, strict=True):
        own[: len(given)] = given
    return table


def _words(values: Iterable[Any]) -> Words:
    return np.array([*values], np.int32)

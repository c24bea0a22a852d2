"""A game's tree, handed out some 30,000 histories at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardagents.drivers import call
from cardagents.evaluation.exact import layers
from cardagents.evaluation.exact.deals import Deals
from cardagents.evaluation.exact.layers import Branches, Decisions, Layer, Room
from cardenvs import Game
from cardenvs.engine.events import MAX_WINDOW, most_in_a_round
from cardenvs.episodes.journal import Journal
from cardenvs.support.arrays import Bools, Floats, Ints, Records, Words
from cardenvs.support.memory import check_fits

ENOUGH = 2**15  # histories in a layer: enough to repay the calls, and few enough for the cache

_USUAL_ROOM = ENOUGH * 3 // 2


@dataclass(frozen=True)
class Level:
    """A layer, and the way to it."""

    layer: Layer
    above: Level | None
    nodes: range  # of the layer above, whose children these are
    values: Floats  # what its finished histories add to each seat's mean return
    room: Records  # that its states lie in

    @staticmethod
    def of_copies(layers: Sequence[Layer], rows: Sequence[Words], sizes: Ints) -> Level:
        """These rows of each layer, in nodes of these sizes, with no way to them."""
        parts = [joined([layer[at] for layer in layers], rows) for at in range(6)]
        ends = np.r_[0, sizes.cumsum()].astype(np.int32)
        layer = Layer._make([*parts, np.arange(ends[-1], dtype=np.int32), ends])
        return Level(layer, None, range(0), np.zeros(layer.keys.shape[1]), layer.states)

    def __len__(self) -> int:
        return len(self.layer.states)

    @property
    def node_count(self) -> int:
        return len(self.layer.node_ends) - 1

    @property
    def depth(self) -> int:
        return 0 if self.above is None else self.above.depth + 1

    def paying(self) -> Bools:
        """Which histories are finished, and pay any seat anything."""
        pays = np.asarray(self.layer.weights[:, :-1].any(axis=1))
        pays[self.layer.order] = False
        return pays

    def paths(self, rows: Ints) -> Words:
        """For each of these rows, the moves from the start."""
        level, moves = self, []
        while level.above is not None:
            moves.append(level.layer.moves[rows])
            level, rows = level.above, level.layer.parents[rows].astype(np.int64)
        return np.ascontiguousarray(np.stack(moves[::-1], axis=1))


class Tree:
    """Threads may share it, each with levels of its own."""

    def __init__(self, game: Game) -> None:
        self.game, self._options = game, game.kernel.rules
        self._spare_states: list[Records] = []
        self._spare_rooms: list[Room] = []

    def root(self) -> Level:
        """The one history before the first deal."""
        room = self.game.kernel.blank_records(1)
        layer = self._blank_layer(room)
        layer.keys[:], layer.weights[:], layer.order[:], layer.node_ends[:] = 0, 1, 0, (0, 1)
        self.run(layers.begin, layer, self._options)
        return Level(layer, None, range(0), np.zeros(self.game.num_players), room)

    def decisions(self, level: Level) -> Decisions:
        size, nodes = len(level), level.node_count
        kinds = np.int32, np.int32, np.int8, np.bool_
        ends = np.empty(size + 1, np.int32), np.empty(nodes + 1, np.int32)
        found = Decisions._make([*(np.empty(size, kind) for kind in kinds), *ends])
        count = self.run(layers.find_decisions, level.layer, found, np.empty(4 * size, np.int32))
        cut = {name: getattr(found, name)[:count] for name in ("examples", "seats", "matters")}
        return found._replace(**cut, choice_ends=found.choice_ends[: count + 1])

    def children(
        self, level: Level, decisions: Decisions, chances: Floats, deals: Deals
    ) -> Iterator[Level]:
        """All that follows the level, in parts. `chances` has one for each choice."""
        branches, node, size = Branches(decisions, chances, *deals), 0, _USUAL_ROOM
        while node < level.node_count:
            states, values = self._states(size), np.zeros(self.game.num_players)
            layer, room = self._blank_layer(states), self._room()
            given = level.layer, self._options, branches, room._replace(links=layer.parents.copy())
            end, count, nodes = self.run(layers.expand, node, *given, ENOUGH, layer, values)
            self._spare_rooms.append(room)
            if end == node:
                size = max(2 * size, self._children_of(level, node, decisions, deals))
                continue
            ends = layer.node_ends[: nodes + 1]
            filled = [*(part[:count] for part in layer[:6]), layer.order[: ends[-1]], ends]
            yield Level(Layer._make(filled), level, range(node, end), values, states)
            node, size = end, _USUAL_ROOM

    def release(self, level: Level) -> None:
        """Its states are not needed any more. Fresh memory would cost more than the moves."""
        if len(level.room) == _USUAL_ROOM:
            self._spare_states.append(level.room)

    def run(self, driver: Callable[..., Any], *arguments: Any) -> Any:
        return call(driver, self.game.spec, *arguments)

    def _children_of(self, level: Level, node: int, decisions: Decisions, deals: Deals) -> int:
        """Without those that chance in play adds."""
        rows = level.layer.order[slice(*level.layer.node_ends[node : node + 2])]
        if decisions.of_history[rows[0]] == layers.NONE:
            return len(rows) * len(deals.decks)
        return int(np.diff(decisions.choice_ends)[decisions.of_history[rows]].sum())

    def _states(self, size: int) -> Records:
        if size == _USUAL_ROOM:
            with suppress(IndexError):
                return self._spare_states.pop()
        else:
            check_fits(f"{size:,} histories at once", size * bytes_of_a_history(self.game))
        return np.empty(size, self.game.spec.state_dtype)

    def _blank_layer(self, states: Records) -> Layer:
        size, players = len(states), self.game.num_players
        keys, weights = np.empty((size, players), np.int64), np.empty((size, players + 1))
        numbers = (np.empty(length, np.int32) for length in (*[size] * 4, size + 1))
        return Layer(states, keys, weights, *numbers)

    def _room(self) -> Room:
        game = self.game
        with suppress(IndexError):
            return self._spare_rooms.pop()
        most = most_in_a_round(game.setup, game.spec.events)
        arrays = Journal(game, 1, min(most, MAX_WINDOW), keeps_moves=False).arrays
        entries = (game.num_actions + 1) * (game.num_players + 1)
        return Room(arrays, *np.zeros((4, entries), np.int32))


def joined(arrays: Sequence[NDArray[Any]], rows: Sequence[Words]) -> NDArray[Any]:
    parts = [array.take(its, axis=0) for array, its in zip(arrays, rows, strict=True)]
    if len(parts) == 1:  # joining records is slow
        return parts[0]
    return np.concatenate(parts, dtype=arrays[0].dtype)  # which keeps a record's padding


def bytes_of_a_history(game: Game) -> int:
    return int(game.spec.state_dtype.itemsize) + 16 * game.num_players + 80

"""Bounds on what each action pays with open cards, in any game, for a given amount of work."""

from collections.abc import Iterator
from itertools import count, product
from typing import NamedTuple

from cardagents.agent.compiled import MOVES_A_CALL
from cardagents.agent.kit import kit_of
from cardagents.agent.stopping import check_not_stopped
from cardagents.searching.alpha_beta import DEEPEST, FINISHED, Pass, Room, driver
from cardagents.searching.playouts import playout_policy
from cardagents.searching.sides import Ends
from cardenvs import Game
from cardenvs.support.arrays import Records

_HORIZONS = 16, 64, 256, 1024, DEEPEST - 1
_MOST_TABLE_BITS = 21


class Bounds(NamedTuple):
    low: float
    high: float

    @property
    def is_exact(self) -> bool:
        return self.low >= self.high


class Solver:
    """For the seat to act at the first of the `records`, with at most about `most_moves` moves.

    Any of its methods raises `NoTwoSides` as soon as the position turns out to have no two sides.
    """

    def __init__(self, game: Game, records: Records, actions: list[int], most_moves: int) -> None:
        self._game, self._records, self._most_moves = game, records, most_moves
        self._ends = Ends.sampled(game, records)
        self._own_side = self._ends.own_side()
        self._search = driver(game.spec, playout_policy(game), kit_of(game).position_key)
        self._actions, self._numbers = actions, count(1)
        self._begin(0)

    def narrow(self) -> Iterator[int]:
        """Bring the `bounds` together, action by action, and yield each after its search.

        The horizon recedes, so that a quick win is found even where play can go round in circles.
        """
        for horizon in _HORIZONS:
            self._room.tally["met_horizon"] = False
            for action, is_hopeful in product(self._actions, (False, True)):
                if self.moves >= self._most_moves:
                    return
                if not self.bounds[action].is_exact:
                    self._bound(action, horizon, is_hopeful)
                    if (side := self._ends.own_side(self._has("met_roll"))) != self._own_side:
                        self._own_side = side  # as the playouts had missed a partner
                        self._begin(self.moves)
                        yield from self.narrow()
                        return
                    yield action
            if not self._has("met_horizon"):
                return

    def values(self) -> dict[int, float]:
        """Of all actions, or a `ValueError` that says why they cannot be had."""
        for _ in self.narrow():
            pass
        if all(bounds.is_exact for bounds in self.bounds.values()):
            return {action: bounds.low for action, bounds in self.bounds.items()}
        if self.moves < self._most_moves and not self._has("met_horizon"):
            raise ValueError("the values depend on a shuffle, or on several rolls in one move")
        raise ValueError(
            f"the position is too large to solve with open cards: {self.moves:,} moves were "
            "tried. Take a later position, or a smaller game"
        )

    @property
    def moves(self) -> int:
        return int(self._room.tally["moves"][0])

    def _has(self, field: str) -> bool:
        return bool(self._room.tally[field][0])

    def _begin(self, moves: int) -> None:
        table_bits = min((self._most_moves // 16).bit_length(), _MOST_TABLE_BITS)
        self._room = Room.at(self._records, table_bits)
        self._room.tally["moves"] = moves
        self.bounds = dict.fromkeys(self._actions, Bounds(*self._game.reward_range))

    def _bound(self, action: int, horizon: int, is_hopeful: bool) -> None:
        game, depth = self._game, 0
        now = Pass(next(self._numbers), horizon, is_hopeful, self._own_side, *game.reward_range)
        shared = game.kernel.rules, self._room, now, self._ends
        while depth != FINISHED and self.moves < self._most_moves:
            check_not_stopped()
            until = min(self.moves + MOVES_A_CALL, self._most_moves)
            depth, low, high = self._search(action, depth, until, *shared)
            known = self.bounds[action]
            self.bounds[action] = Bounds(max(low, known.low), min(high, known.high))

"""Worlds that the rules allow, and in which each card lies where a belief head expects it.

A head gives each entry's chances by itself. Weighting worlds by their product would be wrong, as
the rules tie the entries together. So a Metropolis walk swaps hidden cards, and each count of each
entry has a bonus that is raised while the walk shows it too seldom. That leads to the distribution
of most entropy that has the head's chances.
"""

import math
from functools import cache
from typing import Any

import numpy as np

from cardagents.networks.heads import hidden_cards
from cardenvs import Turn
from cardenvs.compiler.cache import specialise
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.simd import clear, copy_state
from cardenvs.compiler.views import row_at, rules_at, state_at
from cardenvs.engine import contract, flow
from cardenvs.engine.chance import derive, fraction
from cardenvs.engine.spec import GameSpec
from cardenvs.play.turn import true_records
from cardenvs.support.arrays import Bytes, Floats, Records

_SWAPS_A_WORLD = 24
_WORLDS_TO_WARM_UP = 96
# The bonuses move by this much for the first world, and half as much after so many.
_FIRST_RATE, _RATE_HALVES = 0.5, 48


class CardWalk:
    """For one decision. `chances` is as from `belief`, without the dimension for the tables."""

    def __init__(self, turn: Turn, chances: Floats, key: int) -> None:
        game, field = turn.game, hidden_cards(turn.game)
        self._turn, self._key, self._drawn = turn, key, 0
        self._chances = chances.reshape(-1, field.high - field.low + 1)
        self._bonuses = np.zeros_like(self._chances)
        self._spares = true_records(turn).repeat(2)
        self._view = np.zeros(game.state_size, np.int8), field.slice.start, field.low
        self.draw(_WORLDS_TO_WARM_UP)

    def draw(self, count: int) -> Records:
        game, out = self._turn.game, self._turn.game.kernel.blank_records(count)
        walk = self._spares, self._chances, self._bonuses, self._view
        _driver(game.spec)(game.kernel.rules, self._key, self._drawn, *walk, out)
        self._drawn += count
        return out


@jitable
def _bonus(world: Any, rules: Any, bonuses: Floats, view: tuple[Bytes, int, int]) -> float:
    """It leaves the world's hidden cards in `view`."""
    shown, start, low = row_at(view[0], 0), view[1], view[2]
    clear(shown, len(shown))
    contract.reveal(world, rules, world.player, shown)
    total = 0.0
    for entry in range(len(bonuses)):
        total += row_at(bonuses, entry)[shown[start + entry] - low]
    return total


@cache
def _driver(spec: GameSpec[Any]) -> Any:
    def walk(
        options: Records,
        key: int,
        drawn: int,
        spares: Records,
        chances: Floats,
        bonuses: Floats,
        view: tuple[Bytes, int, int],
        out: Records,
    ) -> None:
        rules, world, changed = rules_at(options, 0), state_at(spares, 0), state_at(spares, 1)
        if not drawn:
            flow.resample(world, rules, world.player, derive(key, -1))
        for row in range(len(out)):
            stream, bonus = derive(key, drawn + row), _bonus(world, rules, bonuses, view)
            for swap in range(_SWAPS_A_WORLD):
                copy_state(changed, world)
                if contract.swap_hidden(changed, rules, world.player, derive(stream, 2 * swap)):
                    gain = _bonus(changed, rules, bonuses, view) - bonus
                    if gain >= 0 or fraction(derive(stream, 2 * swap + 1)) < math.exp(gain):
                        copy_state(world, changed)
                        bonus += gain
            _bonus(world, rules, bonuses, view)
            rate = _FIRST_RATE / (1 + (drawn + row) / _RATE_HALVES)
            for entry in range(len(bonuses)):
                for count in range(bonuses.shape[1]):
                    is_shown = view[0][view[1] + entry] - view[2] == count
                    bonuses[entry, count] += rate * (chances[entry, count] - is_shown)
            contract.shuffle_unseen(world, rules, derive(stream, -1))
            world.key = derive(stream, -2)
            flow.prepare_turn(world, rules)
            copy_state(state_at(out, row), world)

    return specialise(walk, spec.id, *spec.sources)

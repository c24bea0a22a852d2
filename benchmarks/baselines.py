"""The simple fields that the heuristics have to beat, written against the public interface.

python -m benchmarks.baselines
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

import cardagents
import cardenvs
from cardenvs.core.struct import Bytes, Ints

Baseline: TypeAlias = Callable[[Bytes, Bytes], Ints]


def preferring(game: cardenvs.Game, order: Callable[[str], tuple[int, ...]]) -> Baseline:
    """The agent that takes the legal action whose name comes first in this order."""
    ranked = np.array(sorted(range(game.num_actions), key=lambda a: order(game.action_names[a])))

    def simple(observations: Bytes, action_masks: Bytes) -> Ints:
        actions: Ints = ranked[action_masks[:, ranked].argmax(axis=1)]
        return actions

    return simple


def president(game: cardenvs.Game) -> Baseline:
    """Always plays its lowest legal rank, and leads all the cards that it has of it."""

    def order(name: str) -> tuple[int, ...]:
        rank, is_play, count = name.partition("x")
        return (0, game.deck.index(rank), -int(count)) if is_play else (1,)

    return preferring(game, order)


BASELINES = {"president": president}

if __name__ == "__main__":
    for name, baseline in BASELINES.items():
        game = cardenvs.load(name)
        print(cardagents.arena(game, "heuristic", baseline(game)))
        print(cardagents.arena(game, "heuristic", "random"))

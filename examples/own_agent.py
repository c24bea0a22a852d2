"""A policy of your own in the arena: it never bids, and always plays its fattest card."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

import cardagents
import cardenvs

game = cardenvs.load("schafkopf")
POINTS = {"A": 11, "T": 10, "K": 4, "O": 3, "U": 2}
liking = np.array(
    [POINTS.get(name[1], 0) if name in game.deck else 0 for name in game.action_names]
)
liking[game.action_names.index("pass")] = 1


def fattest(observations: NDArray[np.int8], action_masks: NDArray[np.int8]) -> ArrayLike:
    actions: ArrayLike = np.where(action_masks, liking, -1).argmax(axis=1)
    return actions


print(cardagents.arena(game, fattest, "heuristic", deals=2000))

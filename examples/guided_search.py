"""A guided search for Leduc poker, with a policy, a value and a belief of your own."""

import numpy as np
from numpy.typing import NDArray

import cardagents
import cardenvs

game = cardenvs.load("leduc")
HAND, STAKES = game.layout["hand"], game.layout["stakes"]
HIDDEN = game.state_layout["hidden"]
CALL = game.action_names.index("call")


def always_call(observations: NDArray[np.int8], masks: NDArray[np.int8]) -> NDArray[np.int64]:
    return np.full(len(masks), CALL)


def strengths(turn: cardenvs.Turn) -> NDArray[np.int64]:
    """Of the seat to act and of the other. In a search, these cards are those of a drawn world."""
    other, board = turn.state[:, HIDDEN].reshape(len(turn), 2, -1).argmax(axis=2).T // 2
    ranks = np.stack([turn.observation[:, HAND].argmax(axis=1) // 2, other])
    return np.asarray(ranks + 3 * (ranks == board))


class Showdown:
    """A value: what the seat would win if the cards were shown for the other's stake."""

    def value(self, turn: cardenvs.Turn) -> NDArray[np.int64]:
        own, other = strengths(turn)
        return np.asarray(np.sign(own - other) * turn.observation[:, STAKES][:, 1])


class RaisesAreHonest:
    """A belief: the more the other has staked beyond us, the likelier a strong hand is."""

    def weights(self, worlds: cardenvs.Turn) -> NDArray[np.float64]:
        own, other = worlds.observation[:, STAKES].T
        return np.asarray((1.0 + strengths(worlds)[1]) ** (other > own))


search = cardagents.GuidedSearch(
    game,
    always_call,
    opponents="random",
    value=Showdown(),
    depth=2,
    belief=RaisesAreHonest(),
    budget=400,
)
print(cardagents.arena(game, always_call, "heuristic", deals=300))
print(cardagents.arena(game, search, "heuristic", deals=300))

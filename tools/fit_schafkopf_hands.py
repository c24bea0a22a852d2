"""Print the weights with which the Schafkopf heuristic judges a hand.

A declarer with a halfway plausible hand is made to play each contract against heuristics, and
its wins are regressed on the hand's features. Run it after a change to the play of the cards,
and paste the rows into `cardagents/heuristics/schafkopf/hands.py`.
"""

from typing import Any

import numba
import numpy as np

import cardagents
import cardenvs
from cardagents.policies.heuristics.schafkopf.hands import features
from cardenvs.games.schafkopf.actions import FIRST_BID, FIRST_SUIT, PASS
from cardenvs.games.schafkopf.cards import CONTRACT_NAMES, NAMES_A_SUIT
from cardenvs.play import access
from cardenvs.support.arrays import Bools, Floats, Ints

DEALS = 1_000_000
FEWEST_TRUMPS = {"sauspiel": 3, "farbgeier": 5, "geier": 2, "farbwenz": 5, "wenz": 2, "solo": 6}


@numba.njit
def describe(hands: Ints, seats: Ints, contract: int, suits: Ints) -> Any:
    rows = np.empty((len(hands), len(features(0, False, contract, 0))))
    for n in range(len(hands)):
        rows[n] = features(hands[n], seats[n] == 0, contract, suits[n])
    return rows


def forced_games(name: str) -> tuple[Floats, Bools]:
    """The features of the declarers' hands, and whether they won."""
    game = cardenvs.load("schafkopf", contracts=[name], kontra=False, tout=False)
    contract, rng = CONTRACT_NAMES.index(name), np.random.default_rng(0)
    names_suit = bool(NAMES_A_SUIT >> contract & 1)
    batch = game.batch(DEALS, seed=0)
    seats, suits = rng.integers(4, size=DEALS), rng.integers(4 if names_suit else 1, size=DEALS)
    hands = batch._states["hand"][np.arange(DEALS), seats].astype(np.int64)
    described = describe(hands, seats, contract, suits)
    keep = described[:, 1] >= FEWEST_TRUMPS[name]
    if name == "sauspiel":
        keep &= (described[:, -2] > 0) & (hands >> 8 * suits & 1 == 0)
    batch, seats, suits = batch.take(keep), seats[keep], suits[keep]

    everywhere = np.ones(len(batch), np.bool_)
    for seat in range(4):
        access.advance(batch, np.where(seats == seat, FIRST_BID + contract, PASS), everywhere)
    if names_suit:
        access.advance(batch, FIRST_SUIT + suits, everywhere)
    agent = cardagents.make("heuristic", game, seed=0)
    for _ in range(32):
        access.advance(batch, agent.act_batch(batch.turn()), everywhere)
    return described[keep], access.returns(batch)[np.arange(len(batch)), seats] > 0


def logistic_regression(inputs: Floats, wins: Bools) -> Floats:
    """Newton's method, with a little ridge for the features that repeat each other."""
    weights = np.zeros(inputs.shape[1])
    for _ in range(12):
        chance = 1 / (1 + np.exp(-inputs @ weights))
        curvature = (inputs.T * (chance * (1 - chance))) @ inputs + np.eye(len(weights))
        weights += np.linalg.solve(curvature, inputs.T @ (wins - chance) - weights)
    return weights


if __name__ == "__main__":
    for name in FEWEST_TRUMPS:
        weights = logistic_regression(*forced_games(name)).round(1) + 0
        print(f"{name.upper()}: {tuple(weights.tolist())},")

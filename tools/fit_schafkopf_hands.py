"""Print the weights with which the Schafkopf heuristic judges a hand.

A declarer with a halfway plausible hand is made to play each contract against heuristics, and
its wins are regressed on the hand's features. Run it after a change to the play of the cards,
and paste the rows into the heuristic's `hands.py` and `small_decks.py`. For the latter, games with
many decks are pooled.
"""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numba
import numpy as np

import cardagents
import cardenvs
from cardagents.games.schafkopf import small_decks
from cardagents.games.schafkopf.hands import features
from cardenvs.games.schafkopf.actions import (
    BID_NAMES,
    FIRST_BID,
    FIRST_SUIT,
    FIRST_TOUT,
    PASS,
    contract_of,
)
from cardenvs.games.schafkopf.auction import may_call
from cardenvs.games.schafkopf.cards import CONTRACT_NAMES, NAMES_A_SUIT, RANK_NAMES
from cardenvs.support.arrays import Bools, Floats, Ints

DEALS = 1_000_000
SMALL_DEALS, DECKS_OF_A_SIZE = 4000, 12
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
    hands = batch.records["hand"][np.arange(DEALS), seats].astype(np.int64)
    described = describe(hands, seats, contract, suits)
    keep = described[:, 1] >= FEWEST_TRUMPS[name]
    if name == "sauspiel":
        keep &= (described[:, -2] > 0) & (hands >> 8 * suits & 1 == 0)
    return described[keep], wins_of(batch.take(keep), seats[keep], contract, suits[keep])


def wins_of(batch: cardenvs.Batch, seats: Ints, bid: int, suits: Ints) -> Bools:
    """Whether each of these seats wins the bid, unopposed and among heuristics."""
    everywhere, actions = np.ones(len(batch), np.bool_), np.zeros(len(batch), np.int64)
    for seat in range(4):
        batch.raw.advance(np.where(seats == seat, FIRST_BID + bid, PASS), everywhere)
    if NAMES_A_SUIT >> contract_of(bid) & 1:
        batch.raw.advance(FIRST_SUIT + suits, everywhere)
    agent = cardagents.make("heuristic", batch.game, seed=0)
    while (playing := ~batch.done).any():
        actions[playing] = agent.act_batch(batch.turn(playing))
        batch.raw.advance(actions, playing)
    return np.asarray(batch.returns[np.arange(len(batch)), seats] > 0)


@numba.njit
def describe_small(hands: Ints, deck: int, seats: Ints, contract: int, suits: Ints) -> Any:
    rows = np.empty((len(hands), len(small_decks.features(hands[0], deck, False, contract, 0))))
    for n in range(len(hands)):
        rows[n] = small_decks.features(hands[n], deck, seats[n] == 0, contract, suits[n])
    return rows


def small_games(rng: np.random.Generator) -> Iterator[tuple[int, Floats, Bools]]:
    """For each bid with some random decks of each size: its goal, the features and the wins."""
    for size, _, bid in product(range(2, 8), range(DECKS_OF_A_SIZE), range(len(BID_NAMES))):
        ranks, contract = "".join(rng.permutation(list(RANK_NAMES))[:size]), contract_of(bid)
        if ranks.isdigit():
            continue
        game = cardenvs.load("schafkopf", ranks=ranks, contracts=CONTRACT_NAMES, kontra=False)
        batch, deck = game.batch(SMALL_DEALS, seed=bid), game.kernel.rules["all_cards"][0]
        seats, suits = rng.integers(4, size=(2, SMALL_DEALS))
        suits *= NAMES_A_SUIT >> contract & 1
        hands = batch.records["hand"][np.arange(SMALL_DEALS), seats].astype(np.int64)
        keep = np.ones(SMALL_DEALS, np.bool_)
        if CONTRACT_NAMES[contract] == "sauspiel":
            keep = np.vectorize(may_call)(hands, suits) & ("A" in ranks)
        if keep.any():
            described = describe_small(hands[keep], deck, seats[keep], contract, suits[keep])
            wins = wins_of(batch.take(keep), seats[keep], bid, suits[keep])
            yield small_decks.goal_of(contract, bid >= FIRST_TOUT), described, wins


def logistic_regression(inputs: Floats, wins: Bools) -> Floats:
    """Newton's method, with a little ridge for the features that repeat each other."""
    weights = np.zeros(inputs.shape[1])
    for _ in range(16):
        chance = 1 / (1 + np.exp(-inputs @ weights))
        curvature = (inputs.T * (chance * (1 - chance))) @ inputs + np.eye(len(weights))
        weights += np.linalg.solve(curvature, inputs.T @ (wins - chance) - weights)
    return weights


if __name__ == "__main__":
    for name in FEWEST_TRUMPS:
        weights = logistic_regression(*forced_games(name)).round(1) + 0
        print(f"{name.upper()}: {tuple(weights.tolist())},")
    games = list(small_games(np.random.default_rng(0)))
    for goal in small_decks.GOALS:
        pooled = zip(*(game[1:] for game in games if game[0] == goal), strict=True)
        weights = logistic_regression(*map(np.concatenate, pooled)).round(1) + 0
        print(f"{tuple(weights.tolist())},")

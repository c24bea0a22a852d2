"""The options, the observation and a table's record. A set of cards has a bit for each card."""

from dataclasses import dataclass

import numpy as np

from cardenvs.compiler.records import member
from cardenvs.engine.contract import BaseState
from cardenvs.engine.layout import feature
from cardenvs.engine.options import Options, Whole, option
from cardenvs.engine.setup import Setup
from cardenvs.support.arrays import Bytes, Ints

CARDS, HAND = 24, 6
NAMES = [str(card + 1) for card in range(CARDS)]


@dataclass(frozen=True, eq=False)
class HighcardOptions(Options):
    players: int = option(3, Whole(2, 3), "seats at the table")
    rounds: int = option(1, Whole(1, 100), "deals in an episode")


class Observation:
    """Fields by seat start with the observer."""

    hand: int = feature("the seat's own cards", CARDS)
    played: int = feature("the cards that each seat has played", "seats", CARDS)
    trick: int = feature("the cards in the open trick", CARDS)
    tricks: int = feature("each seat's tricks", "seats", high=HAND)
    to_act: int = feature("whose turn it is", "seats")


class FullView(Observation):
    hands: int = feature("every seat's cards", "seats", CARDS)


class State(BaseState):
    hand: Ints = member(np.int64, "players")
    played: Ints = member(np.int64, "players")
    trick: int = member(np.int64)
    tricks: Bytes = member(np.int8, "players")
    winner: int = member(np.int8)  # of the trick so far, or of the last one


def setup(options: HighcardOptions) -> Setup:
    average = HAND / options.players
    return Setup(
        players=options.players,
        rounds=options.rounds,
        action_names=NAMES,
        card_names=NAMES,
        reward_range=(-average, HAND - average),
        is_zero_sum=True,
        most_moves=HAND * options.players,
    )

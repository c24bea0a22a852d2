"""The options, and the record that the rules work on.

The players go by position: 0 starts the round. That is also the place of its card in the deck.
"""

from dataclasses import dataclass

import numpy as np

from cardenvs.compiler.jit import jitable
from cardenvs.compiler.records import member
from cardenvs.engine.contract import BaseState
from cardenvs.engine.options import Options, Whole, option
from cardenvs.engine.setup import Setup
from cardenvs.support.arrays import Bytes

FOLD, CALL, RAISE = range(3)
BOARD = 2  # its place in the deck
ANTE, FIRST_RAISE, MOST_RAISES = 1, 2, 2  # a raise is twice as high once the board is shown
MOST_BETS = MOST_RAISES + 2  # in a round of betting: a check, the raises and a call
HIGHEST_STAKE = ANTE + 3 * FIRST_RAISE * MOST_RAISES
NONE = -1


@dataclass(frozen=True, eq=False)
class LeducOptions(Options):
    ranks: int = option(3, Whole(2, 13), "how many, ending in the king; of 13 the ace is lowest")
    rounds: int = option(1, Whole(1, 1000), "deals in an episode; the seat that starts alternates")


class State(BaseState):
    deck: Bytes = member(np.int8, "cards")
    starter: int = member(np.int8)  # a seat
    street: int = member(np.int8)  # the round of betting: 1 once the board is shown
    bets: int = member(np.int8)  # made in this street
    raises: int = member(np.int8)
    betting: int = member(np.uint16)  # the bits of the observation's field
    stake: Bytes = member(np.int8, 2)  # by position
    folded: int = member(np.int8)  # a position, or NONE


def setup(options: LeducOptions) -> Setup:
    cards = [rank + suit for rank in "A23456789TJQK"[-options.ranks :] for suit in "HS"]
    return Setup(
        players=2,
        rounds=options.rounds,
        action_names=("fold", "call", "raise"),
        card_names=cards,
        reward_range=(-HIGHEST_STAKE, HIGHEST_STAKE),
        is_zero_sum=True,
        most_moves=2 * MOST_BETS,
        sizes={"cards": len(cards)},
    )


@jitable
def position_of(state: State, seat: int) -> int:
    return seat ^ state.starter

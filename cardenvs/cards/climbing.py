"""Games in which sets of one rank climb over each other, until all but one seat are out.

Players go by their position in the turn order. Cards are counts by rank (`cards.counts`).
"""

import numpy as np

from cardenvs.cards.counts import gather
from cardenvs.cards.places import RankedState, enter_in_ranking, reward_by_place, whole_score
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.records import member
from cardenvs.engine.bits import only
from cardenvs.engine.contract import BaseRules
from cardenvs.support.arrays import Bytes, Ints

NONE = -1


class ClimbingState(RankedState):
    seat: Bytes = member(np.int8, "players")  # by position
    turn: int = member(np.uint8)
    hand: Ints = member(np.int64, "players")
    played: Ints = member(np.int64, "players")
    received: Ints = member(np.int64, "players")  # before the first trick
    all_played: int = member(np.int64)
    hand_size: Bytes = member(np.int8, "players")
    passed: int = member(np.uint8)  # a set of positions
    top: int = member(np.int16)  # the id of the play to beat, or NONE
    top_by: int = member(np.int8)


@jitable
def deal_block(state: ClimbingState, position: int, deck: Bytes, start: int, length: int) -> None:
    state.hand[position], state.hand_size[position] = gather(deck, start, length), length
    state.played[position] = state.received[position] = 0


@jitable
def lay_down(state: ClimbingState, action: int, cards: int, count: int) -> None:
    position = state.turn
    state.hand[position] -= cards
    state.played[position] += cards
    state.all_played += cards
    state.hand_size[position] -= count
    state.top, state.top_by = action, position


@jitable
def yet_to_answer(state: ClimbingState) -> int:
    """The positions that may still beat the top play."""
    return state.still_in & ~(state.passed | only(state.top_by))


@jitable
def clear_trick(state: ClimbingState) -> None:
    state.top, state.top_by, state.passed = NONE, NONE, 0


@jitable
def rank_players(state: ClimbingState, rules: BaseRules) -> None:
    """At the round's end."""
    for position in range(rules.players):
        enter_in_ranking(state, position, state.seat[position])
    for position in range(rules.players):
        seat = state.seat[position]
        state.score[position] = whole_score(state, rules, seat, reward(state, rules, seat))


@jitable
def reward(state: ClimbingState, rules: BaseRules, seat: int) -> float:
    return reward_by_place(state.ranking, rules.players, seat)

"""Games in which sets of one rank climb over each other, until all but one seat are out.

Players go by their position in the turn order. Cards are counts by rank (`cards.counts`).
"""

import numpy as np

from cardenvs.cards.counts import gather, write_counts
from cardenvs.cards.padded_writes import write_padded_counts
from cardenvs.cards.places import RankedState, enter_in_ranking, reward_by_place, whole_score
from cardenvs.cards.seats import place_after
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.records import member
from cardenvs.engine.bits import has, only
from cardenvs.engine.contract import BaseRules
from cardenvs.support.arrays import Bytes, Ints

NONE = -1


class ClimbingState(RankedState):
    seat: Bytes = member(np.int8, "players")  # by position
    turn: int = member(np.uint8)
    hand: Ints = member(np.int64, "players")
    played: Ints = member(np.int64, "players")
    received: Ints = member(np.int64, "players")  # before the first trick
    aside: int = member(np.int64)  # the cards that no seat was dealt
    all_played: int = member(np.int64)
    hand_size: Bytes = member(np.int8, "players")
    passed: int = member(np.uint8)  # a set of positions
    top: int = member(np.int16)  # the id of the play to beat, or NONE
    top_by: int = member(np.int8)


class ClimbingRules(BaseRules):
    ranks: int = member(np.int64)


@jitable
def take_seat(state: ClimbingState, rules: BaseRules, seat: int, position: int) -> None:
    state.seat[position] = seat
    state.score[position] = whole_score(state, rules, seat, 0.0)


@jitable
def find_position(state: ClimbingState, rules: BaseRules, seat: int) -> int:
    position = 0
    for each in range(rules.players):
        position = each if state.seat[each] == seat else position
    return position


@jitable
def deal_block(state: ClimbingState, position: int, deck: Bytes, start: int, length: int) -> None:
    state.hand[position], state.hand_size[position] = gather(deck, start, length), length
    state.played[position] = state.received[position] = 0


@jitable
def after_exchange(state: ClimbingState, position: int) -> int:
    return int(state.hand[position] + state.played[position])


@jitable
def cards_in_hand(state: ClimbingState, position: int) -> int:
    return int(state.hand[position] * has(state.still_in, position))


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


@jitable
def observe_played(state: ClimbingState, rules: ClimbingRules, viewer: int, out: Bytes) -> None:
    """The field `played`, with padded writes."""
    for slot in range(rules.players):
        played = state.played[place_after(viewer, slot, rules.players)]
        write_padded_counts(out, rules.at.played + rules.ranks * slot, played)


@jitable
def reveal_hands(state: ClimbingState, rules: ClimbingRules, seat: int, out: Bytes) -> None:
    """The field `hands`."""
    viewer = find_position(state, rules, seat)
    for slot in range(rules.players):
        hand = cards_in_hand(state, place_after(viewer, slot, rules.players))
        write_counts(out, rules.at.hands + rules.ranks * slot, hand, rules.ranks)

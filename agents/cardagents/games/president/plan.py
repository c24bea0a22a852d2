"""What the seat knows, and what its sets are worth given the cards that are still out."""

import math
from typing import NamedTuple

import numpy as np

from cardenvs.cards.counts import among, count_of, lowest, one, ranks_with, total
from cardenvs.compiler.intrinsics import either
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.lookup import tabulated
from cardenvs.engine.bits import has, size, without_first
from cardenvs.games.president.knowledge import unseen_by
from cardenvs.games.president.state import BOMB_ANYTHING, NONE, Rules, State
from cardenvs.games.president.tricks import is_four, may_bomb, ranks_that_beat

# A set costs about one turn to get rid of, less what follows. The weights were tuned in self-play.
HIGH_SINGLE = 1.0
HIGH_SET = 1.4
WINS_TRICK = 1.2
SPARE_WINNER = 0.5
LARGE_SET = 0.2
ONLY_ACES_LEFT = 20


@tabulated(np.float64, 8, 9, 9)
def _nobody_has(opponents: int, copies: int, count: int) -> float:
    """The chance that no opponent has `count` of these copies, as if hands were equally long."""
    share = 1 / max(opponents, 1)
    fewer = sum(
        math.comb(copies, n) * share**n * (1 - share) ** (copies - n)
        for n in range(min(count, copies + 1))
    )
    return 0.0 if copies > opponents * (count - 1) else min(fewer, 1.0) ** opponents


class Knowledge(NamedTuple):
    """All that the heuristic's choices may depend on, besides the legal actions."""

    hand: int
    unseen: int
    is_reversed: bool
    leads: bool
    may_bomb: bool
    opponents: int
    shortest: int  # of the opponents' hands
    longest: int
    top_by_holds: int  # how many cards the seat with the play to beat has left


@jitable
def knowledge_of(state: State, rules: Rules, is_reversed: bool) -> Knowledge:
    shortest, longest = rules.deck_size, 0
    for position in range(rules.players):
        if position != state.turn and has(state.still_in, position):
            cards = state.hand_size[position]
            shortest, longest = min(shortest, cards), max(longest, cards)
    return Knowledge(
        hand=state.hand[state.turn],
        unseen=unseen_by(state, rules, state.turn),
        is_reversed=is_reversed,
        leads=state.top == NONE,
        may_bomb=may_bomb(state, rules),
        opponents=size(state.still_in) - has(state.still_in, state.turn),
        shortest=shortest,
        longest=longest,
        top_by_holds=state.hand_size[max(state.top_by, 0)],
    )


@jitable
def threats(know: Knowledge, rules: Rules, rank: int) -> int:
    return among(know.unseen, ranks_that_beat(rank, rules.jokers, know.is_reversed))


@jitable
def height(know: Knowledge, rules: Rules, rank: int) -> float:
    """The share of the unseen cards that this rank beats."""
    out = total(know.unseen)
    return (out - total(threats(know, rules, rank)) - count_of(know.unseen, rank)) / max(out, 1)


@jitable
def chance_to_hold(know: Knowledge, rules: Rules, rank: int, count: int) -> float:
    """That nobody can beat this play."""
    if rules.bomb == BOMB_ANYTHING and is_four(rules, rank, count):
        return 1.0
    higher = threats(know, rules, rank)
    if rules.joker_beats_sets and among(higher, rules.jokers):
        return 0.0
    if count == 1:
        return either(higher, 0.0, 1.0)
    chance, ranks = 1.0, ranks_with(higher, count) if count <= know.longest else 0
    while ranks:
        chance *= _nobody_has(know.opponents, count_of(higher, lowest(ranks)), count)
        ranks = without_first(ranks)
    return chance


@jitable
def cost_of_set(know: Knowledge, rules: Rules, rank: int, count: int) -> float:
    if not count:
        return 0.0
    high = height(know, rules, rank)
    cost = 1 - (HIGH_SINGLE if count == 1 else HIGH_SET) * high
    cost -= WINS_TRICK * chance_to_hold(know, rules, rank, count)
    return cost + (count - 1) * (LARGE_SET - SPARE_WINNER * high**4)


@jitable
def cost_of_change(know: Knowledge, rules: Rules, rank: int, cards: int) -> float:
    """How much harder the hand gets with so many more, or fewer, cards of a rank."""
    count = count_of(know.hand, rank)
    cost = cost_of_set(know, rules, rank, count + cards) - cost_of_set(know, rules, rank, count)
    after = know.hand + cards * one(rank)
    is_stuck = rules.ace_finish_is_last and after != 0 and after == among(after, rules.ace)
    return cost + ONLY_ACES_LEFT * is_stuck


@jitable
def cost_of_hand(know: Knowledge, rules: Rules) -> float:
    cost, ranks = 0.0, ranks_with(know.hand, 1)
    while ranks:
        cost += cost_of_set(know, rules, lowest(ranks), count_of(know.hand, lowest(ranks)))
        ranks = without_first(ranks)
    return cost

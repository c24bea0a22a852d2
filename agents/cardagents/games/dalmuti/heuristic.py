"""A Dalmuti player who sheds its weakest sets whole, and spends good cards on winning the lead."""

import numpy as np

from cardenvs.cards.climbing import NONE
from cardenvs.cards.counts import count_of, lowest, one, ranks_below, ranks_with
from cardenvs.compiler.jit import jitable
from cardenvs.engine.bits import first, only, size, without_first
from cardenvs.engine.contract import BaseRules
from cardenvs.engine.flow import is_legal
from cardenvs.games.dalmuti.actions import (
    ALL_CARDS,
    CARDS_OF,
    FIRST_PICK,
    JESTER,
    PASS,
    RANK_OF,
    REVOLUTION,
    SIZE_OF,
)
from cardenvs.games.dalmuti.kernel import ASKING, TAX, State

# How hard a hand is to get rid of. A threat is a rank of which others might beat a set.
_EACH_SET, _EACH_RANK, _EACH_JESTER = 10, 8, -15
_BY_THREATS = np.array([-35, 14, 28])
_TAKING_THE_LEAD = np.array([-20, -5, 0])  # by the threats to the set that is played
_RUNNING_OUT = -200  # with sets that cannot be beaten, and one last one


@jitable
def choose(state: State, rules: BaseRules) -> int:
    hand, is_following = state.hand[state.turn], state.top != NONE
    unseen = ALL_CARDS - hand - state.all_played
    if state.phase == ASKING:
        return REVOLUTION if is_legal(state, REVOLUTION) and state.turn >= 2 else PASS
    if state.phase == TAX:
        return FIRST_PICK + _worst_card(hand - state.picked, unseen)
    best, least = PASS, _burden(hand, unseen) if is_following else 1 << 30
    for word in range(len(state.legal)):
        plays = state.legal[word] & (-1 if word else ~only(PASS))
        for _ in range(size(plays)):
            action, plays = 64 * word + first(plays), without_first(plays)
            rest = hand - CARDS_OF[action]
            if not rest:
                return action
            threats = _threats(unseen, RANK_OF[action], SIZE_OF[action])
            cost = _burden(rest, unseen) + _TAKING_THE_LEAD[threats] * is_following
            if not threats and _weak_sets(rest, unseen) <= 1:
                cost += _RUNNING_OUT
            if cost < least:
                best, least = action, cost
    return best


@jitable
def _threats(unseen: int, rank: int, count: int) -> int:
    """Up to two. Jesters are left out of account."""
    return min(size(ranks_with(unseen, count) & ranks_below(rank)), 2)


@jitable
def _burden(hand: int, unseen: int) -> int:
    burden, ranks = _EACH_JESTER * count_of(hand, JESTER), ranks_with(hand, 1) & ranks_below(JESTER)
    while ranks:
        rank, ranks = lowest(ranks), without_first(ranks)
        threats = _threats(unseen, rank, count_of(hand, rank))
        burden += _EACH_SET + _EACH_RANK * rank + _BY_THREATS[threats]
    return burden


@jitable
def _weak_sets(hand: int, unseen: int) -> int:
    weak, ranks = 0, ranks_with(hand, 1) & ranks_below(JESTER)
    while ranks:
        rank, ranks = lowest(ranks), without_first(ranks)
        weak += _threats(unseen, rank, count_of(hand, rank)) > 0
    return weak


@jitable
def _worst_card(hand: int, unseen: int) -> int:
    worst, least, ranks = 0, 1 << 30, ranks_with(hand, 1)
    while ranks:
        rank, ranks = lowest(ranks), without_first(ranks)
        burden = _burden(hand - one(rank), unseen)
        if burden <= least:
            worst, least = rank, burden
    return worst

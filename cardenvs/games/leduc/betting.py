"""Two rounds of betting, and the showdown."""

from cardenvs.compiler.intrinsics import either
from cardenvs.compiler.jit import jitable
from cardenvs.engine.bits import only
from cardenvs.engine.contract import NOBODY, BaseRules, allow
from cardenvs.games.leduc.state import (
    ANTE,
    BOARD,
    CALL,
    FIRST_RAISE,
    FOLD,
    MOST_BETS,
    MOST_RAISES,
    NONE,
    RAISE,
    State,
    position_of,
)
from cardenvs.support.arrays import Bytes

_PAIR = 13  # above every rank


@jitable
def deal(state: State, rules: BaseRules, deck: Bytes) -> None:
    state.player = state.starter = state.round & 1
    state.street = state.bets = state.raises = state.betting = 0
    state.stake[0] = state.stake[1] = ANTE
    state.folded = NONE


@jitable
def find_legal(state: State, rules: BaseRules) -> None:
    may_fold, may_raise = state.raises > 0, state.raises < MOST_RAISES
    allow(state, 0, may_fold << FOLD | only(CALL) | may_raise << RAISE)


@jitable
def play(state: State, rules: BaseRules, action: int) -> int:
    position, raises = position_of(state, state.player), action == RAISE
    if action == FOLD:
        state.folded, state.player = position, NOBODY
        return action
    state.betting |= only(2 * (MOST_BETS * state.street + state.bets) + raises)
    state.stake[position] = state.stake[1 - position] + raises * (FIRST_RAISE << state.street)
    if raises or not state.bets:
        state.bets, state.raises, state.player = (
            state.bets + 1,
            state.raises + raises,
            1 - state.player,
        )
    elif state.street:
        state.player = NOBODY
    else:
        state.street, state.bets, state.raises, state.player = 1, 0, 0, state.starter
    return action


@jitable
def reward(state: State, rules: BaseRules, seat: int) -> float:
    """The loser's stake is the smaller one, if they differ."""
    position = position_of(state, seat)
    lead = strength(state, position) - strength(state, 1 - position)
    lead = either(state.folded == NONE, lead, either(state.folded == position, -1, 1))
    return float(min(state.stake[0], state.stake[1]) * ((lead > 0) - (lead < 0)))


@jitable
def strength(state: State, position: int) -> int:
    rank = state.deck[position] >> 1
    return either(rank == state.deck[BOARD] >> 1, _PAIR, rank)

"""A round from the deal to the showdown, and what a seat sees of it."""

import numpy as np

from cardenvs.compiler.intrinsics import either
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.records import member
from cardenvs.compiler.simd import flag_writer
from cardenvs.engine.contract import NOBODY, BaseRules, BaseState, allow
from cardenvs.engine.layout import AMOUNT_LIMIT, feature, saturate
from cardenvs.games.leduc import betting
from cardenvs.games.leduc.betting import FOLDED, MOST_BETS, NONE, STAKES, TURN
from cardenvs.support.arrays import Bytes

BOARD = 2  # its place in the deck, after a card for each position
_PAIR = 13  # above every rank
_write_betting = flag_writer(2 * MOST_BETS * 2)


class State(BaseState):
    deck: Bytes = member(np.int8, "cards")
    starter: int = member(np.uint8)  # a seat
    node: int = member(np.uint8)  # of the betting


class Observation:
    """A field by seat starts with the observer."""

    hand: int = feature("the seat's own card", "cards")
    board: int = feature("the board, once it is shown", "cards")
    shown: int = feature("the other's card, after a showdown", "cards")
    bets: int = feature("each round of betting, move by move: call, raise", 2, MOST_BETS, 2)
    stakes: int = feature("each seat's chips in the pot", "seats", high=betting.HIGHEST_STAKE)
    starter: int = feature("who opens the betting", "seats")
    to_act: int = feature("whose turn it is", "seats")
    score: int = feature("its rewards so far, saturating", low=-AMOUNT_LIMIT, high=AMOUNT_LIMIT)
    rounds_left: int = feature("the rounds after this one, saturating", high=AMOUNT_LIMIT)


class FullView(Observation):
    hidden: int = feature("the other's card, and the board", 2, "cards")


@jitable
def position_of(state: State, seat: int) -> int:
    return seat ^ state.starter


@jitable
def deal(state: State, rules: BaseRules, deck: Bytes) -> None:
    state.player = state.starter = state.round & 1
    state.node = 0


@jitable
def find_legal(state: State, rules: BaseRules) -> None:
    allow(state, 0, betting.LEGAL[state.node])


@jitable
def play(state: State, rules: BaseRules, action: int) -> int:
    state.node = betting.NEXT[state.node, action]
    state.player = either(TURN[state.node] == NONE, NOBODY, TURN[state.node] ^ state.starter)
    return action


@jitable
def reward(state: State, rules: BaseRules, seat: int) -> float:
    folded, lead = FOLDED[state.node], _strength(state, 0) - _strength(state, 1)
    result = either(folded == NONE, (lead > 0) - (lead < 0), 2 * folded - 1)  # for position 0
    won = result * min(STAKES[state.node, 0], STAKES[state.node, 1])
    return float(either(position_of(state, seat), -won, won))


@jitable
def _strength(state: State, position: int) -> int:
    rank = state.deck[position] >> 1
    return either(rank == state.deck[BOARD] >> 1, _PAIR, rank)


@jitable
def has_seen(state: State, rules: BaseRules, seat: int, place: int) -> bool:
    if place >= BOARD:
        return place == BOARD and bool(betting.STREET[state.node])
    return place == position_of(state, seat) or is_showdown(state)


@jitable
def is_showdown(state: State) -> bool:
    return bool(state.player == NOBODY and FOLDED[state.node] == NONE)


@jitable
def observe(state: State, rules: BaseRules, seat: int, out: Bytes) -> None:
    at, own = rules.at, position_of(state, seat)
    out[at.hand + state.deck[own]] = 1
    out[at.board + state.deck[BOARD]] = has_seen(state, rules, seat, BOARD)
    _write_betting(out, at.bets, betting.HISTORY[state.node])
    out[at.stakes], out[at.stakes + 1] = STAKES[state.node, own], STAKES[state.node, 1 - own]
    out[at.starter + own] = 1
    if state.player == NOBODY:
        out[at.shown + state.deck[1 - own]] = has_seen(state, rules, seat, 1 - own)
    else:
        out[at.to_act + (seat ^ state.player)] = 1
    if state.round:
        out[at.score] = saturate(int(state.returns[seat]))
    out[at.rounds_left] = state.rounds_left


@jitable
def reveal(state: State, rules: BaseRules, seat: int, out: Bytes) -> None:
    out[rules.at.hidden + state.deck[1 - position_of(state, seat)]] = 1
    out[rules.at.hidden + rules.deck_size + state.deck[BOARD]] = 1

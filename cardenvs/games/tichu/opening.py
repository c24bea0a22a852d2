"""Before the tricks: the deal in two parts, the calls and the exchange."""

from cardenvs.compiler.jit import jitable, seldom
from cardenvs.engine.bits import first, has, only
from cardenvs.engine.contract import NOBODY, SECRET
from cardenvs.games.tichu.cards import FIRST_CARDS, GRAND_TICHU, HAND, MAH_JONG, PASS, SEATS, TICHU
from cardenvs.games.tichu.state import (
    ALL_GIFTS,
    CALLS,
    EVERYONE,
    EXCHANGE,
    GIFTS,
    GRAND_CALLS,
    LEADING,
    Rules,
    State,
    given_by,
    received_by,
)
from cardenvs.support.arrays import Bytes


@jitable
def deal(state: State, rules: Rules, deck: Bytes) -> None:
    for seat in range(SEATS):
        state.hand[seat] = _gathered(deck, HAND * seat, FIRST_CARDS)
        state.undealt[seat] = _gathered(deck, HAND * seat + FIRST_CARDS, HAND - FIRST_CARDS)
        state.hand_size[seat] = FIRST_CARDS
        state.played[seat] = state.taken[seat] = state.finish[seat] = 0
    for at in range(ALL_GIFTS):
        state.gifts[at] = 0
    state.named = state.top_cards = state.trick = state.top = state.questions = 0
    state.grand_tichu = state.tichu = state.picked = state.score[0] = state.score[1] = 0
    state.wish = state.wished = state.lacking = state.unable = 0
    state.still_in = state.may_call = EVERYONE
    state.maker = state.opener = NOBODY
    state.phase, state.player = GRAND_CALLS, 0


@jitable
def legal_actions(state: State) -> int:
    if state.phase == EXCHANGE:
        return int(state.hand[state.player] & ~given_by(state, state.player))
    return only(PASS) | only(GRAND_TICHU if state.phase == GRAND_CALLS else TICHU)


@seldom
def play(state: State, action: int) -> int:
    if state.phase == EXCHANGE:
        state.gifts[state.picked] = action
        state.picked += 1
        state.player = state.picked // GIFTS
        if state.picked == ALL_GIFTS:
            _exchange(state)
        return SECRET
    if action != PASS:
        call(state, action)
    waiting = state.may_call & -2 << state.player
    if not waiting and state.phase == GRAND_CALLS:
        _deal_the_rest(state)
        state.phase, waiting = CALLS, state.may_call
    if not waiting:
        state.phase, waiting = EXCHANGE, EVERYONE
    state.player = first(waiting)
    return action


@jitable
def call(state: State, action: int) -> None:
    state.may_call &= ~only(state.player)
    state.grand_tichu |= (action == GRAND_TICHU) << state.player
    state.tichu |= (action == TICHU) << state.player


@jitable
def _gathered(deck: Bytes, start: int, length: int) -> int:
    cards = 0
    for place in range(start, start + length):
        cards |= only(deck[place])
    return cards


@jitable
def _deal_the_rest(state: State) -> None:
    for seat in range(SEATS):
        state.hand[seat] |= state.undealt[seat]
        state.undealt[seat], state.hand_size[seat] = 0, HAND


@jitable
def _exchange(state: State) -> None:
    for seat in range(SEATS):
        state.hand[seat] = state.hand[seat] & ~given_by(state, seat) | received_by(state, seat)
        if has(state.hand[seat], MAH_JONG):
            state.opener = seat
    state.phase, state.player = LEADING, state.opener

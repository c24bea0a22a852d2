"""The auction, and the naming of a suit."""

from cardenvs.compiler.jit import jitable
from cardenvs.engine.bits import has, next_after, only
from cardenvs.games.schafkopf.actions import FIRST_BID, FIRST_TOUT, PASS, contract_of
from cardenvs.games.schafkopf.cards import (
    NAMES_A_SUIT,
    RAMSCH,
    SAUSPIEL,
    cards_of,
    sau_of,
    trumps_of,
)
from cardenvs.games.schafkopf.settlement import throw_in
from cardenvs.games.schafkopf.state import (
    ANY_TOUT,
    EVERYONE,
    NAMING,
    NONE,
    TRICKS,
    Rules,
    State,
    all_but,
    deck_of,
)

_SAUSPIEL_TRUMPS = trumps_of(SAUSPIEL, 0)
_ALL_SUITS = 0b1111


@jitable
def may_call(hand: int, suit: int) -> bool:
    """Herz is never callable, as all of its cards are trumps."""
    return hand & cards_of(suit, _SAUSPIEL_TRUMPS) != 0 and hand & sau_of(suit) == 0


@jitable
def callable_suits(hand: int) -> int:
    suits = 0
    for suit in range(4):
        suits |= may_call(hand, suit) << suit
    return suits


@jitable
def legal_bids(state: State, rules: Rules) -> int:
    bids = rules.offered_bids
    if state.best_bid != NONE:
        high_enough = rules.bids_above[state.best_bid]
        if state.turn < state.declarer:
            high_enough |= rules.bids_level_with[state.best_bid]
        bids &= high_enough
    if not callable_suits(state.hand[state.turn]):
        bids &= ~only(SAUSPIEL)
    return bids


@jitable
def legal_suits(state: State) -> int:
    return callable_suits(state.hand[state.turn]) if state.contract == SAUSPIEL else _ALL_SUITS


@jitable
def bid_or_pass(state: State, rules: Rules, action: int) -> None:
    if action == PASS:
        state.passed |= only(state.turn)
    else:
        state.best_bid = action - FIRST_BID
        state.declarer = state.turn
        state.contract = contract_of(state.best_bid)
        state.tout = state.best_bid >= FIRST_TOUT
        state.bids[state.turn] |= only(state.contract) | state.tout << ANY_TOUT

    to_ask = (EVERYONE if state.declarer == NONE else all_but(state.declarer)) & ~state.passed
    if to_ask:
        state.turn = next_after(to_ask, state.turn)
    elif state.declarer != NONE:
        state.declaring = only(state.declarer)
        if has(NAMES_A_SUIT, state.contract):
            state.phase, state.turn = NAMING, state.declarer
        else:
            _begin_tricks(state)
    elif rules.ramsch:
        state.contract = RAMSCH
        _begin_tricks(state)
    else:
        throw_in(state, rules)


@jitable
def name_suit(state: State, suit: int) -> None:
    state.suit = suit
    if state.contract == SAUSPIEL:
        state.bound_sau = sau_of(suit)
        state.maybe_partner = all_but(state.declarer)
        for position in range(4):
            if state.hand[position] & state.bound_sau:
                state.declaring |= only(position)
    _begin_tricks(state)


@jitable
def _begin_tricks(state: State) -> None:
    state.trumps = trumps_of(state.contract, state.suit) & deck_of(state)
    state.phase, state.turn, state.leader = TRICKS, 0, 0

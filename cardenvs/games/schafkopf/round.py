"""A round from the deal on: each action goes to the rules of its phase."""

from cardenvs.compiler.jit import jitable
from cardenvs.engine.bits import only
from cardenvs.engine.contract import NOBODY, allow
from cardenvs.games.schafkopf.actions import FIRST_BID, FIRST_SUIT, KONTRA, PASS, RE, kind_of_call
from cardenvs.games.schafkopf.auction import bid_or_pass, legal_bids, legal_suits, name_suit
from cardenvs.games.schafkopf.doubling import double_or_pass, may_double
from cardenvs.games.schafkopf.state import (
    AUCTION,
    KONTRA_ROUND,
    NAMING,
    NONE,
    SETTLED,
    TRICKS,
    Rules,
    State,
    seat_at,
)
from cardenvs.games.schafkopf.tricks import legal_cards, play_card
from cardenvs.support.arrays import Bytes


@jitable
def start(state: State, rules: Rules) -> None:
    state.pot, state.last_card[4] = 0, NONE


@jitable
def deal(state: State, rules: Rules, deck: Bytes) -> None:
    for position in range(4):
        hand = 0
        for index in range(rules.hand_size * position, rules.hand_size * (position + 1)):
            hand |= only(deck[index])
        state.dealt[position] = state.hand[position] = hand
        state.last_card[position] = NONE
        state.last_call[position] = state.bids[position] = state.lacks[position] = 0
        state.points[position] = state.tricks[position] = 0
    state.best_bid = state.declarer = state.contract = state.kontra_by = state.re_by = NONE
    state.leader = state.winner = state.opener = NONE
    state.opener_had_shed = 0
    state.passed = state.declaring = state.maybe_partner = state.suit = state.suit_led = 0
    state.trumps = state.bound_sau = state.trick = state.must_follow = state.winning_strength = 0
    state.tout = False
    state.phase, state.turn = AUCTION, 0
    state.player = state.forehand = state.round % rules.players


@jitable
def find_legal(state: State, rules: Rules) -> None:
    if state.phase == TRICKS:
        allow(state, 0, legal_cards(state))
    elif state.phase == AUCTION:
        allow(state, 0, only(PASS) | legal_bids(state, rules) << FIRST_BID)
    elif state.phase == NAMING:
        allow(state, FIRST_SUIT, legal_suits(state))
    else:
        double = KONTRA if state.phase == KONTRA_ROUND else RE
        allow(state, 0, only(PASS) | (only(double) if may_double(state) else 0))


@jitable
def play(state: State, rules: Rules, action: int) -> int:
    state.last_call[state.turn] = kind_of_call(action)
    if state.phase == TRICKS:
        play_card(state, rules, action)
    elif state.phase == AUCTION:
        bid_or_pass(state, rules, action)
    elif state.phase == NAMING:
        name_suit(state, action - FIRST_SUIT)
    else:
        double_or_pass(state, action)
    state.player = NOBODY if state.phase == SETTLED else seat_at(state, rules, state.turn)
    return action

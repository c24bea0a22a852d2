"""The record of a table. Cards and seats are sets of bits."""

import numpy as np

from cardenvs.compiler.jit import jitable
from cardenvs.compiler.records import member
from cardenvs.engine.bits import only
from cardenvs.engine.contract import BaseRules, BaseState
from cardenvs.engine.setup import MAX_PLAYERS
from cardenvs.games.tichu.cards import CARDS, SEATS
from cardenvs.support.arrays import Bytes, Ints

GRAND_CALLS, CALLS, EXCHANGE, LEADING, FOLLOWING, BOMBING, WISHING, GIVING = range(8)
EVERYONE, GIFTS, ALL_GIFTS = 15, 3, 3 * SEATS


class Rules(BaseRules):
    out_of_turn: int = member(np.int64)


class State(BaseState):
    hand: Ints = member(np.int64, SEATS)  # with the cards that are only named or picked so far
    played: Ints = member(np.int64, SEATS)
    named: int = member(np.int64)  # by the seat to act, for its play
    top_cards: int = member(np.int64)
    trick: int = member(np.int64)
    top: int = member(np.int16)  # the play to beat
    maker: int = member(np.int8)  # of that play
    questions: int = member(np.int16)  # those still to be asked about it; see `tricks`
    phase: int = member(np.int8)
    hand_size: Bytes = member(np.int8, MAX_PLAYERS)
    taken: Bytes = member(np.int8, MAX_PLAYERS)  # points in fives
    finish: Bytes = member(np.int8, MAX_PLAYERS)  # n for the n-th out
    still_in: int = member(np.int8)
    grand_tichu: int = member(np.int8)  # the seats that called it
    tichu: int = member(np.int8)
    may_call: int = member(np.int8)
    gifts: Bytes = member(np.int8, ALL_GIFTS)  # by giver: for the next seat, partner and previous
    picked: int = member(np.int8)  # how many of those
    opener: int = member(np.int8)  # who had the Mah Jong after the exchange
    wish: int = member(np.int8)  # the rank while it stands, and else 0
    # What the wish has shown of the hands.
    wished: int = member(np.int8)  # the rank, also once it is fulfilled
    lacking: int = member(np.int8)  # the seats that have none of it
    unable: int = member(np.int8)  # those that could not play it on some top
    # By the number of cards played before: such a top, with those seats above its bits.
    unmet: Ints = member(np.int16, CARDS, rare=True)
    order: Bytes = member(np.int8, CARDS, rare=True)  # of the cards played since the wish
    undealt: Ints = member(np.int64, SEATS, rare=True)  # each seat's last six, while it waits
    score: Ints = member(np.int16, 2, rare=True)  # by team, once the round is over


@jitable
def after(seat: int, places: int) -> int:
    return seat + places & 3


@jitable
def partner_of(seat: int) -> int:
    return seat ^ 2


@jitable
def all_played(state: State) -> int:
    return int(state.played[0] | state.played[1] | state.played[2] | state.played[3])


@jitable
def gift_at(giver: int, taker: int) -> int:
    """Its index in `gifts`."""
    return GIFTS * giver + after(taker, -giver) - 1


@jitable
def taker_of(gift: int) -> int:
    """Of the gift at this index."""
    return after(gift // GIFTS, 1 + gift % GIFTS)


@jitable
def given_by(state: State, seat: int) -> int:
    """Or picked so far."""
    cards = 0
    for at in range(GIFTS * seat, min(GIFTS * seat + GIFTS, state.picked)):
        cards |= only(state.gifts[at])
    return cards


@jitable
def received_by(state: State, seat: int) -> int:
    cards = 0
    for places in range(1, SEATS if state.picked == ALL_GIFTS else 0):
        cards |= only(state.gifts[gift_at(after(seat, places), seat)])
    return cards


@jitable
def dealt_to(state: State, seat: int) -> int:
    """So far."""
    held = state.hand[seat] | state.played[seat]
    return int(held & ~received_by(state, seat) | given_by(state, seat))

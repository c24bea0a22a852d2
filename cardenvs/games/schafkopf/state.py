"""The records that the rules work on.

Within a round the four players go by position: 0 is forehand, and lower is earlier. Of five
players, the dealer has position 4 and no cards.
"""

import numpy as np

from cardenvs.cards.seats import place_after
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.records import member
from cardenvs.engine.bits import only
from cardenvs.engine.contract import BaseRules, BaseState
from cardenvs.games.schafkopf.actions import BID_NAMES
from cardenvs.games.schafkopf.layout import FullView
from cardenvs.support.arrays import Bytes, Ints

AUCTION, NAMING, KONTRA_ROUND, RE_ROUND, TRICKS, SETTLED = range(6)
NONE = -1
EVERYONE = 0b1111
ANY_TOUT = 7


class State(BaseState):
    """A field by position has room for the fifth, and one of bytes fills a word."""

    forehand: int = member(np.uint8)  # a seat
    pot: int = member(np.int64, rare=True)
    phase: int = member(np.uint8)
    turn: int = member(np.uint8)
    dealt: Ints = member(np.uint32, "players")
    hand: Ints = member(np.uint32, "players")
    last_call: Bytes = member(np.uint8, 8)  # the `kind_of_call` of each one's latest action

    passed: int = member(np.uint8)  # a set of positions
    bids: Bytes = member(np.uint8, 8)  # the set of contracts that each has bid, and ANY_TOUT
    best_bid: int = member(np.int8)
    declarer: int = member(np.int8)  # during the auction, the holder of the best bid

    contract: int = member(np.int8)
    tout: bool = member(np.bool_)
    suit: int = member(np.uint8)  # the one named, else 0
    trumps: int = member(np.uint32)
    declaring: int = member(np.uint8)  # the positions of the declaring side; secret
    maybe_partner: int = member(np.uint8)  # those who, for all that is public, may be the partner
    bound_sau: int = member(np.uint32)  # the called Sau, until a trick of its suit is over
    opener: int = member(np.int8)  # who first led the called suit, unless with the Sau
    opener_had_shed: int = member(np.uint8)  # so many cards of that suit
    kontra_by: int = member(np.int8)
    re_by: int = member(np.int8)

    trick: int = member(np.uint32)
    leader: int = member(np.int8)
    suit_led: int = member(np.uint8)
    must_follow: int = member(np.uint32)  # the cards of that suit, while the trick is open
    winner: int = member(np.int8)  # of the trick so far
    winning_strength: int = member(np.uint8)
    last_card: Bytes = member(np.int8, "players")
    lacks: Bytes = member(np.uint8, 8)  # the set of suits that each has failed to follow
    points: Bytes = member(np.uint8, "players")
    tricks: Bytes = member(np.uint8, 8)

    paid_side: int = member(np.uint8, rare=True)  # a set of positions
    price: int = member(np.int64, rare=True)  # what each of the others pays it
    from_pot: int = member(np.int64, rare=True)  # to the declarer


class Rules(BaseRules):
    at: FullView

    all_cards: int = member(np.int64)
    hand_size: int = member(np.int64)
    deck_points: int = member(np.int64)

    offered_bids: int = member(np.int64, live=True)
    bids_above: Ints = member(np.int64, len(BID_NAMES), live=True)
    bids_level_with: Ints = member(np.int64, len(BID_NAMES), live=True)
    kontra: bool = member(np.bool_, live=True)
    ramsch: bool = member(np.bool_, live=True)
    jungfrau: bool = member(np.bool_, live=True)
    durchmarsch: bool = member(np.bool_, live=True)
    stock: bool = member(np.bool_, live=True)
    stock_doubles: bool = member(np.bool_, live=True)
    defenders_free_at: int = member(np.int64, live=True)
    sauspiel_price: int = member(np.int64, live=True)
    solo_price: int = member(np.int64, live=True)
    bettel_price: int = member(np.int64, live=True)
    ramsch_price: int = member(np.int64, live=True)
    schneider_price: int = member(np.int64, live=True)
    laufende_price: int = member(np.int64, live=True)


@jitable
def seat_at(state: State, rules: Rules, position: int) -> int:
    return place_after(state.forehand, position, rules.players)


@jitable
def deck_of(state: State) -> int:
    return int(state.dealt[0] | state.dealt[1] | state.dealt[2] | state.dealt[3])


@jitable
def after(position: int) -> int:
    return (position + 1) & 3


@jitable
def all_but(position: int) -> int:
    return EVERYONE & ~only(position)

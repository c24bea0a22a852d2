"""The records that the rules work on.

Within a round the four players go by position: 0 is forehand, and lower is earlier. Of five
players, the dealer has position 4 and no cards.
"""

import numpy as np

from cardenvs.core.bits import only
from cardenvs.core.contract import BaseRules, BaseState
from cardenvs.core.jit import jitable
from cardenvs.core.layout import place_after
from cardenvs.core.struct import Bytes, Ints, member
from cardenvs.games.schafkopf.actions import BID_NAMES
from cardenvs.games.schafkopf.layout import FullView

AUCTION, NAMING, KONTRA_ROUND, RE_ROUND, TRICKS, SETTLED = range(6)
NONE = -1
EVERYONE = 0b1111


class State(BaseState):
    forehand: int = member(np.int8)  # a seat
    pot: int = member(np.int64)
    phase: int = member(np.int8)
    turn: int = member(np.int8)
    dealt: Ints = member(np.int64, 4)
    hand: Ints = member(np.int64, 4)
    last_call: Bytes = member(np.int8, 4)  # the KIND_OF_CALL of each one's latest action

    passed: int = member(np.int8)  # a set of positions
    bids: Ints = member(np.int16, 4)  # the set of bids that each has made
    best_bid: int = member(np.int8)
    declarer: int = member(np.int8)  # during the auction, the holder of the best bid

    contract: int = member(np.int8)
    tout: bool = member(np.bool_)
    suit: int = member(np.int8)  # the one named, else 0
    trumps: int = member(np.int64)
    declaring: int = member(np.int8)  # the positions of the declaring side; secret
    maybe_partner: int = member(np.int8)  # those who, for all that is public, may be the partner
    bound_sau: int = member(np.int64)  # the called Sau, until a trick of its suit is over
    opener: int = member(np.int8)  # who first led the called suit, unless with the Sau
    opener_had_shed: int = member(np.int8)  # so many cards of that suit
    kontra_by: int = member(np.int8)
    re_by: int = member(np.int8)

    trick: int = member(np.int64)
    leader: int = member(np.int8)
    suit_led: int = member(np.int8)
    winner: int = member(np.int8)  # of the trick so far
    last_card: Bytes = member(np.int8, 4)
    lacks: Bytes = member(np.int8, 4)  # the set of suits that each has failed to follow
    points: Bytes = member(np.int8, 4)
    tricks: Bytes = member(np.int8, 4)

    paid_side: int = member(np.int8)  # a set of positions
    price: int = member(np.int64)  # what each of the others pays it
    from_pot: int = member(np.int64)  # to the declarer


class Rules(BaseRules):
    at: FullView

    offered_bids: int = member(np.int64)
    bids_above: Ints = member(np.int64, len(BID_NAMES))
    bids_level_with: Ints = member(np.int64, len(BID_NAMES))
    kontra: bool = member(np.bool_)
    ramsch: bool = member(np.bool_)
    jungfrau: bool = member(np.bool_)
    durchmarsch: bool = member(np.bool_)
    stock: bool = member(np.bool_)
    stock_doubles: bool = member(np.bool_)
    defenders_free_at: int = member(np.int64)
    sauspiel_price: int = member(np.int64)
    solo_price: int = member(np.int64)
    bettel_price: int = member(np.int64)
    ramsch_price: int = member(np.int64)
    schneider_price: int = member(np.int64)
    laufende_price: int = member(np.int64)


@jitable
def seat_at(state: State, rules: Rules, position: int) -> int:
    return place_after(state.forehand, position, rules.players)


@jitable
def after(position: int) -> int:
    return (position + 1) & 3


@jitable
def all_but(position: int) -> int:
    return EVERYONE & ~only(position)

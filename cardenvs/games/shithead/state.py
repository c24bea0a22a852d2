"""The records that the rules work on. Cards are counts by rank (`cards.counts`).

The face-down cards and the draw pile stay where they lie in the deck order.
"""

import numpy as np

from cardenvs.cards.counts import count_of, one, total
from cardenvs.cards.places import RankedState
from cardenvs.cards.seats import counted_from
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.records import member
from cardenvs.engine.bits import first
from cardenvs.engine.contract import BaseRules
from cardenvs.games.shithead.layout import FullView
from cardenvs.games.shithead.options import RANKS, TABLE_CARDS
from cardenvs.support.arrays import Bytes, Ints

LAID_UP, BLIND_FITTED, BLIND_FAILED, PICKED_UP = range(4)
NONE = -1


class State(RankedState):
    dealer: int = member(np.int8)
    hand: Ints = member(np.int64, "players")
    known: Ints = member(np.int64, "players")  # the part of each hand that is public
    face_up: Ints = member(np.int64, "players")
    deck: Bytes = member(np.int8, "cards", rare=True)
    face_down: Bytes = member(np.int8, "players")  # how many
    drawn_to: int = member(np.int8)  # where in the deck order the draw pile now begins
    disclosures: int = member(np.int8, rare=True)  # which overwrite the places before that

    pile: int = member(np.int64)
    burnt: int = member(np.int64)
    run_rank: int = member(np.int8)
    run_length: int = member(np.int8)
    counts: int = member(np.int8)  # the rank of the card that counts, or NONE

    swaps_left: int = member(np.int8)  # of all seats together
    turns_left: int = member(np.int32)
    # By seat, and kept as observations show them.
    hand_size: Bytes = member(np.int8, "players")
    last_call: Bytes = member(np.int8, "players")
    last_rank: Bytes = member(np.int8, "players")
    last_count: Bytes = member(np.int8, "players")


class Rules(BaseRules):
    at: FullView

    copies: int = member(np.int64)  # of each rank: a power of two
    pickup_action: int = member(np.int64)
    blind_action: int = member(np.int64)
    first_up: int = member(np.int64)

    hand_size: int = member(np.int64)
    swap: bool = member(np.bool_)
    transparent: int = member(np.int64)  # a set of ranks
    fitting_ranks: Ints = member(np.int64, RANKS + 1)  # by the card that counts, from NONE up
    max_turns: int = member(np.int64, live=True)
    rewards_by_rank: bool = member(np.bool_, live=True)


@jitable
def cards_of_play(action: int, rules: Rules) -> tuple[int, int]:
    """Their rank and their number. It is a division by `copies`, only quicker."""
    return action >> first(rules.copies), (action & rules.copies - 1) + 1


@jitable
def block_of(state: State, rules: Rules, seat: int) -> int:
    """Where the seat's cards begin in the deck order."""
    dealt_to_before = counted_from(state.dealer + 1, seat, rules.players)
    return dealt_to_before * (2 * TABLE_CARDS + rules.hand_size)


@jitable
def face_down_card(state: State, rules: Rules, seat: int, number: int) -> int:
    """Number 0 is the next one."""
    return int(
        state.deck[block_of(state, rules, seat) + TABLE_CARDS - state.face_down[seat] + number]
    )


@jitable
def cards_left(state: State, seat: int) -> int:
    return int(total(state.hand[seat] + state.face_up[seat]) + state.face_down[seat])


@jitable
def unknown_in_hand(state: State, seat: int) -> int:
    return int(state.hand_size[seat] - total(state.known[seat]))


@jitable
def take_openly(state: State, seat: int, cards: int) -> None:
    state.hand[seat] += cards
    state.known[seat] += cards
    state.hand_size[seat] += total(cards)


@jitable
def take_from_hand(state: State, seat: int, rank: int, count: int) -> None:
    """The others must assume that the cards which they knew of are the ones that went."""
    state.hand[seat] -= count * one(rank)
    state.hand_size[seat] -= count
    state.known[seat] -= min(count, count_of(state.known[seat], rank)) * one(rank)


@jitable
def note_action(state: State, call: int, rank: int, count: int) -> None:
    seat = state.player
    state.last_call[seat], state.last_rank[seat], state.last_count[seat] = call, rank, count

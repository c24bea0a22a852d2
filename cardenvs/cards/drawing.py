"""Games in which the seats hold `suited` cards, and draw more from a face-down pile."""

import numpy as np

from cardenvs.cards.places import ScoredState
from cardenvs.cards.seats import counted_from, place_after
from cardenvs.cards.suited import write_cards
from cardenvs.cards.telling import tell_set
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.records import member
from cardenvs.engine.bits import only
from cardenvs.engine.contract import BaseRules
from cardenvs.engine.events import EventLog
from cardenvs.engine.layout import feature
from cardenvs.engine.setup import MAX_PLAYERS
from cardenvs.support.arrays import Bytes, Ints


class DrawingState(ScoredState):
    dealer: int = member(np.int8)
    hand: Ints = member(np.int64, "players")
    hand_size: Bytes = member(np.int8, MAX_PLAYERS)
    known: int = member(np.int64)  # the cards that all seats can place, in a hand or in the pile
    deck: Bytes = member(np.int8, "cards")  # the pile is its end, with the top card first
    drawn_to: int = member(np.int8)  # where the pile begins


class DrawingRules(BaseRules):
    hand_size: int = member(np.int64)


class DrawingView:
    """What a full view adds, as `reveal` writes it."""

    hands: int = feature("every hand", "seats", "cards")
    draw_order: int = feature("each card's place in the pile, from 1, or 0", "cards", high="cards")


@jitable
def deal_hands(state: DrawingState, rules: DrawingRules, deck: Bytes) -> None:
    """A block for each seat, from the one after `state.dealer`."""
    for place in range(rules.deck_size):
        state.deck[place] = deck[place]
    for block in range(rules.players):
        seat, hand = place_after(state.dealer, block + 1, rules.players), 0
        for number in range(rules.hand_size):
            hand |= only(deck[block * rules.hand_size + number])
        state.hand[seat], state.hand_size[seat] = hand, rules.hand_size
    state.drawn_to, state.known = rules.players * rules.hand_size, 0


@jitable
def pile_size(state: DrawingState, rules: BaseRules) -> int:
    return rules.deck_size - state.drawn_to


@jitable
def draw_card(state: DrawingState, seat: int) -> int:
    """The pile must have one. Returns it as a set."""
    card = only(state.deck[state.drawn_to])
    state.hand[seat] |= card
    state.hand_size[seat] += 1
    state.drawn_to += 1
    return card


@jitable
def order_of_play(state: DrawingState, rules: BaseRules, seat: int) -> int:
    """From 1 for the seat after the dealer."""
    return 1 + counted_from(state.dealer + 1, seat, rules.players)


@jitable
def reveal(state: DrawingState, rules: BaseRules, seat: int, out: Bytes) -> None:
    for slot in range(rules.players):
        hand = state.hand[place_after(seat, slot, rules.players)]
        write_cards(out, rules.at.hands + slot * rules.deck_size, hand, rules.deck_size)
    for number in range(pile_size(state, rules)):
        out[rules.at.draw_order + state.deck[state.drawn_to + number]] = 1 + number


@jitable
def tell_hands(state: DrawingState, rules: BaseRules, log: EventLog, kind: int) -> None:
    for seat in range(rules.players):
        tell_set(log, seat, kind, seat, state.hand[seat])

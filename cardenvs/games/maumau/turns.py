"""The rules. A card's number is its action's id too."""

import numpy as np

from cardenvs.cards import drawing
from cardenvs.cards.drawing import DrawingRules, DrawingState
from cardenvs.cards.places import note_scores
from cardenvs.cards.seats import place_after
from cardenvs.cards.suited import of_same_rank, of_suit, rank_of, suit_of
from cardenvs.compiler.intrinsics import either
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.records import member
from cardenvs.engine.bits import below, first, only, size, without_first
from cardenvs.engine.contract import NOBODY, allow
from cardenvs.engine.rolls import shuffle_cards
from cardenvs.support.arrays import Bytes, Words

CARDS = 32
DRAW, PASS, FIRST_SUIT = range(CARDS, CARDS + 3)
SEVEN, EIGHT, JACK = 0, 1, 4
SEVENS, EIGHTS, JACKS = (of_same_rank(4 * rank) for rank in (SEVEN, EIGHT, JACK))
BEGINNING, HAS_DRAWN, NAMING = range(3)  # the parts of a turn


class State(DrawingState):
    top: int = member(np.int8)
    suit: int = member(np.int8)  # in force
    covered: int = member(np.uint32)  # the played cards under the top one
    phase: int = member(np.uint8)
    drawn: int = member(np.uint32)  # the card that the seat to act has just drawn, as a set
    owed: int = member(np.int8)
    turns_left: int = member(np.int32)
    shuffled: int = member(np.uint32)  # the cards of the latest shuffle, or of the deal
    shuffles: int = member(np.int32)
    last_shuffle: Words = member(np.int32, CARDS, rare=True)  # by card: that shuffle's number
    winner: int = member(np.int8)


class Rules(DrawingRules):
    stack_sevens: bool = member(np.bool_)
    jack_on_jack: bool = member(np.bool_)
    max_turns: int = member(np.int64, live=True)


@jitable
def deal(state: State, rules: Rules, deck: Bytes) -> None:
    state.dealer = (state.round + rules.players - 1) % rules.players
    drawing.deal_hands(state, rules, deck)
    state.top, state.suit = deck[state.drawn_to], suit_of(deck[state.drawn_to])
    state.drawn_to += 1
    state.covered = state.drawn = state.owed = state.shuffles = 0
    state.phase, state.turns_left, state.shuffled = BEGINNING, rules.max_turns, below(CARDS)
    for card in range(CARDS):
        state.last_shuffle[card] = 0
    state.player = place_after(state.dealer, 1, rules.players)


@jitable
def cards_that_fit(state: State, rules: Rules) -> int:
    fitting = of_same_rank(state.top) | of_suit(state.suit) | JACKS
    fitting &= either(rank_of(state.top) == JACK and not rules.jack_on_jack, ~JACKS, -1)
    return either(state.owed, SEVENS * rules.stack_sevens, fitting)


@jitable
def find_legal(state: State, rules: Rules) -> None:
    fitting = cards_that_fit(state, rules)
    at_first = state.hand[state.player] & fitting | only(DRAW)
    later = either(state.phase == NAMING, 15 << FIRST_SUIT, state.drawn & fitting | only(PASS))
    allow(state, 0, either(state.phase == BEGINNING, at_first, later))


@jitable
def play(state: State, rules: Rules, action: int) -> int:
    seat, state.drawn = state.player, 0
    if action == DRAW:
        if not state.owed:  # the seat is asked again, so its turn goes on
            state.drawn, state.phase = _draw(state, seat), HAS_DRAWN
            return action
        for _ in range(state.owed):
            _draw(state, seat)
        state.owed = 0
    else:  # without a jump between a card, a pass and a suit
        is_card = action < CARDS
        card = is_card << action
        state.hand[seat] &= ~card
        state.hand_size[seat] -= is_card
        state.covered |= is_card << state.top
        state.top = either(is_card, action, state.top)
        named = either(is_card, action, action - FIRST_SUIT)
        state.suit = either(action == PASS, state.suit, suit_of(named))
        state.owed += 2 * (card & SEVENS != 0)
        state.phase = either((card & JACKS != 0) & (state.hand[seat] != 0), NAMING, BEGINNING)

    is_over = state.phase == BEGINNING
    state.turns_left -= is_over
    state.player = place_after(seat, is_over + (only(action) & EIGHTS != 0), rules.players)
    if not (state.hand[seat] and state.turns_left):
        _end_round(state, rules)
    return action


@jitable
def reward(state: State, rules: Rules, seat: int) -> float:
    return 1.0 if seat == state.winner else -1 / (rules.players - 1)


@jitable
def _draw(state: State, seat: int) -> int:
    """Returns the card as a set, which is empty if there is none."""
    if state.drawn_to == CARDS:
        if not state.covered:
            return 0
        _shuffle(state)
    return drawing.draw_card(state, seat)


@jitable
def _shuffle(state: State) -> None:
    cards = state.shuffled = state.covered
    state.covered, state.drawn_to = 0, CARDS - size(cards)
    state.shuffles += 1
    for place in range(state.drawn_to, CARDS):
        state.deck[place], state.last_shuffle[first(cards)] = first(cards), state.shuffles
        cards = without_first(cards)
    shuffle_cards(state, state.deck, state.drawn_to, CARDS)


@jitable
def _end_round(state: State, rules: Rules) -> None:
    """The fewest cards win, and in a tie the seat that was dealt to earlier."""
    state.winner = state.dealer
    for places in range(rules.players - 1, 0, -1):
        seat = place_after(state.dealer, places, rules.players)
        if state.hand_size[seat] <= state.hand_size[state.winner]:
            state.winner = seat
    state.player = NOBODY
    note_scores(state, rules)

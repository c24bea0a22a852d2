"""Alpha-beta for Schafkopf with open cards. It answers one question, with a window of no width:
can the declaring side's card points, or its tricks, be made to reach a number?

The cards are played by the game's own kernel. Compiled code cannot call itself, so the path is a
stack of records.
"""

from typing import NamedTuple

import numpy as np

from cardagents.games.schafkopf.knowledge import higher_in_suit
from cardenvs.compiler.intrinsics import either, shift_in_zeros, wrapping_mul
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.lookup import tabulated
from cardenvs.compiler.simd import copy_state
from cardenvs.compiler.views import row_at, rules_at, scratch, state_at
from cardenvs.engine.bits import first, has, only, set_of, size, without_first
from cardenvs.engine.chance import SCATTER
from cardenvs.games.schafkopf.cards import (
    BETTEL,
    cards_of,
    points_of,
    points_of_card,
    strength,
    suit_of,
)
from cardenvs.games.schafkopf.state import EVERYONE, State, after
from cardenvs.games.schafkopf.tricks import legal_cards, play_card
from cardenvs.support.arrays import Ints, Records

DEEPEST = 33
TABLE_BITS = 21

_NO, _YES, _OPEN = range(3)
_NO_CARD = 32
# An entry of the transposition table holds a position's key above these three bytes: the least and
# the most that the declaring side can still get, and the card that last decided the question.
_LEAST, _MOST, _CARD, _KEY = 0, 8, 16, 24

_for_each_depth = scratch(np.int64, DEEPEST)
_for_each_card = scratch(np.int64, 8)


class Question(NamedTuple):
    counts_tricks: bool  # or else card points
    needed: int


def is_reached(path: Records, options: Records, table: Ints, question: Question) -> bool:
    """From the first record of `path`. `table` may serve all questions about one deal.

    Its length is a power of two.
    """
    rules, known = rules_at(options, 0), row_at(table, 0)
    untried, tried = _for_each_depth(), _for_each_depth()
    root = state_at(path, 0)
    raising = EVERYONE & ~root.declaring if root.contract == BETTEL else root.declaring
    depth, answer = 0, _enter(root, known, question, untried, 0)
    while True:
        if answer == _OPEN:
            card, state = (untried[depth] & 63) - 1, state_at(path, depth + 1)
            untried[depth], tried[depth] = untried[depth] >> 6, card
            copy_state(state, state_at(path, depth))
            play_card(state, rules, card)
            depth += 1
            answer = _enter(state, known, question, untried, depth)
        elif depth == 0:
            return answer == _YES
        else:
            depth -= 1
            state = state_at(path, depth)
            is_wanted = (answer == _YES) == has(raising, state.turn)
            if untried[depth] and not is_wanted:
                answer = _OPEN
            elif not state.trick:
                _note(state, known, question, answer, tried[depth] if is_wanted else _NO_CARD)


@jitable
def _enter(state: State, known: Ints, question: Question, untried: Ints, depth: int) -> int:
    """The answer, if it is plain or known. Otherwise it lists the cards to try."""
    favourite = _NO_CARD
    if not state.trick:
        needed, entry = _still_needed(state, question), _entry(state, known, question)
        if needed <= entry >> _LEAST & 255:
            return _YES
        if needed > entry >> _MOST & 255:
            return _NO
        favourite = entry >> _CARD & 255
    untried[depth] = _in_order(state, _different_cards(state, question), question, favourite)
    return _OPEN


# The transposition table, which holds positions between tricks.


@jitable
def _still_needed(state: State, question: Question) -> int:
    needed = question.needed
    for position in range(4):
        taken = either(question.counts_tricks, state.tricks[position], state.points[position])
        needed -= taken * has(state.declaring, position)
    return needed


@jitable
def _in_hands(state: State) -> int:
    return int(state.hand[0] | state.hand[1] | state.hand[2] | state.hand[3])


@jitable
def _slot(key: int, known: Ints) -> int:
    return shift_in_zeros(wrapping_mul(key, SCATTER), 64 - first(len(known)))


@jitable
def _entry(state: State, known: Ints, question: Question) -> int:
    """The position's own, or a new one that knows only what is left to win."""
    cards, is_bound = _in_hands(state), state.bound_sau != 0
    key = cards << 5 | state.turn << 3 | is_bound << 2 | question.counts_tricks << 1 | 1
    entry = int(known[_slot(key, known)])
    if entry >> _KEY == key:
        return entry
    left = size(cards) >> 2 if question.counts_tricks else points_of(cards)
    return key << _KEY | _NO_CARD << _CARD | left << _MOST


@jitable
def _note(state: State, known: Ints, question: Question, answer: int, card: int) -> None:
    needed, entry = _still_needed(state, question), _entry(state, known, question)
    if answer == _YES:
        entry = entry & ~(255 << _LEAST) | needed << _LEAST
    else:
        entry = entry & ~(255 << _MOST) | needed - 1 << _MOST
    if card != _NO_CARD:
        entry = entry & ~(255 << _CARD) | card << _CARD
    known[_slot(entry >> _KEY, known)] = entry


# Which cards to try, and in which order.


@tabulated(np.uint32, 32)
def _worth_the_same(card: int) -> int:
    return set_of(*(other for other in range(32) if points_of_card(other) == points_of_card(card)))


@jitable
def _different_cards(state: State, question: Question) -> int:
    """Two of a suit are alike if they count the same, and no other seat's card lies between."""
    cards = legal = legal_cards(state)
    others = (_in_hands(state) | state.trick) & ~state.hand[state.turn]
    while legal:
        card, legal = first(legal), without_first(legal)
        higher = higher_in_suit(state.contract, state.suit, card)
        twins = higher & cards & ~state.bound_sau
        twins &= either(question.counts_tricks, twins, _worth_the_same(card))
        while twins:
            if not higher & ~higher_in_suit(state.contract, state.suit, first(twins)) & others:
                cards &= ~only(card)
            twins = without_first(twins)
    return cards


@jitable
def _in_order(state: State, cards: int, question: Question, favourite: int) -> int:
    """The most promising first, from the lowest bits: six for each, which hold 1 + its id."""
    if not without_first(cards):
        return 1 + first(cards)
    ranked, count = _for_each_card(), 0
    while cards:
        card, cards = first(cards), without_first(cards)
        merit = either(card == favourite, 10_000, _merit(state, card, question))
        item, place = merit << 6 | card + 1, count
        while place and ranked[place - 1] > item:
            ranked[place] = ranked[place - 1]
            place -= 1
        ranked[place], count = item, count + 1
    order = 0
    for place in range(count):
        order = order << 6 | ranked[place] & 63
    return order


@jitable
def _merit(state: State, card: int, question: Question) -> int:
    """By who takes the trick if each later seat plays its strongest card."""
    follows = either(
        state.trick, state.must_follow, cards_of(suit_of(card, state.trumps), state.trumps)
    )
    own = strength(state.contract, state.suit, card) * has(follows | state.trumps, card)
    if state.contract == BETTEL:
        return own if own < state.winning_strength else -own
    best, winner = max(own, state.winning_strength), state.turn
    winner = either(own > state.winning_strength, winner, state.winner)
    later, choices = after(state.turn), 0
    for _ in range(3 - size(state.trick)):
        following = state.hand[later] & follows
        height = _strongest(state, either(following, following, state.hand[later] & state.trumps))
        best, winner = max(best, height), either(height > best, later, winner)
        choices += size(either(following, following, state.hand[later]))
        later = after(later)
    is_ours = has(state.declaring, winner) == has(state.declaring, state.turn)
    points = points_of_card(card) * (not question.counts_tricks)
    return (400 + 8 * points if is_ours else -8 * points) - own - 8 * choices


@jitable
def _strongest(state: State, cards: int) -> int:
    best = 0
    while cards:
        best = max(best, strength(state.contract, state.suit, first(cards)))
        cards = without_first(cards)
    return best

"""A Mau-Mau player who stays in its long suits, and saves its jacks and 7s for when they count."""

from cardenvs.cards.seats import place_after
from cardenvs.cards.suited import of_same_rank, of_suit, suit_of
from cardenvs.compiler.jit import jitable
from cardenvs.engine.bits import below, first, has, only, size, without_first
from cardenvs.games.maumau.observation import unseen_by
from cardenvs.games.maumau.turns import (
    CARDS,
    DRAW,
    EIGHTS,
    FIRST_SUIT,
    HAS_DRAWN,
    JACKS,
    NAMING,
    PASS,
    SEVENS,
    Rules,
    State,
)

# What speaks for playing a card: each card of its suit or rank that stays, and its own effect.
_OWN_OF_SUIT, _OWN_OF_RANK, _UNSEEN_OF_SUIT = 10, 3, -2
_JACK, _SEVEN, _EIGHT = -50, -8, 5
_HOLDING_UP = 20  # with a 7 or an 8, a next seat that has few cards
_FEW_CARDS = 2


@jitable
def choose(state: State, rules: Rules) -> int:
    hand, unseen = state.hand[state.player], unseen_by(state, state.player)
    if state.phase == NAMING:
        best = 0
        for suit in range(1, 4):
            best = suit if _worth(hand, unseen, suit) > _worth(hand, unseen, best) else best
        return FIRST_SUIT + best
    fitting = state.legal[0] & below(CARDS)
    best, most = PASS if state.phase == HAS_DRAWN else DRAW, -1000
    is_close = state.hand_size[place_after(state.player, 1, rules.players)] <= _FEW_CARDS
    while fitting:
        card, fitting = first(fitting), without_first(fitting)
        rest = hand & ~only(card)
        worth = _worth(rest, unseen, suit_of(card)) + _OWN_OF_RANK * size(rest & of_same_rank(card))
        worth += _JACK * has(JACKS, card) + _SEVEN * has(SEVENS, card) + _EIGHT * has(EIGHTS, card)
        worth += _HOLDING_UP * (is_close and has(SEVENS | EIGHTS, card))
        if worth > most:
            best, most = card, worth
    return best


@jitable
def _worth(hand: int, unseen: int, suit: int) -> int:
    cards = of_suit(suit) & ~JACKS
    return _OWN_OF_SUIT * size(hand & cards) + _UNSEEN_OF_SUIT * size(unseen & cards)

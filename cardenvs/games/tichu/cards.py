"""The cards and the actions. A card's action id is its number, and its rank is its face value."""

from cardenvs.cards.counts import ALL_RANKS
from cardenvs.cards.suited import RANKS, deck_of
from cardenvs.compiler.jit import jitable
from cardenvs.engine.bits import has, set_of, size

CARD_NAMES = ["dog", "mahjong", *deck_of(13), "phoenix", "dragon"]
CARDS, SEATS, HAND, FIRST_CARDS = len(CARD_NAMES), 4, 14, 8
DOG, MAH_JONG, PHOENIX, DRAGON = 0, 1, 54, 55
ACE = 14  # the Mah Jong's rank is 1, and the Dragon's 15

_CALLS = ["pass", "play", "play low", "tichu", "grand tichu", "give next", "give previous"]
ACTION_NAMES = [*CARD_NAMES, *_CALLS, *(f"wish {rank}" for rank in RANKS)]
PASS, PLAY, PLAY_LOW, TICHU, GRAND_TICHU, GIVE_NEXT, GIVE_PREVIOUS, FIRST_WISH = range(CARDS, 64)

ALL_CARDS = set_of(*range(CARDS))
SUITED = set_of(*range(MAH_JONG + 1, PHOENIX))
RANKED = SUITED | set_of(MAH_JONG)
LONERS = set_of(DOG, DRAGON)
TO_RANKS = 6  # a shift by this puts each card into the four bits of its rank

_FIVES = set_of(*(card for card, name in enumerate(CARD_NAMES) if name[0] == "5"))
_TENS = set_of(*(card for card, name in enumerate(CARD_NAMES) if name[0] in "TK"))


@jitable
def rank_of(card: int) -> int:
    """The Dog counts with the Mah Jong here, and the Phoenix with the Dragon."""
    return card + TO_RANKS >> 2


@jitable
def cards_of_rank(rank: int) -> int:
    """Up to the ace. The Dog is among those of rank 1, and rank 0 has none."""
    return 15 << 4 * rank >> TO_RANKS


@jitable
def counts_in(cards: int) -> int:
    """By rank, as `cards.counts` holds them, from the Mah Jong to the ace."""
    ranked = (cards & RANKED) << TO_RANKS
    halves = ranked - (ranked >> 1 & 5 * ALL_RANKS)
    return (halves & 3 * ALL_RANKS) + (halves >> 2 & 3 * ALL_RANKS)


@jitable
def fives_in(cards: int) -> int:
    """Their points, divided by five."""
    beasts = has(cards, DRAGON) * 5 - has(cards, PHOENIX) * 5
    return size(cards & _FIVES) + 2 * size(cards & _TENS) + beasts

"""The deck, and how each contract ranks it. A set of cards has a bit for each card's id."""

from functools import cache

import numpy as np

from cardenvs.compiler.intrinsics import either
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.lookup import tabulated
from cardenvs.engine.bits import has, set_of, size

SUIT_NAMES = "EGHS"
RANK_NAMES = "ATKOU987"
CARD_NAMES = tuple(suit + rank for suit in SUIT_NAMES for rank in RANK_NAMES)
EICHEL, GRAS, HERZ, SCHELLEN = range(4)
TRUMP = 4  # as far as following goes, the trumps are a fifth suit

# In the order of the auction, from low to high.
CONTRACT_NAMES = ("sauspiel", "bettel", "farbgeier", "geier", "farbwenz", "wenz", "solo")
SAUSPIEL, BETTEL, FARBGEIER, GEIER, FARBWENZ, WENZ, SOLO, RAMSCH = range(8)
CONTRACTS = RAMSCH + 1
NAMES_A_SUIT = set_of(SAUSPIEL, FARBGEIER, FARBWENZ, SOLO)


def cards_of_rank(rank: str) -> int:
    return set_of(*(CARD_NAMES.index(suit + rank) for suit in SUIT_NAMES))


SAUS, TENS, KINGS, OBERS, UNTERS = map(cards_of_rank, "ATKOU")
ALL_CARDS = set_of(*range(32))


@cache
def trump_order(contract: int, suit: int) -> tuple[int, ...]:
    """A contract's trumps from the top. `suit` is the one named, if it names any."""
    ranks, trump_suit = {
        SAUSPIEL: ("OU", "H"),
        RAMSCH: ("OU", "H"),
        SOLO: ("OU", SUIT_NAMES[suit]),
        WENZ: ("U", ""),
        GEIER: ("O", ""),
        FARBWENZ: ("U", SUIT_NAMES[suit]),
        FARBGEIER: ("O", SUIT_NAMES[suit]),
        BETTEL: ("", ""),
    }[contract]
    names = [each + rank for rank in ranks for each in SUIT_NAMES]
    names += [each + rank for each in trump_suit for rank in RANK_NAMES if rank not in ranks]
    return tuple(CARD_NAMES.index(name) for name in names)


@tabulated(np.uint32, CONTRACTS, 4)
def trumps_of(contract: int, suit: int) -> int:
    return set_of(*trump_order(contract, suit))


@tabulated(np.uint8, CONTRACTS, 4, 15)
def nth_trump(contract: int, suit: int, place: int) -> int:
    """From the top. After the last comes an id that no hand holds."""
    trumps = trump_order(contract, suit)
    return trumps[place] if place < len(trumps) else len(CARD_NAMES)


@tabulated(np.uint8, CONTRACTS, 4, 32)
def strength(contract: int, suit: int, card: int) -> int:
    """Of two cards that may win a trick, the stronger one does. Any trump beats the rest."""
    ranks = "AKOUT987" if contract == BETTEL else RANK_NAMES
    trumps = trump_order(contract, suit)
    return 32 - trumps.index(card) if card in trumps else 8 - ranks.index(CARD_NAMES[card][1])


@jitable
def printed_suit(card: int) -> int:
    return card >> 3


@jitable
def printed_with(suit: int) -> int:
    """The eight cards that show this suit, trumps or not."""
    return 0xFF << 8 * suit


@jitable
def sau_of(suit: int) -> int:
    return printed_with(suit) & SAUS


@jitable
def suit_of(card: int, trumps: int) -> int:
    return either(has(trumps, card), TRUMP, printed_suit(card))


@jitable
def cards_of(suit: int, trumps: int) -> int:
    """The cards that follow `suit`, which may be TRUMP."""
    return either(suit == TRUMP, trumps, printed_with(suit) & ~trumps)


@jitable
def points_of(cards: int) -> int:
    return (
        11 * size(cards & SAUS)
        + 10 * size(cards & TENS)
        + 4 * size(cards & KINGS)
        + 3 * size(cards & OBERS)
        + 2 * size(cards & UNTERS)
    )


@tabulated(np.uint8, 32)
def points_of_card(card: int) -> int:
    return points_of(1 << card)

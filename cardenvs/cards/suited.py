"""French-suited cards, as sets with a bit for each. A card's number is 4 * rank + suit."""

from collections.abc import Sequence

from cardenvs.cards.counts import ALL_RANKS
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.simd import flag_writer
from cardenvs.engine.bits import members
from cardenvs.support.arrays import Bytes

SUITS, RANKS = "CDHS", "23456789TJQKA"

_write_8, _write_32 = flag_writer(8), flag_writer(32)


def deck_of(ranks: int) -> list[str]:
    """With so many of the highest ranks."""
    return [rank + suit for rank in RANKS[-ranks:] for suit in SUITS]


def names_of(cards: int, names: Sequence[str]) -> list[str]:
    """By suit, and within it from low to high, as people sort a hand."""
    return [names[card] for card in sorted(members(cards), key=suit_of)]


@jitable
def suit_of(card: int) -> int:
    return card & 3


@jitable
def rank_of(card: int) -> int:
    return card >> 2


@jitable
def of_suit(suit: int) -> int:
    return ALL_RANKS << suit


@jitable
def of_same_rank(card: int) -> int:
    return 15 << (card & ~3)


@jitable
def ranks_in_suit(cards: int, suit: int) -> int:
    """As `cards.counts` holds them."""
    return cards >> suit & ALL_RANKS


@jitable
def write_cards(out: Bytes, at: int, cards: int, deck_size: int) -> None:
    """A byte for each card, of at least eight. The last store may overlap the one before."""
    written = 32 * (deck_size >= 32)
    if written:
        _write_32(out, at, cards)
    if deck_size > 48:
        _write_32(out, at + deck_size - 32, cards >> deck_size - 32)
        return
    for whole in range(written, deck_size, 8):
        start = min(whole, deck_size - 8)
        _write_8(out, at + start, cards >> start)

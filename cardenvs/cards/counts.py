"""Cards without suits: a count from 0 to 15 for each of up to 15 ranks, four bits apiece.

Counts add and subtract as plain integers. A set of ranks is counts that are all 0 or 1.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from cardenvs.compiler.intrinsics import shift_in_zeros, wrapping_mul
from cardenvs.compiler.jit import jitable
from cardenvs.engine.bits import below, first, last
from cardenvs.engine.chance import derive, draw
from cardenvs.engine.contract import BaseState, allow
from cardenvs.support.arrays import Bytes

MAX_RANKS = 15
ALL_RANKS = 0x111111111111111
_EVEN_RANKS = 0x0F0F0F0F0F0F0F0F
_EACH_BYTE = 0x0101010101010101


def counts_of(cards: Iterable[int]) -> int:
    return sum(1 << 4 * card for card in cards)


def cards_in(counts: int) -> list[int]:
    """The ranks of the cards from low to high, from Python."""
    return list(_ranks_in(counts))


def named(counts: int, names: Sequence[str]) -> list[str]:
    return [names[rank] for rank in _ranks_in(counts)]


def spell(counts: int, names: Sequence[str]) -> str:
    return " ".join(named(counts, names))


@lru_cache(1024)  # a replay asks about the same hands for each move and view
def _ranks_in(counts: int) -> tuple[int, ...]:
    return tuple(rank for rank in range(MAX_RANKS) for _ in range(count_of(counts, rank)))


@jitable
def one(rank: int) -> int:
    return 1 << 4 * rank


@jitable
def count_of(counts: int, rank: int) -> int:
    return counts >> 4 * rank & 15


@jitable
def gather(deck: Bytes, start: int, length: int) -> int:
    """A block of a deck order, as counts."""
    counts = 0
    for index in range(start, start + length):
        counts += one(deck[index])
    return counts


@jitable
def total(counts: int) -> int:
    pairs = (counts & _EVEN_RANKS) + (counts >> 4 & _EVEN_RANKS)
    return shift_in_zeros(wrapping_mul(pairs, _EACH_BYTE), 56)


@jitable
def ranks_with(counts: int, at_least: int) -> int:
    """The set of those with so many cards, from 0 to 16."""
    filler = (16 - at_least) * _EACH_BYTE
    even, odd = (counts & _EVEN_RANKS) + filler, (counts >> 4 & _EVEN_RANKS) + filler
    return (even >> 4 & _EACH_BYTE | odd & _EACH_BYTE << 4) & ALL_RANKS


@jitable
def ranks_below(rank: int) -> int:
    return ALL_RANKS & below(4 * rank)


@jitable
def ranks_above(rank: int) -> int:
    return ALL_RANKS & ~below(4 * rank + 4)


@jitable
def among(counts: int, ranks: int) -> int:
    return counts & 15 * ranks


@jitable
def lowest(counts: int) -> int:
    return first(counts) >> 2


@jitable
def highest(counts: int) -> int:
    return last(counts) >> 2


@jitable
def without(counts: int, others: int) -> int:
    """Subtract, but no rank goes below zero."""
    return _without_even(counts, others) | _without_even(counts >> 4, others >> 4) << 4


@jitable
def without_few(counts: int, others: int) -> int:
    """A quicker `without`, where no rank has eight cards."""
    difference = (counts | 8 * ALL_RANKS) - others
    return difference & 7 * (difference >> 3 & ALL_RANKS)


@jitable
def common(counts: int, others: int) -> int:
    return counts - without(counts, others)


@jitable
def lowest_cards(counts: int, number: int) -> int:
    """That many of the lowest cards, or all if there are fewer."""
    cards = 0
    for _ in range(min(number, total(counts))):
        cards += one(lowest(counts - cards))
    return cards


@jitable
def highest_cards(counts: int, number: int) -> int:
    """That many of the highest cards. There must be enough."""
    cards = 0
    for _ in range(number):
        cards += one(highest(counts - cards))
    return cards


@jitable
def random_card(counts: int, random: int) -> int:
    ticket, rank = draw(random, total(counts)), 0
    while ticket >= count_of(counts, rank):
        ticket -= count_of(counts, rank)
        rank += 1
    return rank


@jitable
def random_cards(counts: int, number: int, key: int) -> int:
    cards = 0
    for index in range(number):
        cards += one(random_card(counts - cards, derive(key, index)))
    return cards


@jitable
def allow_ranks(state: BaseState, start: int, ranks: int) -> None:
    """Make action `start + rank` legal for each of these ranks."""
    allow(state, start, as_bits(ranks))


@jitable
def as_plays(counts: int) -> int:
    """Four bits a rank, of which the first n are set for n cards: the plays of a single deck."""
    two_or_three, four = counts >> 1 & ALL_RANKS, counts >> 2 & ALL_RANKS
    return counts + two_or_three + 3 * (counts & two_or_three) + 11 * four  # 0, 1, 3, 7 or 15


@jitable
def write_counts(out: Bytes, at: int, counts: int, ranks: int) -> None:
    for rank in range(ranks):
        out[at + rank] = count_of(counts, rank)


@jitable
def as_bits(ranks: int) -> int:
    """A set of ranks with one bit apiece, in place of four."""
    ranks = (ranks | ranks >> 3) & 0x0303030303030303
    ranks = (ranks | ranks >> 6) & 0x000F000F000F000F
    ranks = (ranks | ranks >> 12) & 0x000000FF000000FF
    return (ranks | ranks >> 24) & 0xFFFF


@jitable
def _without_even(counts: int, others: int) -> int:
    difference = (counts & _EVEN_RANKS | _EACH_BYTE << 4) - (others & _EVEN_RANKS)
    return difference & 15 * (difference >> 4 & _EACH_BYTE)

"""Cards without suits: a count from 0 to 8 for each of up to 15 ranks, four bits apiece.

Counts add and subtract as plain integers. A set of ranks is counts that are all 0 or 1.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from cardenvs.core.bits import below, first, last, without_first
from cardenvs.core.contract import BaseState, allow
from cardenvs.core.jit import jitable
from cardenvs.core.struct import Bytes

MAX_RANKS = 15
ALL_RANKS = 0x111111111111111
_EVEN_RANKS = 0x0F0F0F0F0F0F0F0F
_EACH_BYTE = 0x0101010101010101


def counts_of(cards: Iterable[int]) -> int:
    return sum(1 << 4 * card for card in cards)


def spell(counts: int, names: Sequence[str]) -> str:
    """The cards from low to high, from Python."""
    return " ".join(name for n, name in enumerate(names) for _ in range(int(counts) >> 4 * n & 15))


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
    return int(np.int64(np.uint64(pairs) * np.uint64(_EACH_BYTE) >> np.uint64(56)))


@jitable
def ranks_with(counts: int, at_least: int) -> int:
    return (counts + (8 - at_least) * ALL_RANKS) >> 3 & ALL_RANKS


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
def allow_ranks(state: BaseState, start: int, ranks: int) -> None:
    """Make action `start + rank` legal for each of these ranks."""
    while ranks:
        allow(state, start + lowest(ranks), 1)
        ranks = without_first(ranks)


@jitable
def as_plays(counts: int) -> int:
    """Four bits a rank, of which the first n are set for n cards: the plays of a single deck."""
    plays = 0
    for size in range(4):
        plays |= ranks_with(counts, size + 1) << size
    return plays


@jitable
def write_counts(out: Bytes, at: int, counts: int, ranks: int) -> None:
    for rank in range(ranks):
        out[at + rank] = count_of(counts, rank)


@jitable
def _without_even(counts: int, others: int) -> int:
    difference = (counts & _EVEN_RANKS | _EACH_BYTE << 4) - (others & _EVEN_RANKS)
    return difference & 15 * (difference >> 4 & _EACH_BYTE)

"""Whole fields of an observation in one store each, which spills zeros past the field's end.

So an observation makes these stores first and from left to right, and its layout ends with at
least 15 bytes that are written afterwards. The test with bounds checks holds it to the latter.
"""

from cardenvs.core.bits import below
from cardenvs.core.intrinsics import bit_writer, read_word, write_nibbles, write_word
from cardenvs.core.jit import jitable
from cardenvs.core.struct import Bytes

# (out, at, counts): a byte for each rank.
spill_counts = write_nibbles
_write_bits = bit_writer(8)


@jitable
def spill_seats(out: Bytes, at: int, by_seat: Bytes, origin: int, players: int) -> None:
    """A byte for each of eight seats at most, counted from `origin`."""
    write_word(out, at, _rotated(read_word(by_seat), 8 * origin, 8 * players))


@jitable
def spill_set(out: Bytes, at: int, seats: int, origin: int, players: int) -> None:
    """The same for a set of seats."""
    _write_bits(out, at, _rotated(seats, origin, players))


@jitable
def _rotated(word: int, by: int, width: int) -> int:
    """The lowest `width` bits, from 1 to 64, turned right. No shift here reaches 64."""
    kept = word >> by & (below(width - by - 1) << 1 | 1)
    return kept | (word & below(by)) << (width - by - 1) << 1

"""Whole fields of an observation in one store each, which pads zeros past the field's end.

So an observation makes these stores first and from left to right, and its layout ends with enough
bytes that are written afterwards. The test with bounds checks holds it to the latter.
"""

from collections.abc import Callable

from cardenvs.compiler.intrinsics import is_always, rotate_32
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.simd import flag_writer, read_word, write_nibbles, write_word
from cardenvs.engine.bits import below
from cardenvs.support.arrays import Bytes

# (out, at, counts): a byte for each rank.
write_padded_counts = write_nibbles
_write_8 = flag_writer(8)


@jitable
def write_padded_seats(out: Bytes, at: int, by_seat: Bytes, origin: int, players: int) -> None:
    """Counted from `origin`. `by_seat` has eight bytes, and those of absent seats are zero."""
    write_word(out, at, _rotated(read_word(by_seat), 8 * origin, 8 * players))


@jitable
def write_padded_set(out: Bytes, at: int, seats: int, origin: int, players: int) -> None:
    """The same for a set of seats."""
    _write_8(out, at, _rotated(seats, origin, players))


def padded_flag_writer(flags: int) -> Callable[[Bytes, int, Bytes, int, int], None]:
    """A function like `write_padded_seats`, for a set of up to eight flags in each seat's byte."""
    write_four_seats = flag_writer(32, flags)

    @jitable
    def write_padded_flags(out: Bytes, at: int, by_seat: Bytes, origin: int, players: int) -> None:
        word = _rotated(read_word(by_seat), 8 * origin, 8 * players)
        write_four_seats(out, at, word)
        if flags * players > 32:
            write_four_seats(out, at + 4 * flags, word >> 32 & below(32))

    return write_padded_flags


@jitable
def _rotated(word: int, by: int, width: int) -> int:
    """A word of `width` bits, from 1 to 64, turned right. No shift here reaches 64."""
    if is_always(width == 32):
        return rotate_32(word, by)
    if width <= 32:
        return (word | word << width) >> by & below(width)
    kept = word >> by & (below(width - by - 1) << 1 | 1)
    return kept | (word & below(by)) << (width - by - 1) << 1

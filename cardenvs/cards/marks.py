"""Writing single bytes of an observation."""

import numpy as np

from cardenvs.cards.seats import counted_from
from cardenvs.compiler.jit import jitable
from cardenvs.support.arrays import Bytes


@jitable
def or_zero(index: int) -> int:
    """0 in place of -1, so that it is safe to look up."""
    return index & ~(index >> 63)


@jitable
def mark(out: Bytes, field: int, index: int) -> None:
    """Set one byte of a field that is still zero; none if `index` is -1. It never branches."""
    out[field + or_zero(index)] = index >= 0


@jitable
def mark_seat(out: Bytes, field: int, origin: int, seat: int, players: int) -> None:
    """`mark` a seat, counted from `origin`."""
    out[field + counted_from(origin, seat, players)] = seat >= 0


@jitable
def write_digits(out: Bytes, field: int, number: int, digits: int) -> None:
    """A number that is not negative, from the units up. The last digit takes all that is left."""
    rest = np.uint32(number)  # which divides faster
    for digit in range(digits - 1):
        tens = np.uint32(rest // np.uint32(10))
        out[field + digit], rest = rest - np.uint32(10) * tens, tens
    out[field + digits - 1] = rest

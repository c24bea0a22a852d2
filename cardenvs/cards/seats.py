"""Counting around the table."""

from cardenvs.compiler.intrinsics import either, is_always
from cardenvs.compiler.jit import jitable


@jitable
def counted_from(origin: int, seat: int, players: int) -> int:
    """How many places `seat` comes after `origin`."""
    if is_always(players == 4):
        return (seat - origin) & 3
    return seat - origin + either(seat < origin, players, 0)


@jitable
def place_after(origin: int, places: int, players: int) -> int:
    """The seat that comes `places` after `origin`: the opposite of `counted_from`."""
    if is_always(players == 4):
        return (origin + places) & 3
    return origin + places - either(origin + places >= players, players, 0)

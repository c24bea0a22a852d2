"""Sets of small numbers (cards, seats, actions) as the bits of an int64."""

from cardenvs.compiler.intrinsics import count_ones, either, leading_zeros, nth_one, trailing_zeros
from cardenvs.compiler.jit import jitable
from cardenvs.engine.chance import draw

size = count_ones
first = trailing_zeros
nth = nth_one  # (numbers, n): the member that has `n` smaller ones


def set_of(*numbers: int) -> int:
    return sum(1 << number for number in set(numbers))


def members(numbers: int) -> list[int]:
    """The numbers in a set, from Python."""
    numbers = int(numbers)
    return [number for number in range(numbers.bit_length()) if numbers >> number & 1]


@jitable
def only(number: int) -> int:
    return 1 << number


@jitable
def below(number: int) -> int:
    """The set of all smaller numbers; `number` is at most 63."""
    return ~(-1 << number)


@jitable
def has(numbers: int, number: int) -> bool:
    return numbers >> number & 1 != 0


@jitable
def last(numbers: int) -> int:
    """The largest member, or -1 if there is none."""
    return 63 - leading_zeros(numbers)


@jitable
def without_first(numbers: int) -> int:
    return numbers & (numbers - 1)


@jitable
def random_member(numbers: int, random: int) -> int:
    """The set must not be empty."""
    return nth(numbers, draw(random, size(numbers)))


@jitable
def next_after(numbers: int, number: int) -> int:
    """The next larger member, or else the smallest: whose turn it is."""
    later = numbers & -2 << number
    return first(either(later, later, numbers))


@jitable
def next_from(numbers: int, number: int) -> int:
    """As `next_after`, but the number itself if it is a member."""
    later = numbers & -1 << number
    return first(either(later, later, numbers))


@jitable
def bytes_with(word: int, number: int) -> int:
    """Which of the four lowest bytes, each a set, have this number."""
    return (word >> number & 0x01010101) * 0x01020408 >> 24 & 15

"""Named fields in a flat int8 observation.

A game declares its fields as a class. In a kernel, each attribute of that class is the offset
at which its field starts.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from cardenvs.core.intrinsics import either, is_always
from cardenvs.core.jit import jitable
from cardenvs.core.struct import Bytes, declared, resolve

AMOUNT_LIMIT = 100  # where scores and counts of rounds saturate


@dataclass(frozen=True)
class Field:
    """One field of a layout: `observation[field.slice].reshape(field.shape)`."""

    slice: slice
    shape: tuple[int, ...]
    low: int
    high: int
    meaning: str


@dataclass(frozen=True)
class _Feature:
    meaning: str
    shape: tuple[int | str, ...]
    low: int
    high: int | str


def feature(meaning: str, *shape: int | str, low: int = 0, high: int | str = 1) -> Any:
    """Declare a field. Named sizes come from the options; a size of 0 leaves the field out."""
    return _Feature(meaning, shape or (1,), low, high)


def offsets_dtype(features: type) -> np.dtype[Any]:
    return np.dtype([(name, np.int16) for name in declared(features, _Feature)], align=True)


class Layout(Mapping[str, slice]):
    """Maps the names of an observation's fields to their slices. `fields` says more."""

    def __init__(self, features: type, sizes: Mapping[str, int]) -> None:
        self.fields: dict[str, Field] = {}
        self.size = 0
        for name, spec in declared(features, _Feature).items():
            shape = tuple(resolve(size, sizes) for size in spec.shape)
            if length := math.prod(shape):
                where = slice(self.size, self.size + length)
                high = resolve(spec.high, sizes)
                self.fields[name] = Field(where, shape, spec.low, high, spec.meaning)
                self.size += length
        self.low = np.empty(self.size, np.int8)
        self.high = np.empty(self.size, np.int8)
        for field in self.fields.values():
            self.low[field.slice], self.high[field.slice] = field.low, field.high

    def __getitem__(self, name: str) -> slice:
        return self.fields[name].slice

    def __iter__(self) -> Iterator[str]:
        return iter(self.fields)

    def __len__(self) -> int:
        return len(self.fields)

    def __repr__(self) -> str:
        return f"Layout({', '.join(f'{name}={at.start}:{at.stop}' for name, at in self.items())})"


@jitable
def counted_from(origin: int, seat: int, players: int) -> int:
    """How many places `seat` comes after `origin`."""
    if is_always(players == 4):
        return (seat - origin) & 3
    return seat - origin + either(seat < origin, players, 0)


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
def place_after(origin: int, places: int, players: int) -> int:
    """The seat that comes `places` after `origin`: the opposite of `counted_from`."""
    if is_always(players == 4):
        return (origin + places) & 3
    return origin + places - either(origin + places >= players, players, 0)


@jitable
def write_digits(out: Bytes, field: int, number: int, digits: int) -> None:
    """A number that is not negative, from the units up. The last digit takes all that is left."""
    rest = np.uint32(number)  # which divides faster
    for digit in range(digits - 1):
        tens = np.uint32(rest // np.uint32(10))
        out[field + digit], rest = rest - np.uint32(10) * tens, tens
    out[field + digits - 1] = rest


@jitable
def saturate(amount: int) -> int:
    return max(-AMOUNT_LIMIT, min(AMOUNT_LIMIT, amount))

"""Named fields in a flat int8 observation.

A game declares its fields as a class. In a kernel, each attribute of that class is the offset
at which its field starts.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from cardenvs.compiler.jit import jitable
from cardenvs.compiler.records import declared, resolve

MAX_SIZE = 2**15 - 1  # an offset is an int16
AMOUNT_LIMIT = 100  # where scores and counts of rounds saturate


@dataclass(frozen=True)
class Field:
    """One field of a `Layout`. Read it with `observation[field.slice].reshape(field.shape)`.

    Attributes:
        slice: Where it lies in the flat array.
        shape: Its dimensions. A single number has the shape `(1,)`.
        low: The least value of an entry.
        high: The greatest value of an entry.
        meaning: What it holds, in words.
        axes: Its dimensions as the game declares them: numbers, or names such as `"seats"`.
    """

    slice: slice
    shape: tuple[int, ...]
    low: int
    high: int
    meaning: str
    axes: tuple[int | str, ...] = ()


@dataclass(frozen=True)
class _Feature:
    meaning: str
    shape: tuple[int | str, ...]
    low: int
    high: int | str


def feature(meaning: str, *shape: int | str, low: int = 0, high: int | str = 1) -> Any:
    """Declare a field of an observation, as an attribute of the game's observation class.

    The fields lie in the order written. In a kernel, `rules.at.name` is the offset at which one
    starts, and its entries follow in row-major order.

    Args:
        meaning: What it holds, in words.
        *shape: Its dimensions, each a number or a name from `Setup.sizes`, such as `"seats"`.
            Without any, it is one number. A size of 0 leaves the field out, and its offset is -1.
        low: The least value of an entry, from -128.
        high: The greatest value of an entry, up to 127, or a name from `Setup.sizes`.

    Returns:
        The declaration. It is checked when the `GameSpec` is made, and at each `load`.
    """
    return _Feature(meaning, shape or (1,), low, high)


def offsets_dtype(features: type) -> np.dtype[Any]:
    return np.dtype([(name, np.int16) for name in declared(features, _Feature)], align=True)


class Layout(Mapping[str, slice]):
    """Maps the name of each field of an observation to its slice.

    Made by `cardenvs.load`, as `game.layout` and `game.state_layout`. An observation is a flat
    int8 array, and `observation[layout["hand"]]` picks a field out of it. The fields and their
    sizes depend on the game's options.

    Attributes:
        fields (dict[str, Field]): The shape, bounds and meaning of each field, by name.
        size (int): The length of the whole array.
        low (numpy.ndarray): The least value of each of its entries.
        high (numpy.ndarray): The greatest value of each of its entries.
    """

    def __init__(self, features: type, sizes: Mapping[str, int]) -> None:
        self.fields: dict[str, Field] = {}
        self.size = 0
        for name, spec in declared(features, _Feature).items():
            shape = tuple(resolve(size, sizes) for size in spec.shape)
            if length := math.prod(shape):
                if self.size > MAX_SIZE:
                    raise ValueError(f"the field {name!r} must start within {MAX_SIZE:,} bytes")
                where = slice(self.size, self.size + length)
                high = resolve(spec.high, sizes)
                if not -128 <= spec.low <= high <= 127:
                    raise ValueError(
                        f"the field {name!r} must lie within -128 to 127, not {spec.low} to {high}"
                    )
                self.fields[name] = Field(where, shape, spec.low, high, spec.meaning, spec.shape)
                self.size += length
        if not self.size:
            raise ValueError(f"{features.__name__} must have at least one `feature`")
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
def saturate(amount: int) -> int:
    return max(-AMOUNT_LIMIT, min(AMOUNT_LIMIT, amount))

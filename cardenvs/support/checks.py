"""Checks on what callers pass. Numba checks no bounds, so nothing may reach it unchecked."""

import math
import operator
import unicodedata
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cardenvs.support.arrays import Bools, Ints

_BOOLS = (bool, np.bool_)


def shown(value: object) -> str:
    try:
        return repr(value)
    except RecursionError:
        return "brackets nested that deeply"


def integer(name: str, value: Any) -> int:
    """`value` as an int, from any integer type but bool."""
    if not isinstance(value, _BOOLS):
        try:
            return operator.index(value)
        except TypeError:
            pass
    raise TypeError(f"{name} must be an integer, not {shown(value)}")


def whole_number(name: str, value: object, low: int, high: int | None = None) -> int:
    number = integer(name, value)
    if number < low or (high is not None and number > high):
        accepted = f"at least {low}" if high is None else f"from {low:,} to {high:,}"
        raise ValueError(f"{name} must be {accepted}, not {number}")
    return number


def flag(name: str, value: object) -> bool:
    if not isinstance(value, _BOOLS):
        raise TypeError(f"{name} must be True or False, not {shown(value)}")
    return bool(value)


def real_number(name: str, value: object, low: float, high: float | None = None) -> float:
    if not isinstance(value, Real) or isinstance(value, _BOOLS):
        raise TypeError(f"{name} must be a number, not {shown(value)}")
    number = float(value)
    if not (math.isfinite(number) and number >= low and (high is None or number <= high)):
        accepted = f"finite and at least {low}" if high is None else f"from {low} to {high}"
        raise ValueError(f"{name} must be {accepted}, not {value}")
    return number


def plain_text(name: str, value: object, longest: int) -> str:
    """Text without control characters, which would act on a terminal."""
    if not isinstance(value, str):
        raise TypeError(f"{name} must be text, not {shown(value)}")
    if len(value) > longest:
        raise ValueError(f"{name} must have at most {longest:,} characters, not {len(value):,}")
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in value):
        raise ValueError(f"{name} must have no control characters, unlike {value!r}")
    return value


def integers(name: str, values: ArrayLike, length: int | None = None) -> NDArray[Any]:
    """`values` as a one-dimensional array of some integer type."""
    array = np.asarray(values)
    if array.size and array.dtype.kind not in "iu":
        raise TypeError(f"{name} must be integers of at most 64 bits, not {array.dtype}")
    _check_length(name, array, length)
    return array if array.size else array.astype(np.int64)


def indices(
    name: str, values: ArrayLike, limit: int, length: int | None = None, low: int = 0
) -> Ints:
    """A fresh array of `values`, each of them in `range(low, limit)`."""
    array = integers(name, values, length)
    if array.size and (array.min() < low or array.max() >= limit):
        position = ((array < low) | (array >= limit)).argmax()
        raise ValueError(
            f"{name} must be from {low} to {limit - 1}, but {name}[{position}] is {array[position]}"
        )
    return array.astype(np.int64)


def flags(name: str, values: ArrayLike, length: int) -> Bools:
    """A fresh array of one bool a row."""
    array = np.array(values)
    if array.dtype != np.bool_:
        raise TypeError(f"{name} must be a mask of bools, not {array.dtype}")
    _check_length(name, array, length)
    return array


def _check_length(name: str, array: NDArray[Any], length: int | None) -> None:
    if array.ndim != 1 or length not in (None, len(array)):
        expected = "one dimension" if length is None else f"shape ({length},)"
        raise ValueError(f"{name} must have {expected}, not shape {array.shape}")

"""Records and rows for kernels that run as plain Python, as they do under NUMBA_DISABLE_JIT=1.

NumPy's own would give an int8 where compiled code reads an int64, take a negative index, and
refuse a value that compiled code cuts down to size.
"""

from functools import cache
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

IS_INTERPRETED = bool(vars(numba.config)["DISABLE_JIT"])


def as_int64(number: int) -> int:
    """What is left of a number in 64 bits."""
    return (int(number) + 2**63) % 2**64 - 2**63


class PlainRow:
    """An array of one dimension. Every index is checked."""

    def __init__(self, items: NDArray[Any]) -> None:
        self.items = items

    def __len__(self) -> int:
        return len(self.items)

    def __getitem__(self, index: int) -> Any:
        return self.span(index, 1).item()

    def __setitem__(self, index: int, value: Any) -> None:
        self.span(index, 1)[0] = _fitted(value, self.items.dtype)

    def __repr__(self) -> str:
        return repr(self.items.tolist())

    def span(self, at: int, count: int) -> NDArray[Any]:
        if not 0 <= at <= len(self.items) - count:
            where = f"index {at}" if count == 1 else f"the span {at}:{at + count}"
            raise IndexError(f"{where} is out of bounds for a row of {len(self.items)}")
        return self.items[int(at) : int(at) + count]


class PlainStruct:
    """One record, with its fields as attributes. `_records` is an array of that one."""

    _records: NDArray[Any]

    def __init__(self, records: NDArray[Any]) -> None:
        vars(self)["_records"] = records

    def __getattr__(self, name: str) -> Any:
        field = self._field(name)
        if field.ndim > 1:
            return PlainRow(field.reshape(-1))
        return PlainStruct(field) if field.dtype.names else field.item()

    def __setattr__(self, name: str, value: Any) -> None:
        field = self._field(name)
        field[0] = _fitted(value, field.dtype)

    def __dir__(self) -> list[str]:
        return list(self._records.dtype.names or ())

    def __repr__(self) -> str:
        return f"Record({', '.join(f'{name}={getattr(self, name)}' for name in dir(self))})"

    def _field(self, name: str) -> NDArray[Any]:
        try:
            field: NDArray[Any] = vars(self)["_records"][name]
        except (KeyError, ValueError):
            raise AttributeError(f"the record has no field {name!r}") from None
        return field


def opened(array: NDArray[Any], index: int) -> Any:
    """An array's n-th record, or the n-th of its rows. One of one dimension is a single row."""
    if array.dtype.names:
        return PlainStruct(PlainRow(array).span(index, 1))
    return PlainRow(PlainRow(np.atleast_2d(array)).span(index, 1)[0])


def _fitted(value: Any, dtype: np.dtype[Any]) -> Any:
    if dtype.kind not in "iu":
        return value
    low, count = _range_of(dtype)
    return (int(value) - low) % count + low


@cache
def _range_of(dtype: np.dtype[Any]) -> tuple[int, int]:
    return int(np.iinfo(dtype).min), 2 ** (8 * dtype.itemsize)

"""Records and rows for kernels that run as plain Python, as they do under NUMBA_DISABLE_JIT=1.

NumPy's own would give an int8 where compiled code reads an int64, take a negative index, and
refuse a value that compiled code cuts down to size.
"""

from collections.abc import Callable
from functools import cache, cached_property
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
        if not 0 <= index < len(self.items):
            self._refuse(f"index {index}")
        return self.items.item(int(index))

    def __setitem__(self, index: int, value: Any) -> None:
        if not 0 <= index < len(self.items):
            self._refuse(f"index {index}")
        self.items[int(index)] = _fitter(self.items.dtype)(value)

    def __repr__(self) -> str:
        return repr(self.items.tolist())

    def span(self, at: int, count: int) -> NDArray[Any]:
        if not 0 <= at <= len(self.items) - count:
            self._refuse(f"index {at}" if count == 1 else f"the span {at}:{at + count}")
        return self.items[int(at) : int(at) + count]

    def _refuse(self, where: str) -> None:
        raise IndexError(f"{where} is out of bounds for a row of {len(self.items)}")


class PlainStruct:
    """One record, with its fields as attributes. `_records` is an array of that one."""

    _records: NDArray[Any]

    def __new__(cls, records: NDArray[Any]) -> "PlainStruct":
        struct = object.__new__(_with_fields(records.dtype))
        vars(struct)["_records"] = records
        return struct

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"the record has no field {name!r}")

    def __setattr__(self, name: str, value: Any) -> None:
        field = self._field(name)
        field[0] = _fitter(field.dtype)(value)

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


@cache
def _with_fields(record: np.dtype[Any]) -> type[PlainStruct]:
    """A class that reads each field by a property, which is much faster than `__getattr__`."""

    def reader(name: str) -> Any:
        if record[name].shape:
            return cached_property(lambda self: PlainRow(self._records[name].reshape(-1)))
        if record[name].names:
            return cached_property(lambda self: PlainStruct(self._records[name]))
        return property(lambda self: self._records[name].item())

    return type("Record", (PlainStruct,), {name: reader(name) for name in record.names or ()})


def opened(array: NDArray[Any], index: int) -> Any:
    """An array's n-th record, or the n-th of its rows. One of one dimension is a single row."""
    if array.dtype.names:
        return PlainStruct(PlainRow(array).span(index, 1))
    return PlainRow(PlainRow(np.atleast_2d(array)).span(index, 1)[0])


@cache
def _fitter(dtype: np.dtype[Any]) -> Callable[[Any], Any]:
    """What is left of a value once it is stored."""
    if dtype.kind not in "iu":
        return lambda value: value
    low, count = int(np.iinfo(dtype).min), 2 ** (8 * dtype.itemsize)
    return lambda value: (int(value) - low) % count + low

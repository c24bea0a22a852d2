"""NumPy records declared as classes, so that kernels have named and type-checked fields."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from types import SimpleNamespace
from typing import Any, TypeVar

import numpy as np
from numpy.typing import DTypeLike

from cardenvs.support.arrays import Records

# The bool that stands before the `rare` or `live` fields. Only the rules use its value.
DIVIDER = "is_usual"

Declared = TypeVar("Declared")


@dataclass(frozen=True)
class _Member:
    dtype: DTypeLike
    shape: tuple[int | str, ...]
    comes_last: bool


def member(dtype: DTypeLike, *shape: int | str, rare: bool = False, live: bool = False) -> Any:
    """Declare a field of a record, as an attribute of a subclass of `BaseState` or `BaseRules`.

    Args:
        dtype: The NumPy type in which it is stored. A kernel reads any integer as an int64, and
            a value that does not fit wraps around without an error.
        *shape: The size of an array: a number, or `"players"` or `"cards"` for the most that the
            game can have. Without any, the field is one number.
        rare: For a field of the state that most moves do not touch. It is kept off the cache
            lines that every move needs.
        live: For a field of the rules. It may differ from its default without the loss of the
            fast path, in which the other fields are constants.

    Returns:
        The declaration.
    """
    return _Member(dtype, shape, rare or live)


def declared(declaration: type, kind: type[Declared]) -> dict[str, Declared]:
    """The attributes of a class and its bases that are of one kind, in the order written."""
    return {
        name: value
        for base in reversed(declaration.__mro__)
        for name, value in vars(base).items()
        if isinstance(value, kind)
    }


def resolve(size: int | str, sizes: Mapping[str, int]) -> int:
    if isinstance(size, str) and size not in sizes:
        raise ValueError(f"a field names the size {size!r}, but the sizes are {', '.join(sizes)}")
    return sizes[size] if isinstance(size, str) else size


def record_dtype(declaration: type, sizes: Mapping[str, int], **more: DTypeLike) -> np.dtype[Any]:
    """The fields as declared, but with the DIVIDER before those that come last."""
    members = declared(declaration, _Member)
    fields = {
        name: np.dtype((field.dtype, tuple(resolve(size, sizes) for size in field.shape)))
        for name, field in members.items()
    } | {name: np.dtype(dtype) for name, dtype in more.items()}
    last = {name: fields.pop(name) for name, field in members.items() if field.comes_last}
    # Long arrays, of which few seats use little, follow the rest. Alignment orders each group.
    first = sorted(fields.items(), key=lambda field: (field[1].itemsize > 32, -field[1].alignment))
    rest = sorted(last.items(), key=lambda field: field[1].alignment)
    return np.dtype([*first, (DIVIDER, np.bool_), *rest], align=True)


def copied(records: Records) -> Records:
    """NumPy's own `copy` goes field by field, which for one record takes ten times as long."""
    return np.ndarray(len(records), records.dtype, bytearray(records.tobytes()))


def offset_of(record: np.dtype[Any], name: str) -> int:
    return int(record.fields[name][1])  # type: ignore[index]


def dtype_of(record: np.dtype[Any], name: str) -> np.dtype[Any] | None:
    return record[name] if name in (record.names or ()) else None


def as_plain(record: Any) -> Any:
    """A record's fields as Python's own numbers and lists, which cannot overflow."""
    names, arrays, records = _names_in(record.dtype)
    fields = vars(plain := SimpleNamespace())
    fields.update(zip(names, record.item(), strict=True))
    for name in arrays:
        fields[name] = fields[name].tolist()
    for name in records:
        fields[name] = as_plain(record[name])
    return plain


@cache
def _names_in(record: np.dtype[Any]) -> tuple[list[str], list[str], list[str]]:
    """Of all fields, of the arrays, and of the inner records. Every replayed move asks for them."""
    names = list(record.names or ())
    return names, [n for n in names if record[n].shape], [n for n in names if record[n].names]

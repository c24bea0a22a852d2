"""Calls whose meaning depends on the game, which is known by the type of the record passed."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.np.numpy_support import from_dtype

from cardenvs.compiler.emitting import Code, View, emitted
from cardenvs.compiler.interpreter import PlainRow
from cardenvs.compiler.jit import bound
from cardenvs.compiler.views import Row, on_stack, pair

# By a record's dtype, and by numba's type for it.
_OWNERS: dict[Any, Any] = {}


def bind(owner: object, *dtypes: np.dtype[Any]) -> None:
    """Make `owner` the one whose attributes the functions below use for these records."""
    for dtype in dtypes:
        _OWNERS[dtype] = _OWNERS[from_dtype(dtype)] = owner


def owners_function(name: str) -> Callable[..., Any]:
    """A function `(record, ...)` that calls the owner's function of this name."""

    def call(*arguments: Any) -> Any:
        return getattr(_OWNERS[arguments[0]._records.dtype], name)(*arguments)

    return bound(call, lambda struct, *_: getattr(_OWNERS[struct.record], name))


def owners_constant(name: str) -> Callable[[Any], Any]:
    """A function `(record)` that gives the record, with the owner's bytes as its first fields.

    The compiler folds those into the code. The caller must know that they are the same anyway.
    """
    return _with_constant(name, lambda record: getattr(_OWNERS[record], name))


def given_constant(fields: bytes) -> Callable[[Any], Any]:
    """As `owners_constant`, with these bytes."""
    return _with_constant("given", lambda _: fields)


def _with_constant(name: str, bytes_of: Callable[[Any], bytes]) -> Callable[[Any], Any]:
    def emit(code: Code, struct: View) -> Any:
        content = cgutils.make_bytearray(bytes_of(struct.kind.record))
        constant = cgutils.global_constant(code.module, name, content)
        constant.align = 8
        return pair(code, constant, code.extract_value(struct.value, 1))

    return emitted(emit, result=None)(lambda record: record)


def owners_scratch(name: str) -> Callable[[Any], Any]:
    """A function `(record)` that gives as many unfilled bytes on the stack as the owner names."""

    def in_python(record: Any) -> Any:
        return PlainRow(np.zeros(getattr(_OWNERS[record._records.dtype], name), np.int8))

    def emit(code: Code, struct: View) -> Any:
        return on_stack(code.context, code, row, getattr(_OWNERS[struct.kind.record], name))

    row = Row(types.int8, "out")
    return emitted(emit, row)(in_python)

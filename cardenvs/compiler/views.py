"""How kernels see memory: a record as a `Struct`, and an array in or beside it as a `Row`.

Unlike numba's own records and arrays, these give every integer as an int64, never provide for
negative indices, and tell LLVM that a store to one space leaves the others alone. With
NUMBA_BOUNDSCHECK=1, every index is checked.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import lower_getattr_generic, lower_setattr_generic
from numba.core.typing.templates import (
    AbstractTemplate,
    AttributeTemplate,
    infer_getattr,
    infer_global,
)
from numba.extending import lower_builtin, models, register_model
from numba.np.numpy_support import from_dtype

from cardenvs.compiler.interpreter import PlainRow, opened
from cardenvs.compiler.jit import builtin
from cardenvs.compiler.records import DIVIDER

BYTE, WORD = ir.IntType(8), ir.IntType(64)


class Struct(types.Type):
    """A record at `data`. That may be a constant: from the DIVIDER on, fields come from `live`."""

    def __init__(self, record: Any, space: str) -> None:
        self.record, self.space = record, space
        super().__init__(f"{space}{record._code}")

    @property
    def key(self) -> Any:
        return self.record, self.space


class Row(types.Type):
    def __init__(self, item: Any, space: str) -> None:
        self.item, self.space = item, space
        super().__init__(f"{space}_row_{item}")


@register_model(Struct)
class _StructModel(models.StructModel):
    def __init__(self, manager: Any, struct: Struct) -> None:
        super().__init__(manager, struct, [("data", types.voidptr), ("live", types.voidptr)])


@register_model(Row)
class _RowModel(models.StructModel):
    def __init__(self, manager: Any, row: Row) -> None:
        super().__init__(manager, row, [("data", types.voidptr), ("length", types.int64)])


def pair(builder: Any, first: Any, second: Any) -> Any:
    """The value of a `Struct` or a `Row`."""
    return cgutils.pack_struct(builder, [builder.bitcast(first, BYTE.as_pointer()), second])


def address(context: Any, builder: Any, row: Row, value: Any, index: Any, count: int = 1) -> Any:
    """Of `count` items of a row."""
    if context.enable_boundscheck:
        for end in (index, builder.add(index, WORD(count - 1))):
            cgutils.do_boundscheck(context, builder, end, builder.extract_value(value, 1))
    items = context.get_data_type(row.item).as_pointer()
    data = builder.bitcast(builder.extract_value(value, 0), items)
    return builder.gep(data, [index], inbounds=True)


def tagged(access: Any, owner: Row | Struct) -> Any:
    """Mark a load or store as touching only rows of this type, or only plain fields."""
    module = access.module
    kind = module.add_metadata([owner.name, module.add_metadata(["cardenvs"]), WORD(0)])
    access.set_metadata("tbaa", module.add_metadata([kind, kind, WORD(0)]))
    return access


def _as_seen(stored: Any, space: str) -> Any:
    if isinstance(stored, types.NestedArray):
        return Row(stored.dtype, space)
    if isinstance(stored, types.Record):
        return Struct(stored, space)
    return types.int64 if isinstance(stored, types.Integer) else stored


def _load(context: Any, builder: Any, owner: Row | Struct, pointer: Any, stored: Any) -> Any:
    pointer = builder.bitcast(pointer, context.get_data_type(stored).as_pointer())
    value = tagged(builder.load(pointer), owner)
    if stored == types.boolean:
        return builder.icmp_unsigned("!=", value, BYTE(0))
    return context.cast(builder, value, stored, _as_seen(stored, owner.space))


def _store(context: Any, builder: Any, owner: Any, pointer: Any, stored: Any, *given: Any) -> None:
    value = context.get_value_as_data(builder, stored, context.cast(builder, *given, stored))
    tagged(builder.store(value, builder.bitcast(pointer, value.type.as_pointer())), owner)


def _field(builder: Any, struct: Struct, value: Any, name: str) -> Any:
    record = struct.record
    offset = record.offset(name)
    is_live = DIVIDER in record.fields and offset >= record.offset(DIVIDER)
    return builder.gep(builder.extract_value(value, int(is_live)), [WORD(offset)], inbounds=True)


@infer_getattr
class _Fields(AttributeTemplate):
    key = Struct

    def generic_resolve(self, struct: Struct, name: str) -> Any:  # type: ignore[override]
        if name in struct.record.fields:
            return _as_seen(struct.record.typeof(name), struct.space)
        return None


@lower_getattr_generic(Struct)
def _get_field(context: Any, builder: Any, struct: Struct, value: Any, name: str) -> Any:
    pointer, stored = _field(builder, struct, value, name), struct.record.typeof(name)
    if isinstance(stored, types.NestedArray):
        return pair(builder, pointer, WORD(stored.nitems))
    if isinstance(stored, types.Record):
        return pair(builder, pointer, pointer)
    return _load(context, builder, struct, pointer, stored)


@lower_setattr_generic(Struct)
def _set_field(context: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    struct, given = signature.args
    pointer = _field(builder, struct, values[0], name)
    _store(context, builder, struct, pointer, struct.record.typeof(name), values[1], given)


def _on_rows(operation: Any, signature: Callable[..., Any]) -> Any:
    class Template(AbstractTemplate):
        key = operation

        def generic(self, arguments: Any, keywords: Any) -> Any:
            row, *others = arguments
            fits = all(isinstance(each, types.Number | types.Boolean) for each in others)
            return signature(row, *others) if isinstance(row, Row) and fits else None

    infer_global(operation, types.Function(Template))
    return lower_builtin(operation, Row, types.VarArg(types.Any))


@_on_rows(len, lambda row: types.int64(row))
def _length(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.extract_value(values[0], 1)


@_on_rows(operator.getitem, lambda row, _: _as_seen(row.item, row.space)(row, types.int64))
def _get_item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    row = signature.args[0]
    return _load(context, builder, row, address(context, builder, row, *values), row.item)


@_on_rows(operator.setitem, lambda row, _, item: types.none(row, types.int64, item))
def _set_item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    row, _, given = signature.args
    pointer = address(context, builder, row, *values[:2])
    _store(context, builder, row, pointer, row.item, values[2], given)
    return context.get_dummy_value()


def _opener(space: str) -> Callable[[Any, int], Any]:
    """A function `(array, n)` for a contiguous array's n-th record, or the n-th of its rows."""

    def signature(_: Any, array: Any, index: Any) -> Any:
        view = Struct if isinstance(array.dtype, types.Record) else Row
        return view(array.dtype, space)(array, index) if array.layout == "C" else None

    def emit(context: Any, builder: Any, called: Any, values: Any) -> Any:
        array = context.make_array(called.args[0])(context, builder, values[0])
        shape = cgutils.unpack_tuple(builder, array.shape)
        is_struct = isinstance(called.return_type, Struct)
        if context.enable_boundscheck:
            rows = shape[0] if is_struct or len(shape) == 2 else WORD(1)
            cgutils.do_boundscheck(context, builder, values[1], rows)
        start = values[1] if is_struct else builder.mul(values[1], shape[-1])
        data = builder.bitcast(builder.gep(array.data, [start], inbounds=True), BYTE.as_pointer())
        return pair(builder, data, data if is_struct else shape[-1])

    return builtin(lambda array, index: opened(array, index), signature, emit)


state_at = _opener("state")
rules_at = _opener("rules")
# An array of one dimension counts as a single row.
row_at = _opener("out")


def _rest_in_python(row: Any, at: int) -> Any:
    return PlainRow(row.span(at, len(row) - at))


def _emit_rest(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    row, at = values
    length = builder.sub(builder.extract_value(row, 1), at)
    return pair(builder, address(context, builder, signature.args[0], row, at), length)


# (row, at): its items from there on.
rest_of = builtin(_rest_in_python, lambda _, row, at: row(row, at), _emit_rest)


def scratch(dtype: Any, length: int) -> Callable[[], Any]:
    """A function that gives an unfilled row on the stack, good until its caller returns."""
    row = Row(from_dtype(np.dtype(dtype)), "out")
    return builtin(
        lambda: PlainRow(np.zeros(length, dtype)),
        lambda _: row(),
        lambda context, builder, *_: on_stack(context, builder, row, length),
    )


def on_stack(context: Any, builder: Any, row: Row, length: int) -> Any:
    with builder.goto_entry_block():
        data = builder.alloca(ir.ArrayType(context.get_data_type(row.item), length))
    return pair(builder, data, WORD(length))

"""Loads and stores of many bytes at once, each in LLVM and in plain Python."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from cardenvs.compiler.interpreter import PlainStruct, as_int64
from cardenvs.compiler.jit import Function, builtin, kernels_only
from cardenvs.compiler.records import DIVIDER
from cardenvs.compiler.views import BYTE, WORD, address, pair, tagged
from cardenvs.support.arrays import Bytes, Words

Writer: TypeAlias = Callable[[Bytes, int, int], None]


def _procedure(emit: Callable[..., Any], name: Function) -> Function:
    def emit_and_return(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        emit(context, builder, signature.args[0], *values)
        return context.get_dummy_value()

    return builtin(name, lambda _, *arguments: types.none(*arguments), emit_and_return)


def _writer(
    width: int, convert: Callable[[Any, Any], Any], byte_of: Callable[[int, int], int]
) -> Writer:
    """A function `(out, at, word)` that stores `width` bytes at once.

    `convert` makes them all from the word in LLVM, and `byte_of(word, n)` one of them in Python.
    """

    def write(out: Any, at: int, word: int) -> None:
        for number in range(width):
            out[at + number] = byte_of(int(word), number)

    def emit(context: Any, builder: Any, row: Any, out: Any, at: Any, word: Any) -> None:
        value, target = convert(builder, word), address(context, builder, row, out, at, width)
        tagged(builder.store(value, builder.bitcast(target, value.type.as_pointer()), align=1), row)

    return _procedure(emit, write)


def _spread_nibbles(builder: Any, word: Any) -> Any:
    lanes = ir.VectorType(BYTE, 8)
    halves = (builder.bitcast(half, lanes) for half in (word, builder.lshr(word, WORD(4))))
    interleaved = ir.VectorType(ir.IntType(32), 16)([n // 2 + 8 * (n % 2) for n in range(16)])
    spread = builder.shuffle_vector(*halves, interleaved)
    return builder.and_(spread, spread.type([15] * 16))


write_word = _writer(8, lambda _, word: word, lambda word, n: word >> 8 * n)
write_nibbles = _writer(16, _spread_nibbles, lambda word, n: word >> 4 * n & 15)


def flag_writer(length: int, group: int = 8) -> Writer:
    """A function `(out, at, word)` that writes `length` bits as a byte each.

    They are the lowest `group` bits of each of the word's bytes.
    """

    def spread(builder: Any, word: Any) -> Any:
        lanes, source = ir.VectorType(BYTE, length), builder.bitcast(word, ir.VectorType(BYTE, 8))
        picks = ir.VectorType(ir.IntType(32), length)([n // group for n in range(length)])
        bits = lanes([1 << n % group for n in range(length)])
        chosen = builder.and_(builder.shuffle_vector(source, source, picks), bits)
        return builder.zext(builder.icmp_unsigned("==", chosen, bits), lanes)

    return _writer(length, spread, lambda word, n: word >> 8 * (n // group) + n % group & 1)


def _read_word(row: Bytes) -> int:
    return as_int64(sum((int(row[n]) & 0xFF) << 8 * n for n in range(8)))


def _emit_read_word(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    (row,) = signature.args
    data = address(context, builder, row, values[0], WORD(0), 8)
    return tagged(builder.load(builder.bitcast(data, WORD.as_pointer()), align=1), row)


# A row of eight bytes, as one number.
read_word: Callable[[Bytes], int] = builtin(
    _read_word, lambda _, row: types.int64(row), _emit_read_word
)


def _emit_copy_16(context: Any, builder: Any, row: Any, target: Any, source: Any, at: Any) -> None:
    lanes = ir.VectorType(ir.IntType(32), 4).as_pointer()
    target, source = (
        builder.bitcast(address(context, builder, row, each, at, 16), lanes)
        for each in (target, source)
    )
    tagged(builder.store(tagged(builder.load(source, align=16), row), target, align=16), row)


# (target, source, at): rows of bytes, whose addresses at `at` are both multiples of 16.
copy_16: Callable[[Bytes, Bytes, int], None] = _procedure(_emit_copy_16, kernels_only("copy_16"))


def _emit_starts_at_multiple(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    start = builder.ptrtoint(builder.extract_value(values[0], 0), WORD)
    return builder.icmp_unsigned("==", builder.urem(start, values[1]), WORD(0))


# (row, n): whether the row's address is a multiple of n.
starts_at_multiple: Callable[[Bytes, int], bool] = builtin(
    kernels_only("starts_at_multiple"),
    lambda _, *arguments: types.boolean(*arguments),
    _emit_starts_at_multiple,
)


def _clear(row: Any, length: int) -> None:
    row.span(0, length)[:] = 0


def _emit_clear(context: Any, builder: Any, row: Any, out: Any, length: Any) -> None:
    if context.enable_boundscheck:
        address(context, builder, row, out, builder.sub(length, WORD(1)))
    size = builder.mul(length, WORD(context.get_abi_sizeof(context.get_data_type(row.item))))
    cgutils.memset(builder, builder.extract_value(out, 0), size, 0)
    tagged(builder.block.instructions[-1], row)


# (row, length): zero the first items.
clear: Callable[[Any, int], None] = _procedure(_emit_clear, _clear)


def _emit_prefetch(context: Any, builder: Any, view: Any, value: Any, length: Any) -> None:
    data, flag = builder.extract_value(value, 0), ir.IntType(32)
    form = ir.FunctionType(ir.VoidType(), [data.type, flag, flag, flag])
    fetch = cgutils.get_or_insert_function(builder.module, form, "llvm.prefetch.p0")
    with cgutils.for_range_slice(builder, WORD(0), length, WORD(64)) as (offset, _):
        builder.call(fetch, [builder.gep(data, [offset]), flag(1), flag(3), flag(1)])


def _emit_prefetch_state(context: Any, builder: Any, struct: Any, state: Any) -> None:
    _emit_prefetch(context, builder, struct, state, WORD(struct.record.offset(DIVIDER)))


# (row, bytes) and (state): ask for memory that will be needed soon, of a state all but the rare.
prefetch: Callable[[Any, int], None] = _procedure(_emit_prefetch, lambda row, size: None)
prefetch_state: Callable[[Any], None] = _procedure(_emit_prefetch_state, lambda state: None)


def _emit_prefetch_record(context: Any, builder: Any, struct: Any, state: Any) -> None:
    _emit_prefetch(context, builder, struct, state, WORD(struct.record.size))


# With its rare fields.
prefetch_record: Callable[[Any], None] = _procedure(_emit_prefetch_record, lambda state: None)


def _copy(target: Any, source: Any) -> None:
    target._records[:] = source._records


def _emit_copy(context: Any, builder: Any, struct: Any, target: Any, source: Any) -> None:
    target, source = (builder.extract_value(value, 0) for value in (target, source))
    cgutils.raw_memcpy(builder, target, source, WORD(struct.record.size), 1, align=8)


# (target, source)
copy_state: Callable[[Any, Any], None] = _procedure(_emit_copy, _copy)


def _emit_state_on_stack(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    with builder.goto_entry_block():
        words = builder.alloca(ir.ArrayType(WORD, -(-signature.args[0].record.size // 8)))
    return pair(builder, words, builder.bitcast(words, BYTE.as_pointer()))


# (state): an unfilled record of the same type, good until the caller returns.
state_on_stack: Callable[[Any], Any] = builtin(
    lambda state: PlainStruct(np.zeros(1, state._records.dtype)),
    lambda _, struct: struct(struct),
    _emit_state_on_stack,
)


def _copy_items(target: Any, source: Any, count: int) -> None:
    target.span(0, count)[:] = source.span(0, count)


def _emit_copy_items(
    context: Any, builder: Any, row: Any, target: Any, source: Any, count: Any
) -> None:
    for each in (target, source) if context.enable_boundscheck else ():
        address(context, builder, row, each, builder.sub(count, WORD(1)))
    size = context.get_abi_sizeof(context.get_data_type(row.item))
    target, source = (builder.extract_value(each, 0) for each in (target, source))
    cgutils.raw_memcpy(builder, target, source, count, size)


# (target, source, count): the first items, at least one, between rows of one type.
copy_items: Callable[[Any, Any, int], None] = _procedure(_emit_copy_items, _copy_items)

LANES = 8


def _copy_lanes(target: Words, at: int, source: Words, start: int, zeros: int) -> None:
    for lane in range(LANES):
        target[at + lane] = source[start + lane] if lane >= zeros else 0


def _emit_copy_lanes(context: Any, builder: Any, row: Any, *values: Any) -> None:
    (target, at, source, start, zeros), lanes = values, ir.VectorType(ir.IntType(32), LANES)
    target, source = (
        builder.bitcast(address(context, builder, row, *place, LANES), lanes.as_pointer())
        for place in ((target, at), (source, start))
    )
    limit = builder.insert_element(lanes(None), builder.trunc(zeros, lanes.element), WORD(0))
    limits = builder.shuffle_vector(limit, limit, lanes(None))
    is_kept = builder.icmp_signed(">=", lanes(list(range(LANES))), limits)
    kept = builder.select(is_kept, tagged(builder.load(source, align=4), row), lanes(None))
    tagged(builder.store(kept, target, align=4), row)


# (target, at, source, start, zeros): LANES items of 32 bits, with zeros in place of the first ones.
copy_lanes: Callable[[Words, int, Words, int, int], None] = _procedure(
    _emit_copy_lanes, _copy_lanes
)

"""Loads and stores of many bytes at once, each in LLVM and in plain Python."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from cardenvs.compiler.emitting import INT, Code, View, emitted, kernels_only
from cardenvs.compiler.interpreter import PlainStruct, as_int64
from cardenvs.compiler.records import DIVIDER
from cardenvs.compiler.views import BYTE, WORD, pair, tagged
from cardenvs.support.arrays import Bytes, Words

LANES = 8
_BYTES_OF_A_WORD = ir.VectorType(BYTE, 8)

Writer: TypeAlias = Callable[[Bytes, int, int], None]


def _writer(
    width: int, convert: Callable[[Code, Any], Any], byte_of: Callable[[int, int], int]
) -> Writer:
    """A function `(out, at, word)` that stores `width` bytes at once.

    `convert` makes them all from the word in LLVM, and `byte_of(word, n)` one of them in Python.
    """

    @emitted(lambda code, out, at, word: out.store(at, width, convert(code, word), align=1))
    def write(out: Bytes, at: int, word: int) -> None:
        for number in range(width):
            out[at + number] = byte_of(int(word), number)

    return write


def _spread_nibbles(code: Code, word: Any) -> Any:
    low, high = (code.bitcast(half, _BYTES_OF_A_WORD) for half in (word, code.lshr(word, WORD(4))))
    spread = code.shuffled(low, high, (n // 2 + 8 * (n % 2) for n in range(16)))
    return code.and_(spread, spread.type([15] * 16))


write_word = _writer(8, lambda _, word: word, lambda word, n: word >> 8 * n)
write_nibbles = _writer(16, _spread_nibbles, lambda word, n: word >> 4 * n & 15)


def flag_writer(length: int, group: int = 8) -> Writer:
    """A function `(out, at, word)` that writes `length` bits as a byte each.

    They are the lowest `group` bits of each of the word's bytes.
    """

    def spread(code: Code, word: Any) -> Any:
        lanes, source = ir.VectorType(BYTE, length), code.bitcast(word, _BYTES_OF_A_WORD)
        bits = lanes([1 << n % group for n in range(length)])
        chosen = code.and_(code.shuffled(source, source, (n // group for n in range(length))), bits)
        return code.zext(code.icmp_unsigned("==", chosen, bits), lanes)

    return _writer(length, spread, lambda word, n: word >> 8 * (n // group) + n % group & 1)


@emitted(lambda _, row: row.load(WORD(0), 8, WORD, align=1), types.int64)
def read_word(row: Bytes) -> int:
    """A row of eight bytes, as one number."""
    return as_int64(sum((int(row[n]) & 0xFF) << 8 * n for n in range(8)))


def _copy_16(code: Code, target: View, source: View, at: Any) -> None:
    target.store(at, 16, source.load(at, 16, ir.VectorType(INT, 4), align=16), align=16)


def _starts_at_multiple(code: Code, row: View, number: Any) -> Any:
    return code.icmp_unsigned("==", code.urem(code.ptrtoint(row.data, WORD), number), WORD(0))


# (target, source, at): rows of bytes, whose addresses at `at` are both multiples of 16.
copy_16: Callable[[Bytes, Bytes, int], None] = kernels_only(_copy_16)
# (row, n): whether the row's address is a multiple of n.
starts_at_multiple: Callable[[Bytes, int], bool] = kernels_only(_starts_at_multiple, types.boolean)


def _clear(code: Code, row: View, length: Any) -> None:
    size = row.bytes_of_first(length)
    cgutils.memset(code, row.data, size, 0)
    tagged(code.block.instructions[-1], row.kind)


@emitted(_clear)
def clear(row: Any, length: int) -> None:
    """Zero the first items."""
    row.span(0, length)[:] = 0


def _prefetch(code: Code, view: View, size: Any) -> None:
    data = view.data
    with cgutils.for_range_slice(code, WORD(0), size, WORD(64)) as (offset, _):
        line = code.gep(data, [offset])
        code.intrinsic("llvm.prefetch.p0", ir.VoidType(), line, INT(1), INT(3), INT(1))


@emitted(_prefetch)
def prefetch(row: Any, size: int) -> None:
    """Ask for so many bytes, which will be needed soon."""


@emitted(lambda code, state: _prefetch(code, state, WORD(state.kind.record.offset(DIVIDER))))
def prefetch_state(state: Any) -> None:
    """All but its rare fields."""


@emitted(lambda code, state: _prefetch(code, state, WORD(state.kind.record.size)))
def prefetch_record(state: Any) -> None:
    """With its rare fields."""


def _copy_state(code: Code, target: View, source: View) -> None:
    cgutils.raw_memcpy(code, target.data, source.data, WORD(target.kind.record.size), 1, align=8)


@emitted(_copy_state)
def copy_state(target: Any, source: Any) -> None:
    target._records[:] = source._records


@emitted(lambda code, state: cgutils.memset(code, state.data, WORD(state.kind.record.size), 0))
def clear_state(state: Any) -> None:
    state._records.view(np.uint8)[:] = 0


def _state_on_stack(code: Code, state: View) -> Any:
    with code.goto_entry_block():
        words = code.alloca(ir.ArrayType(WORD, -(-state.kind.record.size // 8)))
    return pair(code, words, code.bitcast(words, BYTE.as_pointer()))


@emitted(_state_on_stack, result=None)
def state_on_stack(state: Any) -> Any:
    """An unfilled record of the same type, good until the caller returns."""
    return PlainStruct(np.zeros(1, state._records.dtype))


def _copy_items(code: Code, target: View, source: View, count: Any) -> None:
    size, _ = (row.bytes_of_first(count) for row in (target, source))  # which checks both
    cgutils.raw_memcpy(code, target.data, source.data, size, 1)


@emitted(_copy_items)
def copy_items(target: Any, source: Any, count: int) -> None:
    """The first items, at least one, between rows of one type."""
    target.span(0, count)[:] = source.span(0, count)


def _copy_lanes(code: Code, target: View, at: Any, source: View, start: Any, zeros: Any) -> None:
    lanes, limits = ir.VectorType(INT, LANES), code.repeated(code.trunc(zeros, INT), LANES)
    is_kept = code.icmp_signed(">=", lanes(list(range(LANES))), limits)
    kept = code.select(is_kept, source.load(start, LANES, lanes, align=4), lanes(None))
    target.store(at, LANES, kept, align=4)


@emitted(_copy_lanes)
def copy_lanes(target: Words, at: int, source: Words, start: int, zeros: int) -> None:
    """LANES items of 32 bits, with zeros in place of the first ones."""
    for lane in range(LANES):
        target[at + lane] = source[start + lane] if lane >= zeros else 0

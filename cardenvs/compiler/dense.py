"""A network's dense layer on integers, a block of outputs at a time, in LLVM and in plain Python.

Integer sums are exact, so every processor gets the same result, with AVX2 or without.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from cardenvs.compiler.interpreter import as_int64
from cardenvs.compiler.jit import builtin
from cardenvs.compiler.views import WORD, address

BLOCK = 64

_SHORT, _INT, _FLOAT = ir.IntType(16), ir.IntType(32), ir.FloatType()
_SHORTS, _INTS = 16, 8  # in a register of AVX2


def _lanes(context: Any, builder: Any, row: Any, value: Any, at: Any, count: int) -> Any:
    """A pointer to so many items of a row, as one vector."""
    start = address(context, builder, row, value, at, count)
    return builder.bitcast(start, ir.VectorType(start.type.pointee, count).as_pointer())


def _shuffled(builder: Any, one: Any, other: Any, picks: list[int]) -> Any:
    return builder.shuffle_vector(one, other, ir.VectorType(_INT, len(picks))(picks))


def _repeated(builder: Any, value: Any, count: int) -> Any:
    first = builder.insert_element(ir.VectorType(value.type, count)(None), value, WORD(0))
    return _shuffled(builder, first, first, [0] * count)


def _sums_of_pairs(context: Any, builder: Any, one: Any, other: Any) -> Any:
    """The products of two vectors of int16, with each two neighbours added up."""
    if "+avx2" in context.codegen().magic_tuple()[2]:
        form = ir.FunctionType(ir.VectorType(_INT, _INTS), [one.type, other.type])
        madd = cgutils.get_or_insert_function(builder.module, form, "llvm.x86.avx2.pmadd.wd")
        return builder.call(madd, [one, other])
    wide = ir.VectorType(_INT, _SHORTS)
    products = builder.mul(builder.sext(one, wide), builder.sext(other, wide))
    halves = (_shuffled(builder, products, products, [*range(n, _SHORTS, 2)]) for n in (0, 1))
    return builder.add(*halves)


def _weighted_sums(out: Any, weights: Any, inputs: Any, values: Any, count: int) -> None:
    rows = weights.items[inputs.span(0, count)[:, None] * BLOCK + np.arange(BLOCK)]
    out.span(0, BLOCK)[:] = values.span(0, count).astype(np.int32) @ rows


def _emit_weighted_sums(context: Any, builder: Any, signature: Any, given: Any) -> Any:
    out, weights, inputs, values = zip(signature.args[:4], given[:4], strict=True)
    zeros = ir.VectorType(_INT, _INTS)(None)
    sums = [cgutils.alloca_once_value(builder, zeros) for _ in range(BLOCK // _INTS)]
    with cgutils.for_range_slice(builder, WORD(0), given[4], WORD(2)) as (at, _):
        two = builder.bitcast(builder.load(_lanes(context, builder, *values, at, 2), align=2), _INT)
        factors = builder.bitcast(_repeated(builder, two, _INTS), ir.VectorType(_SHORT, _SHORTS))
        places = (address(context, builder, *inputs, builder.add(at, WORD(n))) for n in (0, 1))
        starts = [builder.mul(builder.zext(builder.load(n), WORD), WORD(BLOCK)) for n in places]
        for part in range(0, BLOCK, _SHORTS):
            ats = (builder.add(start, WORD(part)) for start in starts)
            rows = [builder.load(_lanes(context, builder, *weights, n, 16), align=2) for n in ats]
            # The processor interleaves within each half of a register, four items at a time.
            for half in (0, 1):
                lanes = (8 * side + 4 * half + n for side in (0, 1) for n in range(4))
                woven = _shuffled(
                    builder, rows[0], rows[1], [m for n in lanes for m in (n, n + _SHORTS)]
                )
                total, more = sums[part // _INTS + half], (woven, factors)
                added = builder.add(builder.load(total), _sums_of_pairs(context, builder, *more))
                builder.store(added, total)
    in_order = [*range(4), *range(8, 12), *range(4, 8), *range(12, 16)]
    for part in range(0, BLOCK, _SHORTS):
        low, high = (builder.load(sums[part // _INTS + half]) for half in (0, 1))
        target = _lanes(context, builder, *out, WORD(part), _SHORTS)
        builder.store(_shuffled(builder, low, high, in_order), target, align=4)
    return context.get_dummy_value()


# (out, weights, inputs, values, count): BLOCK sums as int32. The int16 `weights` have BLOCK items
# for each input, and an even `count` of the int32 `inputs` is summed, each times its int16 value.
weighted_sums: Callable[[Any, Any, Any, Any, int], None] = builtin(
    _weighted_sums, lambda _, *arguments: types.none(*arguments), _emit_weighted_sums
)


def _emit_largest(context: Any, builder: Any, signature: Any, given: Any) -> Any:
    # Floats from 0 up are in the order of their bits, and the others come out below 0.
    block = builder.load(
        _lanes(context, builder, signature.args[0], given[0], given[1], BLOCK), align=4
    )
    bits = builder.bitcast(block, ir.VectorType(_INT, BLOCK))
    form, name = ir.FunctionType(_INT, [bits.type]), f"llvm.vector.reduce.smax.v{BLOCK}i32"
    top = builder.call(cgutils.get_or_insert_function(builder.module, form, name), [bits])
    return builder.bitcast(
        builder.select(builder.icmp_signed(">", top, _INT(0)), top, _INT(0)), _FLOAT
    )


# (row, at): the largest of BLOCK float32, or 0 if that is larger.
largest_in_block: Callable[[Any, int], np.float32] = builtin(
    lambda row, at: row.span(at, BLOCK).max(initial=0),
    lambda _, *arguments: types.float32(*arguments),
    _emit_largest,
)


def _emit_nonzero(context: Any, builder: Any, signature: Any, given: Any) -> Any:
    block = builder.load(
        _lanes(context, builder, signature.args[0], given[0], given[1], BLOCK), align=1
    )
    return builder.bitcast(builder.icmp_signed("!=", block, block.type(None)), WORD)


# (row, at): which of BLOCK integers are not 0, as a set.
nonzero_in_block: Callable[[Any, int], int] = builtin(
    lambda row, at: as_int64(sum(1 << int(n) for n in np.flatnonzero(row.span(at, BLOCK)))),
    lambda _, *arguments: types.int64(*arguments),
    _emit_nonzero,
)

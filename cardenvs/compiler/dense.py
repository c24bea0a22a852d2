"""A network's dense layer on integers, a block of outputs at a time, in LLVM and in plain Python.

Integer sums are exact, so every processor gets the same result, with AVX or without.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from cardenvs.compiler.emitting import INT, Code, View, emitted
from cardenvs.compiler.interpreter import as_int64
from cardenvs.compiler.views import WORD

BLOCK = 64

# By the processor's feature: the int16 in a register, and its instruction for `_sums_of_pairs`.
_REGISTERS = {"avx512bw": (32, "avx512.pmaddw.d.512"), "avx2": (16, "avx2.pmadd.wd")}


def _sums_of_pairs(code: Code, instruction: str, one: Any, other: Any) -> Any:
    """The products of two vectors of int16, with each two neighbours added up."""
    shorts = one.type.count
    if instruction:
        result = ir.VectorType(INT, shorts // 2)
        return code.intrinsic(f"llvm.x86.{instruction}", result, one, other)
    wide = ir.VectorType(INT, shorts)
    products = code.mul(code.sext(one, wide), code.sext(other, wide))
    return code.add(*(code.shuffled(products, products, range(n, shorts, 2)) for n in (0, 1)))


def _sums(code: Code, out: View, weights: View, inputs: View, values: View, count: Any) -> None:
    shorts, instruction = next((_REGISTERS[n] for n in _REGISTERS if code.has(n)), (16, ""))
    ints = shorts // 2
    # The processor interleaves within each 128 bits of a register, four items at a time.
    halves = [[n for n in range(shorts) if n // 4 % 2 == half] for half in (0, 1)]
    zeros = ir.VectorType(INT, ints)(None)
    sums = [cgutils.alloca_once_value(code, zeros) for _ in range(BLOCK // ints)]
    with cgutils.for_range_slice(code, WORD(0), count, WORD(2)) as (at, _):
        two = code.bitcast(code.load(values.lanes(at, 2), align=2), INT)
        factors = code.bitcast(code.repeated(two, ints), ir.VectorType(ir.IntType(16), shorts))
        numbers = (code.load(inputs.at(code.add(at, WORD(n)))) for n in (0, 1))
        starts = [code.mul(code.zext(number, WORD), WORD(BLOCK)) for number in numbers]
        for part in range(0, BLOCK, shorts):
            places = (weights.lanes(code.add(start, WORD(part)), shorts) for start in starts)
            one, other = (code.load(place, align=2) for place in places)
            for half, lanes in enumerate(halves):
                woven = code.shuffled(one, other, (m for n in lanes for m in (n, n + shorts)))
                total = sums[part // ints + half]
                more = _sums_of_pairs(code, instruction, woven, factors)
                code.store(code.add(code.load(total), more), total)
    in_order = [(halves[0] + halves[1]).index(n) for n in range(shorts)]
    for part in range(0, BLOCK, shorts):
        low, high = (code.load(sums[part // ints + half]) for half in (0, 1))
        target = out.lanes(WORD(part), shorts)
        code.store(code.shuffled(low, high, in_order), target, align=4)


@emitted(_sums)
def weighted_sums(out: Any, weights: Any, inputs: Any, values: Any, count: int) -> None:
    """Write BLOCK sums as int32. The int16 `weights` have BLOCK items for each input.

    An even `count` of the int32 `inputs` is summed, each times its int16 value.
    """
    rows = weights.items[inputs.span(0, count)[:, None] * BLOCK + np.arange(BLOCK)]
    out.span(0, BLOCK)[:] = values.span(0, count).astype(np.int32) @ rows


def _largest(code: Code, row: View, at: Any) -> Any:
    # Floats from 0 up are in the order of their bits, and the others come out below 0.
    bits = code.bitcast(code.load(row.lanes(at, BLOCK), align=4), ir.VectorType(INT, BLOCK))
    top = code.intrinsic(f"llvm.vector.reduce.smax.v{BLOCK}i32", INT, bits)
    top = code.select(code.icmp_signed(">", top, INT(0)), top, INT(0))
    return code.bitcast(top, ir.FloatType())


@emitted(_largest, types.float32)
def largest_in_block(row: Any, at: int) -> np.float32:
    """Of BLOCK float32, or 0 if that is larger."""
    return np.float32(row.span(at, BLOCK).max(initial=0))


def _nonzero(code: Code, row: View, at: Any) -> Any:
    block = code.load(row.lanes(at, BLOCK), align=1)
    return code.bitcast(code.icmp_signed("!=", block, block.type(None)), WORD)


@emitted(_nonzero, types.int64)
def nonzero_in_block(row: Any, at: int) -> int:
    """Which of BLOCK integers are not 0, as a set."""
    return as_int64(sum(1 << int(n) for n in np.flatnonzero(row.span(at, BLOCK))))

"""Machine operations that numba does not offer, in portable LLVM."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils, config
from numba.extending import intrinsic
from numba.np.numpy_support import from_dtype

from cardenvs.core.struct import Bytes


def _on_word(emit: Callable[[Any, Any], Any]) -> Callable[[int], int]:
    def operation(_typing: Any, word: Any) -> Any:
        return types.int64(types.int64), lambda _, builder, __, args: emit(builder, args[0])

    return cast(Callable[[int], int], intrinsic(operation))


_ZERO_IS_ALLOWED = ir.Constant(ir.IntType(1), 0)

count_ones = _on_word(lambda builder, word: builder.ctpop(word))
trailing_zeros = _on_word(lambda builder, word: builder.cttz(word, _ZERO_IS_ALLOWED))
leading_zeros = _on_word(lambda builder, word: builder.ctlz(word, _ZERO_IS_ALLOWED))


def _unchecked(_typing: Any, array: Any) -> Any:
    if vars(config)["BOUNDSCHECK"]:
        return array(array), lambda _, __, ___, args: args[0]

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return context.make_array(array)(context, builder, args[0]).data

    return types.CPointer(array.dtype)(array), emit


# A bare pointer to a contiguous array, whose indexing need not provide for negative indices.
# When bounds are being checked it is the array itself.
unchecked = cast(Callable[[Bytes], Bytes], intrinsic(_unchecked))


def _writer(width: int, convert: Callable[[Any, Any], Any]) -> Callable[[Bytes, int, int], None]:
    """A function `(out, at, word)` that stores `width` bytes at once. `out` is `unchecked`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        out, at, word = args
        if isinstance(signature.args[0], types.Array):
            array = context.make_array(signature.args[0])(context, builder, out)
            for index in (at, builder.add(at, at.type(width - 1))):
                cgutils.do_boundscheck(context, builder, index, array.nitems)
            out = array.data
        value = convert(builder, word)
        target = builder.bitcast(builder.gep(out, [at]), value.type.as_pointer())
        builder.store(value, target, align=1)

    def write(_typing: Any, out: Any, at: Any, word: Any) -> Any:
        return types.void(out, types.int64, types.int64), emit

    return cast(Callable[[Bytes, int, int], None], intrinsic(write))


def _spread_nibbles(builder: Any, word: Any) -> Any:
    lanes = ir.VectorType(ir.IntType(8), 8)
    halves = (builder.bitcast(half, lanes) for half in (word, builder.lshr(word, word.type(4))))
    interleaved = ir.VectorType(ir.IntType(32), 16)([n // 2 + 8 * (n % 2) for n in range(16)])
    spread = builder.shuffle_vector(*halves, interleaved)
    return builder.and_(spread, spread.type([15] * 16))


def _read_word(_typing: Any, array: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = context.make_array(array)(context, builder, args[0]).data
        return builder.load(builder.bitcast(data, ir.IntType(64).as_pointer()), align=1)

    return (types.int64(array), emit) if (array.dtype, array.shape) == (types.int8, (8,)) else None


def _zero_rows(_typing: Any, rows: Any, start: Any, stop: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        array = context.make_array(rows)(context, builder, args[0])
        if context.enable_boundscheck:
            last = builder.sub(args[2], args[2].type(1))
            cgutils.do_boundscheck(context, builder, last, builder.extract_value(array.shape, 0))
        width = builder.mul(builder.extract_value(array.shape, 1), array.itemsize)
        first = cgutils.pointer_add(builder, array.data, builder.mul(args[1], width))
        cgutils.memset(builder, first, builder.mul(builder.sub(args[2], args[1]), width), 0)

    return types.void(rows, types.int64, types.int64), emit


# (array, start, stop): zero some rows of a contiguous 2-D array with one call.
zero_rows = cast(Callable[[Any, int, int], None], intrinsic(_zero_rows))
write_word = _writer(8, lambda _, word: word)
write_nibbles = _writer(16, _spread_nibbles)
# A record's field of eight bytes, as one number.
read_word = cast(Callable[[Bytes], int], intrinsic(_read_word))


def bit_writer(width: int) -> Callable[[Bytes, int, int], None]:
    """A function `(out, at, bits)` that writes the lowest `width` bits as a byte each."""

    def spread(builder: Any, bits: Any) -> Any:
        lowest = builder.trunc(bits, ir.IntType(width))
        flags = builder.bitcast(lowest, ir.VectorType(ir.IntType(1), width))
        return builder.zext(flags, ir.VectorType(ir.IntType(8), width))

    return _writer(width, spread)


def scratch(dtype: Any, length: int) -> Callable[[], Any]:
    """A function that gives an unfilled array on the stack, good until its caller returns."""
    item = from_dtype(np.dtype(dtype))
    array_type = types.Array(item, 1, "C")

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        element = context.get_data_type(item)
        width = context.get_abi_sizeof(element)
        array = context.make_array(array_type)(context, builder)
        shape, strides = (context.get_constant(types.intp, n) for n in (length, width))
        data = cgutils.alloca_once(builder, element, size=length)
        context.populate_array(
            array, data=data, shape=[shape], strides=[strides], itemsize=width, meminfo=None
        )
        return array._getvalue()

    def allocate(_typing: Any) -> Any:
        return array_type(), emit

    return cast(Callable[[], Any], intrinsic(allocate))

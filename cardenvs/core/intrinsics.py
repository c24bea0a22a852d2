"""Machine operations that numba does not offer, in portable LLVM."""

from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils, config
from numba.extending import intrinsic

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


write_word = _writer(8, lambda _, word: word)


def bit_writer(width: int) -> Callable[[Bytes, int, int], None]:
    """A function `(out, at, bits)` that writes the lowest `width` bits as a byte each."""

    def spread(builder: Any, bits: Any) -> Any:
        lowest = builder.trunc(bits, ir.IntType(width))
        flags = builder.bitcast(lowest, ir.VectorType(ir.IntType(1), width))
        return builder.zext(flags, ir.VectorType(ir.IntType(8), width))

    return _writer(width, spread)

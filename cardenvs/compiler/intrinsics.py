"""Operations on numbers that numba does not offer, in LLVM."""

from collections.abc import Callable
from typing import Any, TypeVar

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.cpu import CPUContext

from cardenvs.compiler.interpreter import as_int64
from cardenvs.compiler.jit import Function, builtin
from cardenvs.compiler.views import WORD

Number = TypeVar("Number", int, float)

_ZERO_IS_ALLOWED = ir.IntType(1)(0)


def _on_words(emit: Callable[..., Any]) -> Callable[[Function], Function]:
    """The decorated function is what Python runs; kernels get `emit(context, builder, *words)`."""
    return lambda function: builtin(
        function,
        lambda _, *arguments: types.int64(*[types.int64] * len(arguments)),
        lambda context, builder, _, values: emit(context, builder, *values),
    )


@_on_words(lambda _, builder, word: builder.ctpop(word))
def count_ones(word: int) -> int:
    return (int(word) % 2**64).bit_count()


@_on_words(lambda _, builder, word: builder.cttz(word, _ZERO_IS_ALLOWED))
def trailing_zeros(word: int) -> int:
    return count_ones(~word & (word - 1))


@_on_words(lambda _, builder, word: builder.ctlz(word, _ZERO_IS_ALLOWED))
def leading_zeros(word: int) -> int:
    return 64 - (int(word) % 2**64).bit_length()


@_on_words(lambda _, builder, one, other: builder.add(one, other))
def wrapping_add(one: int, other: int) -> int:
    """For a sum that may overflow, which Python's own never does."""
    return as_int64(int(one) + int(other))


@_on_words(lambda _, builder, one, other: builder.mul(one, other))
def wrapping_mul(one: int, other: int) -> int:
    return as_int64(int(one) * int(other))


@_on_words(lambda _, builder, word, by: builder.lshr(word, by))
def shift_in_zeros(word: int, by: int) -> int:
    """`word >> by`, but without regard to its sign."""
    return as_int64(int(word) % 2**64 >> by)


def _emit_nth_one(context: Any, builder: Any, word: Any, n: Any) -> Any:
    if isinstance(context, CPUContext) and "+bmi2" in context.codegen().magic_tuple()[2]:
        form = ir.FunctionType(WORD, [WORD, WORD])
        deposit = cgutils.get_or_insert_function(builder.module, form, "llvm.x86.bmi.pdep.64")
        word = builder.call(deposit, [builder.shl(WORD(1), n), word])
    else:
        rest = cgutils.alloca_once_value(builder, word)
        with cgutils.for_range(builder, n):
            word = builder.load(rest)
            builder.store(builder.and_(word, builder.sub(word, WORD(1))), rest)
        word = builder.load(rest)
    return builder.cttz(word, _ZERO_IS_ALLOWED)


@_on_words(_emit_nth_one)
def nth_one(word: int, n: int) -> int:
    """The position of the set bit that has `n` lower ones; `n` is from 0 to 63."""
    return nth_one(word & (word - 1), n - 1) if n else trailing_zeros(word)


def _emit_rotate_32(context: Any, builder: Any, word: Any, by: Any) -> Any:
    half = ir.IntType(32)
    form = ir.FunctionType(half, [half] * 3)
    funnel = cgutils.get_or_insert_function(builder.module, form, "llvm.fshr.i32")
    word, by = builder.trunc(word, half), builder.trunc(by, half)
    return builder.zext(builder.call(funnel, [word, word, by]), WORD)


@_on_words(_emit_rotate_32)
def rotate_32(word: int, by: int) -> int:
    """A word of 32 bits, turned right."""
    return (word | word << 32) >> by & 0xFFFFFFFF


def either(condition: object, if_true: Number, if_false: Number) -> Number:
    """`if_true if condition else if_false` without a jump, for a condition that is a toss-up."""
    return if_true if condition else if_false


def _either_signature(context: Any, condition: Any, if_true: Any, if_false: Any) -> Any:
    result = context.unify_pairs(if_true, if_false)
    return result(types.boolean, result, result)


def _emit_either(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    choice = builder.select(*values)
    if isinstance(context, CPUContext):
        choice.set_metadata("unpredictable", builder.module.add_metadata([]))
    return choice


builtin(either, _either_signature, _emit_either)


def is_always(condition: bool) -> bool:
    """Whether the compiler knows this to hold, as it may in the drivers' fast path."""
    return False


def _emit_is_always(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    if not isinstance(context, CPUContext):
        return cgutils.false_bit
    form = ir.FunctionType(values[0].type, [values[0].type])
    is_known = cgutils.get_or_insert_function(builder.module, form, "llvm.is.constant.i1")
    return builder.and_(builder.call(is_known, values), values[0])


builtin(is_always, lambda *_: types.boolean(types.boolean), _emit_is_always)

"""Operations on numbers that numba does not offer, in LLVM."""

from functools import partial
from typing import Any, TypeVar

from numba import types
from numba.core import cgutils

from cardenvs.compiler.emitting import INT, Code, emitted
from cardenvs.compiler.interpreter import as_int64
from cardenvs.compiler.jit import builtin
from cardenvs.compiler.views import WORD

Number = TypeVar("Number", int, float)

_ZERO_IS_ALLOWED = cgutils.false_bit
_on_words = partial(emitted, result=types.int64, takes=types.int64)


@_on_words(lambda code, word: code.ctpop(word))
def count_ones(word: int) -> int:
    return (int(word) % 2**64).bit_count()


@_on_words(lambda code, word: code.cttz(word, _ZERO_IS_ALLOWED))
def trailing_zeros(word: int) -> int:
    return count_ones(~word & (word - 1))


@_on_words(lambda code, word: code.ctlz(word, _ZERO_IS_ALLOWED))
def leading_zeros(word: int) -> int:
    return 64 - (int(word) % 2**64).bit_length()


@_on_words(lambda code, one, other: code.add(one, other))
def wrapping_add(one: int, other: int) -> int:
    """For a sum that may overflow, which Python's own never does."""
    return as_int64(int(one) + int(other))


@_on_words(lambda code, one, other: code.mul(one, other))
def wrapping_mul(one: int, other: int) -> int:
    return as_int64(int(one) * int(other))


@_on_words(lambda code, word, by: code.lshr(word, by))
def shift_in_zeros(word: int, by: int) -> int:
    """`word >> by`, but without regard to its sign."""
    return as_int64(int(word) % 2**64 >> by)


def _nth_one(code: Code, word: Any, n: Any) -> Any:
    if code.has("bmi2"):
        word = code.intrinsic("llvm.x86.bmi.pdep.64", WORD, code.shl(WORD(1), n), word)
    else:
        rest = cgutils.alloca_once_value(code, word)
        with cgutils.for_range(code, n):
            word = code.load(rest)
            code.store(code.and_(word, code.sub(word, WORD(1))), rest)
        word = code.load(rest)
    return code.cttz(word, _ZERO_IS_ALLOWED)


@_on_words(_nth_one)
def nth_one(word: int, n: int) -> int:
    """The position of the set bit that has `n` lower ones; `n` is from 0 to 63."""
    return nth_one(word & (word - 1), n - 1) if n else trailing_zeros(word)


def _rotate_32(code: Code, word: Any, by: Any) -> Any:
    word, by = code.trunc(word, INT), code.trunc(by, INT)
    return code.zext(code.intrinsic("llvm.fshr.i32", INT, word, word, by), WORD)


@_on_words(_rotate_32)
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
    if Code(context, builder).is_for_cpu:
        choice.set_metadata("unpredictable", builder.module.add_metadata([]))
    return choice


builtin(either, _either_signature, _emit_either)


def _is_always(code: Code, condition: Any) -> Any:
    if not code.is_for_cpu:
        return cgutils.false_bit
    return code.and_(code.intrinsic("llvm.is.constant.i1", condition.type, condition), condition)


@emitted(_is_always, types.boolean, takes=types.boolean)
def is_always(condition: bool) -> bool:
    """Whether the compiler knows this to hold, as it may in the drivers' fast path."""
    return False

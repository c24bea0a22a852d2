"""What threads need of LLVM: atomic operations, and calls that another thread makes for them.

Each operation takes a row of int64, works on its first item, and orders all memory around it.
"""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from llvmlite import binding, ir
from numba import types
from numba.core import callconv, cgutils

from cardenvs.compiler.emitting import Code, View, kernels_only
from cardenvs.compiler.views import WORD
from cardenvs.support.arrays import Ints

HAS_PAUSE = binding.get_process_triple().startswith("x86")

_ORDER = "seq_cst"


def _atomic(emit: Callable[..., Any]) -> Callable[..., int]:
    """It returns the value that it found."""
    return kernels_only(lambda code, row, *words: emit(code, row.at(WORD(0)), *words), types.int64)


peek: Callable[[Ints], int] = _atomic(lambda code, at: code.load_atomic(at, _ORDER, 8))
add: Callable[[Ints, int], int] = _atomic(lambda code, at, n: code.atomic_rmw("add", at, n, _ORDER))
swap: Callable[[Ints, int], int] = _atomic(
    lambda code, at, new: code.atomic_rmw("xchg", at, new, _ORDER)
)
# (row, expected, new)
swap_if: Callable[[Ints, int, int], int] = _atomic(
    lambda code, at, old, new: code.extract_value(code.cmpxchg(at, old, new, _ORDER), 0)
)


def _pause(code: Code) -> None:
    if HAS_PAUSE:
        code.intrinsic("llvm.x86.sse2.pause", ir.VoidType())


# (the driver's address, its arguments' address, begin, end, where its result and its error go)
_RELAY = ir.FunctionType(ir.VoidType(), [*[WORD] * 4, *[WORD.as_pointer()] * 2])


def _pack(code: Code, arguments: View) -> Any:
    kinds, calls = (types.int64, types.int64, *arguments.kind), code.context.call_conv
    relay = ir.Function(code.module, _RELAY, code.module.get_unique_name("relay"))
    relay.linkage = "internal"
    inside = ir.IRBuilder(relay.append_basic_block())
    driver, packed, begin, end, out, error = relay.args
    driver = inside.inttoptr(driver, calls.get_function_type(types.int64, kinds).as_pointer())
    packed = inside.inttoptr(packed, arguments.value.type.as_pointer())
    rest = cgutils.unpack_tuple(inside, inside.load(packed))
    status, result = calls.call_function(inside, driver, types.int64, kinds, [begin, end, *rest])
    inside.store(result, out)
    with inside.if_then(status.is_error):
        inside.store(inside.sext(status.code, WORD), error)
        inside.store(inside.ptrtoint(status.excinfoptr, WORD), inside.gep(error, [WORD(1)]))
    inside.ret_void()
    pointers = relay, cgutils.alloca_once_value(code, arguments.value)
    return cgutils.pack_array(code, [code.ptrtoint(each, WORD) for each in pointers])


def _call_packed(code: Code, relay: Any, *given: Any) -> None:
    *arguments, results, index, error = given
    out = results.at(index), error.at(WORD(0))
    code.call(code.inttoptr(relay, _RELAY.as_pointer()), [*arguments, *out])


def _raise_again(code: Code, error: View) -> None:
    number, exception = (code.load(error.at(WORD(index))) for index in range(2))
    with code.if_then(cgutils.is_true(code, number)):
        status = SimpleNamespace(
            code=code.trunc(number, callconv.errcode_t),
            excinfoptr=code.inttoptr(exception, callconv.excinfo_ptr_t),
        )
        code.context.call_conv.return_status_propagate(code, status)


# In a loop that waits: leave the core to its other hardware thread for a moment.
pause: Callable[[], None] = kernels_only(_pause)
# (a driver's arguments after `begin` and `end`): two addresses, with which any thread can
# `call_packed` without knowing their types. They hold until the caller returns.
pack: Callable[[Any], tuple[int, int]] = kernels_only(_pack, types.UniTuple(types.int64, 2))
# (relay, driver, packed arguments, begin, end, results, index, error). If the driver raises,
# `error` gets numba's code for that and the exception's address.
call_packed: Callable[[int, int, int, int, int, Ints, int, Ints], None] = kernels_only(_call_packed)
# (error): raise what `call_packed` has noted there, if anything.
raise_again: Callable[[Ints], None] = kernels_only(_raise_again)

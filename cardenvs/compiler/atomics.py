"""What threads need of LLVM: atomic operations, and calls that another thread makes for them.

Each operation takes a row of int64, works on its first item, and orders all memory around it.
"""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from llvmlite import binding, ir
from numba import types
from numba.core import callconv, cgutils

from cardenvs.compiler.jit import builtin, kernels_only
from cardenvs.compiler.views import WORD, address
from cardenvs.support.arrays import Ints

HAS_PAUSE = binding.get_process_triple().startswith("x86")

_ORDER = "seq_cst"


def _atomic(name: str, emit: Callable[..., Any]) -> Callable[..., int]:
    """It returns the value that it found."""

    def on_first(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        item = address(context, builder, signature.args[0], values[0], WORD(0))
        return emit(builder, item, *values[1:])

    return builtin(kernels_only(name), lambda _, *arguments: types.int64(*arguments), on_first)


peek: Callable[[Ints], int] = _atomic("peek", lambda b, item: b.load_atomic(item, _ORDER, 8))
add: Callable[[Ints, int], int] = _atomic(
    "add", lambda b, item, amount: b.atomic_rmw("add", item, amount, _ORDER)
)
swap: Callable[[Ints, int], int] = _atomic(
    "swap", lambda b, item, new: b.atomic_rmw("xchg", item, new, _ORDER)
)
# (row, expected, new)
swap_if: Callable[[Ints, int, int], int] = _atomic(
    "swap_if", lambda b, item, old, new: b.extract_value(b.cmpxchg(item, old, new, _ORDER), 0)
)


def _emit_pause(context: Any, builder: Any, *_: Any) -> Any:
    if HAS_PAUSE:
        form = ir.FunctionType(ir.VoidType(), [])
        hint = cgutils.get_or_insert_function(builder.module, form, "llvm.x86.sse2.pause")
        builder.call(hint, [])
    return context.get_dummy_value()


# In a loop that waits: leave the core to its other hardware thread for a moment.
pause: Callable[[], None] = builtin(kernels_only("pause"), lambda _: types.none(), _emit_pause)

# (the driver's address, its arguments' address, begin, end, where its result and its error go)
_RELAY = ir.FunctionType(ir.VoidType(), [*[WORD] * 4, *[WORD.as_pointer()] * 2])


def _emit_pack(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kinds = types.int64, types.int64, *signature.args[0]
    relay = ir.Function(builder.module, _RELAY, builder.module.get_unique_name("relay"))
    relay.linkage = "internal"
    inside = ir.IRBuilder(relay.append_basic_block())
    driver, packed, begin, end, out, error = relay.args
    driver = inside.inttoptr(
        driver, context.call_conv.get_function_type(types.int64, kinds).as_pointer()
    )
    rest = cgutils.unpack_tuple(
        inside, inside.load(inside.inttoptr(packed, values[0].type.as_pointer()))
    )
    status, result = context.call_conv.call_function(
        inside, driver, types.int64, kinds, [begin, end, *rest]
    )
    inside.store(result, out)
    with inside.if_then(status.is_error):
        inside.store(inside.sext(status.code, WORD), error)
        inside.store(inside.ptrtoint(status.excinfoptr, WORD), inside.gep(error, [WORD(1)]))
    inside.ret_void()
    pointers = relay, cgutils.alloca_once_value(builder, values[0])
    return cgutils.pack_array(builder, [builder.ptrtoint(each, WORD) for each in pointers])


# (a driver's arguments after `begin` and `end`): two addresses, with which any thread can
# `call_packed` without knowing their types. They hold until the caller returns.
pack: Callable[[tuple[Any, ...]], tuple[int, int]] = builtin(
    kernels_only("pack"), lambda _, rest: types.UniTuple(types.int64, 2)(rest), _emit_pack
)


def _emit_call_packed(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    relay, *arguments, results, index, error = values
    out = address(context, builder, signature.args[-3], results, index)
    error = address(context, builder, signature.args[-1], error, WORD(0))
    builder.call(builder.inttoptr(relay, _RELAY.as_pointer()), [*arguments, out, error])
    return context.get_dummy_value()


# (relay, driver, packed arguments, begin, end, results, index, error). If the driver raises,
# `error` gets numba's code for that and the exception's address.
call_packed: Callable[[int, int, int, int, int, Ints, int, Ints], None] = builtin(
    kernels_only("call_packed"), lambda _, *arguments: types.none(*arguments), _emit_call_packed
)


def _emit_raise_again(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    code, exception = (
        builder.load(address(context, builder, signature.args[0], values[0], WORD(index)))
        for index in range(2)
    )
    with builder.if_then(cgutils.is_true(builder, code)):
        status = SimpleNamespace(
            code=builder.trunc(code, callconv.errcode_t),
            excinfoptr=builder.inttoptr(exception, callconv.excinfo_ptr_t),
        )
        context.call_conv.return_status_propagate(builder, status)
    return context.get_dummy_value()


# (error): raise what `call_packed` has noted there, if anything.
raise_again: Callable[[Ints], None] = builtin(
    kernels_only("raise_again"), lambda _, error: types.none(error), _emit_raise_again
)

"""What threads need of LLVM: atomic operations, and calls that another thread makes for them.

Each operation takes a row of int64, works on its first item, and orders all memory around it.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import binding, ir
from numba import types
from numba.core import cgutils

from cardenvs.core.jit import builtin, kernels_only
from cardenvs.core.struct import Ints
from cardenvs.core.views import WORD, address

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

# (the driver's address, its arguments' address, begin, end, where its result goes) -> has failed
_RELAY = ir.FunctionType(ir.IntType(1), [WORD, WORD, WORD, WORD, WORD.as_pointer()])


def _emit_pack(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kinds = types.int64, types.int64, *signature.args[0]
    relay = ir.Function(builder.module, _RELAY, builder.module.get_unique_name("relay"))
    relay.linkage = "internal"
    inside = ir.IRBuilder(relay.append_basic_block())
    driver, packed, begin, end, out = relay.args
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
    inside.ret(status.is_error)
    pointers = relay, cgutils.alloca_once_value(builder, values[0])
    return cgutils.pack_array(builder, [builder.ptrtoint(each, WORD) for each in pointers])


# (a driver's arguments after `begin` and `end`): two addresses, with which any thread can
# `call_packed` without knowing their types. They hold until the caller returns.
pack: Callable[[tuple[Any, ...]], tuple[int, int]] = builtin(
    kernels_only("pack"), lambda _, rest: types.UniTuple(types.int64, 2)(rest), _emit_pack
)


def _emit_call_packed(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    relay, *arguments, results, index = values
    out = address(context, builder, signature.args[-2], results, index)
    return builder.call(builder.inttoptr(relay, _RELAY.as_pointer()), [*arguments, out])


# (relay, driver, packed arguments, begin, end, results, index): whether the driver has raised.
call_packed: Callable[[int, int, int, int, int, Ints, int], bool] = builtin(
    kernels_only("call_packed"), lambda _, *arguments: types.boolean(*arguments), _emit_call_packed
)

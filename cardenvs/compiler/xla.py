"""A compiled driver as a handler of XLA's foreign-function interface, which JAX calls.

XLA's structs are read as rows of 64-bit words, whose places follow from its `ffi/api/c_api.h`.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numpy.typing import NDArray

from cardenvs.compiler.cache import machine_address
from cardenvs.compiler.views import BYTE, WORD

RECORD_WORD = np.dtype(np.uint32)  # XLA has no records, so it holds them as rows of these

_EXTENSION, _API, _OPERANDS, _RESULTS = 1, 2, 9, 14  # of a call frame
_KIND, _METADATA = 1, 3  # of an extension
_VERSION, _TRAITS = 3, 4  # of the metadata
_DATA, _RANK, _DIMENSIONS = 3, 4, 5  # of a buffer
_MAKE_ERROR = 6  # of the API
_ASKS_FOR_METADATA, _OUT_OF_RANGE = 1, 11
_WRITTEN_FOR = 1 << 32  # version 0.1, which has all of the above


class Handler(NamedTuple):
    address: int
    holds: object  # what must live as long as it may be called


def handler_of(
    driver: Any,
    constants: NDArray[Any],
    operands: Sequence[NDArray[Any]],
    results: Sequence[NDArray[Any]],
) -> Handler:
    """It calls `driver(constants, *operands, *results)` with XLA's buffers for these examples.

    Each keeps its example's type and width, and has as many rows as the buffer holds.
    """
    examples = constants, *operands, *results
    address, kinds = machine_address(driver, *examples), [*map(numba.typeof, examples)]
    context = cpu_target.target_context
    with global_compiler_lock:
        module, name = context.create_module("xla"), f"cardenvs_xla_{address}_{id(constants)}"
        function = ir.Function(module, ir.FunctionType(WORD, [WORD]), name)
        code, (frame,) = ir.IRBuilder(function.append_basic_block()), function.args
        _answer_if_asked(code, frame)
        views = [_array(code, constants, WORD(constants.ctypes.data), WORD(len(constants)))]
        for place, arrays in (_OPERANDS, operands), (_RESULTS, results):
            for number, example in enumerate(arrays):
                views.append(_view(code, example, _word(code, _word(code, frame, place), number)))
        form = context.call_conv.get_function_type(types.none, kinds).as_pointer()
        status, _ = context.call_conv.call_function(
            code, code.inttoptr(WORD(address), form), types.none, kinds, views
        )
        with code.if_then(status.is_error):  # only under NUMBA_BOUNDSCHECK
            code.ret(_error(code, frame, "a kernel of cardenvs has gone out of bounds"))
        code.ret(WORD(0))
        library = context.codegen().create_library(name)
        library.add_ir_module(module)
        return Handler(library.get_pointer_to_function(name), (library, driver, constants))


def _place(code: Any, address: Any, index: Any) -> Any:
    index = WORD(index) if isinstance(index, int) else index
    return code.gep(code.inttoptr(address, WORD.as_pointer()), [index])


def _word(code: Any, address: Any, index: Any) -> Any:
    return code.load(_place(code, address, index))


def _answer_if_asked(code: Any, frame: Any) -> None:
    """XLA calls a new handler once without buffers, to learn its version."""
    with code.if_then(cgutils.is_true(code, extension := _word(code, frame, _EXTENSION))):
        kind = code.trunc(_word(code, extension, _KIND), ir.IntType(32))
        with code.if_then(code.icmp_signed("==", kind, kind.type(_ASKS_FOR_METADATA))):
            metadata = _word(code, extension, _METADATA)
            code.store(WORD(_WRITTEN_FOR), _place(code, metadata, _VERSION))
            code.store(WORD(0), _place(code, metadata, _TRAITS))
            code.ret(WORD(0))


def _view(code: Any, example: NDArray[Any], buffer: Any) -> Any:
    items = cgutils.alloca_once_value(code, WORD(1))
    with cgutils.for_range(code, _word(code, buffer, _RANK)) as loop:
        size = _word(code, _word(code, buffer, _DIMENSIONS), loop.index)
        code.store(code.mul(code.load(items), size), items)
    in_a_row = example.itemsize // RECORD_WORD.itemsize if example.dtype.names else example[0].size
    rows = code.udiv(code.load(items), WORD(in_a_row))
    return _array(code, example, _word(code, buffer, _DATA), rows)


def _array(code: Any, example: NDArray[Any], data: Any, rows: Any) -> Any:
    context = cpu_target.target_context
    array = context.make_array(numba.typeof(example))(context, code)
    context.populate_array(
        array,
        data=code.inttoptr(data, array.data.type),
        shape=[rows, *map(WORD, example.shape[1:])],
        strides=[*map(WORD, example.strides)],
        itemsize=WORD(example.itemsize),
        meminfo=None,
    )
    return array._getvalue()


def _error(code: Any, frame: Any, message: str) -> Any:
    text = code.ptrtoint(cpu_target.target_context.insert_const_string(code.module, message), WORD)
    fields = cgutils.pack_array(code, [WORD(32), WORD(0), text, WORD(_OUT_OF_RANGE)])
    arguments = code.bitcast(cgutils.alloca_once_value(code, fields), BYTE.as_pointer())
    form = ir.FunctionType(WORD, [arguments.type]).as_pointer()
    make = code.inttoptr(_word(code, _word(code, frame, _API), _MAKE_ERROR), form)
    return code.call(make, [arguments])

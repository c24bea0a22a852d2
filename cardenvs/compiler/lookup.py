"""Functions of a few small numbers, which kernels look up in place of working them out."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from itertools import product
from typing import Any

import numpy as np
from numba import typeof, types
from numba.core import cgutils
from numpy.typing import DTypeLike

from cardenvs.compiler.digest import digest_of
from cardenvs.compiler.emitting import Code
from cardenvs.compiler.jit import Function, builtin


def tabulated(dtype: DTypeLike, *limits: int) -> Callable[[Function], Function]:
    """Let compiled code look up a Python function of a few small numbers in a table.

    The function may use all of Python. It is run for every combination of arguments when a kernel
    that calls it is compiled, and not at import. A kernel's arguments are not checked against the
    limits.

    Args:
        dtype: The NumPy type in which the results are stored. A kernel reads a float as a
            float64, and all else as an int64.
        *limits: One for each argument: the n-th is in `range(limits[n])`.

    Returns:
        A decorator, which leaves the function as it is for Python.
    """
    result = types.float64 if np.dtype(dtype).kind == "f" else types.int64

    def register(function: Function) -> Function:
        @cache
        def table(digest: str) -> Any:
            values = [function(*arguments) for arguments in product(*map(range, limits))]
            return np.array(values, dtype).reshape(limits)

        def emit(context: Any, builder: Any, signature: Any, indices: Any) -> Any:
            values = table(digest_of(function))
            form = typeof(values)
            constant = context.make_constant_array(builder, form, values)
            array = context.make_array(form)(context, builder, constant)
            if not Code(context, builder).is_for_cpu:
                # A kernel has only 64 kB of constant memory, whose readers wait for each other.
                content = cgutils.make_bytearray(values.tobytes())
                in_global = cgutils.global_constant(builder.module, "table", content)
                in_global.align = 8
                array.data = builder.bitcast(in_global, array.data.type)
            item = cgutils.get_item_pointer(
                context, builder, form, array, indices, boundscheck=context.enable_boundscheck
            )
            return context.cast(builder, builder.load(item), form.dtype, result)

        return builtin(function, lambda *_: result(*[types.int64] * len(limits)), emit)

    return register

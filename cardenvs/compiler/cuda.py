"""Compiling for the GPU, through numba-cuda's insides. Importing this needs no device."""

from collections.abc import Callable
from typing import Any

from numba import cuda
from numba.cuda.compiler import compile_cuda
from numba.cuda.dispatcher import CUDACache

from cardenvs.compiler import jit
from cardenvs.compiler.cache import cache_if_possible, renamed
from cardenvs.compiler.cache_files import Forgiving

OLDEST_GPU = (7, 5)


def _translate(function: Callable[..., Any], arguments: tuple[Any, ...], inline: bool) -> Any:
    return compile_cuda(function, None, arguments, forceinline=inline, cc=OLDEST_GPU)


jit.TRANSLATORS["CUDATypingContext"] = _translate


class _Cache(Forgiving, CUDACache):  # type: ignore[misc]
    pass


def specialise_for_gpu(kernel: Callable[..., Any], name: str, *uses: object) -> Any:
    """As `cache.specialise`, for a CUDA kernel."""
    # Without link-time optimisation, the machine code is assembled from PTX, the form that the
    # tests run. Theirs is made for OLDEST_GPU, though, and a device's for its own architecture.
    dispatcher = cuda.jit(renamed(kernel, name, *uses), lto=False)
    with cache_if_possible():
        dispatcher._cache = _Cache(dispatcher.py_func)
    return dispatcher

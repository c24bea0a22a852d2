"""Arrays on the GPU: the caller's, and those that are handed to it."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numba import cuda
from numpy.typing import DTypeLike

from cardenvs.core.memory import Lease
from cardenvs.step import Memory


def is_on_gpu(array: object) -> bool:
    return hasattr(array, "__cuda_array_interface__")


def borrowed(array: Any) -> Any:
    """As numba's own kind of array, without a copy."""
    return array if isinstance(array, cuda.devicearray.DeviceNDArray) else cuda.as_cuda_array(array)


def supply_of(shape: tuple[int, ...], dtype: DTypeLike) -> Callable[[], Any]:
    """It reuses even small arrays, as CUDA takes longer to allocate one than a step lasts."""
    allocate = partial(cuda.device_array, shape, dtype)
    spares: list[Any] = []
    return lambda: cuda.as_cuda_array(Lease(allocate, spares, "__cuda_array_interface__"))


def _inspect(name: str, array: Any) -> tuple[tuple[int, ...], np.dtype[Any], bool]:
    if not is_on_gpu(array):
        raise TypeError(f"out.{name} must be an array on the GPU, not {type(array).__name__}")
    view, (address, is_read_only) = borrowed(array), array.__cuda_array_interface__["data"]
    is_plain = view.is_c_contiguous() and not is_read_only and address % view.dtype.itemsize == 0
    return view.shape, view.dtype, is_plain


def _span(array: Any) -> tuple[int, int]:
    about = array.__cuda_array_interface__
    start = about["data"][0]
    return start, start + math.prod(about["shape"]) * np.dtype(about["typestr"]).itemsize


def _overlap(one: Any, other: Any) -> bool:
    (start, end), (other_start, other_end) = _span(one), _span(other)
    return start < other_end and other_start < end


GPU = Memory(_inspect, _overlap)

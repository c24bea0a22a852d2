"""Arrays on the GPU: the caller's, and those that are handed to it."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import Any, Literal

import numpy as np
from numpy.typing import DTypeLike, NDArray

from cardenvs.play.gpu.protocol import Gpu
from cardenvs.play.step import Memory
from cardenvs.support.memory import recycled


class DeviceArray:
    """An array on the GPU, which PyTorch, CuPy and numba take without a copy.

    Made by a `GpuBatch`. It has no arithmetic or indexing of its own, and cannot be pickled: use
    `torch.as_tensor(array, device="cuda")`. `numpy.asarray(array)` copies it to the host.

    Attributes:
        shape (tuple[int, ...]): Its dimensions.
        dtype (numpy.dtype): The type of its entries.
        nbytes (int): Its size in bytes.
    """

    def __init__(
        self,
        gpu: Gpu,
        address: int,
        shape: tuple[int, ...],
        dtype: np.dtype[Any],
        owner: object,
        strides: tuple[int, ...] | None = None,
    ) -> None:
        self.shape, self.dtype = shape, dtype
        self._gpu, self._address, self._owner = gpu, address, owner
        self._strides = strides or _strides_in_order(shape, dtype.itemsize)
        self._layout: Literal["A", "C"] = "A" if strides else "C"
        size = math.prod(shape)
        self.nbytes = size * dtype.itemsize
        # As a numba kernel takes an array. It never reads the first two.
        self._parameters = (0, 0, size, dtype.itemsize, address, *shape, *self._strides)

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        return {
            "shape": self.shape,
            "typestr": self.dtype.str,
            "data": (self._address, False),
            "strides": None if self._layout == "C" else self._strides,
            "version": 3,
        }

    def copy_to_host(self) -> NDArray[Any]:
        """Wait until the GPU has finished its work, and return the content as a NumPy array."""
        self._gpu.synchronize()
        return downloaded(self)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("an array on the GPU cannot become a NumPy array without a copy")
        return np.asarray(self.copy_to_host(), dtype)

    def __len__(self) -> int:
        return self.shape[0]

    def __reduce__(self) -> Any:
        raise TypeError("an array on the GPU cannot be pickled or copied; use its copy_to_host()")

    def __repr__(self) -> str:
        return f"<{self.dtype} array of shape {self.shape} on the GPU>"


def _strides_in_order(shape: tuple[int, ...], itemsize: int) -> tuple[int, ...]:
    return tuple(itemsize * math.prod(shape[axis + 1 :]) for axis in range(len(shape)))


def empty(gpu: Gpu, shape: tuple[int, ...], dtype: DTypeLike) -> DeviceArray:
    size = math.prod(shape) * np.dtype(dtype).itemsize
    address, owner = gpu.allocate(size) if size else (0, None)
    return DeviceArray(gpu, address, shape, np.dtype(dtype), owner)


def zeros(gpu: Gpu, shape: tuple[int, ...], dtype: DTypeLike) -> DeviceArray:
    array = empty(gpu, shape, dtype)
    gpu.zero(array._address, array.nbytes)
    return array


def supply_of(gpu: Gpu, shape: tuple[int, ...], dtype: DTypeLike) -> Callable[[], DeviceArray]:
    """It reuses even small arrays, as CUDA takes longer to allocate one than a step lasts."""
    return recycled(partial(empty, gpu, shape, dtype), _alias)


def _alias(array: DeviceArray) -> DeviceArray:
    twin = object.__new__(DeviceArray)
    vars(twin).update(vars(array))
    return twin


def duplicated(array: DeviceArray) -> DeviceArray:
    twin = empty(array._gpu, array.shape, array.dtype)
    if array.nbytes:
        array._gpu.copy(twin._address, array._address, array.nbytes)
    return twin


def upload(values: NDArray[Any], target: DeviceArray) -> DeviceArray:
    values = np.ascontiguousarray(values, target.dtype)
    if target.nbytes:
        target._gpu.copy(target._address, values.ctypes.data, target.nbytes)
    return target


def uploaded(gpu: Gpu, values: NDArray[Any]) -> DeviceArray:
    return upload(values, empty(gpu, values.shape, values.dtype.newbyteorder("=")))


def downloaded(array: DeviceArray) -> NDArray[Any]:
    """After the work on the default stream. The gaps of a strided array are fetched too."""
    values = np.empty(array.shape, array.dtype)
    if array.nbytes and array._layout == "C":
        array._gpu.copy(values.ctypes.data, array._address, array.nbytes)
    elif array.nbytes:
        reaches = [(n - 1) * stride for n, stride in zip(array.shape, array._strides, strict=True)]
        before = -sum(reach for reach in reaches if reach < 0)
        span = np.empty(sum(map(abs, reaches)) + array.dtype.itemsize, np.uint8)
        array._gpu.copy(span.ctypes.data, array._address - before, span.nbytes)
        values[...] = np.ndarray(array.shape, array.dtype, span, before, array._strides)
    return values


def one_row(array: DeviceArray, row: int) -> DeviceArray:
    address = array._address + row * array._strides[0]
    return DeviceArray(array._gpu, address, (1, *array.shape[1:]), array.dtype, array)


def as_bytes(column: DeviceArray) -> DeviceArray:
    """A row of bytes for each item, so that one kernel reads any integer type and any stride."""
    shape, strides = (len(column), column.dtype.itemsize), (column._strides[0], 1)
    return DeviceArray(column._gpu, column._address, shape, np.dtype(np.uint8), column, strides)


def as_words(events: DeviceArray) -> DeviceArray:
    """As `journal.as_words`."""
    return DeviceArray(events._gpu, events._address, events.shape[:2], np.dtype(np.int32), events)


def borrowed(gpu: Gpu, name: str, values: object, to_write: bool = False) -> DeviceArray | None:
    """The caller's array without a copy, or None if it is on no GPU."""
    if isinstance(values, DeviceArray):
        if values._gpu.number != gpu.number:
            raise _elsewhere(name, values._gpu.number, gpu)
        return values
    if (about := getattr(values, "__cuda_array_interface__", None)) is None:
        return None
    (address, is_read_only), dtype = about["data"], np.dtype(about["typestr"])
    if about.get("mask") is not None or not dtype.isnative:
        raise TypeError(f"{name} must be a plain array, with no mask and in native byte order")
    if to_write and is_read_only:
        raise ValueError(f"{name} must be writable")
    shape, strides = tuple(about["shape"]), tuple(about.get("strides") or ())
    if 0 not in shape and (holder := gpu.holder_of(address)) != gpu.number:
        raise _elsewhere(name, holder, gpu)
    is_in_order = strides == _strides_in_order(shape, dtype.itemsize)
    return DeviceArray(gpu, address, shape, dtype, values, None if is_in_order else strides)


def _elsewhere(name: str, number: int, gpu: Gpu) -> ValueError:
    return ValueError(f"{name} must lie on the batch's GPU, cuda:{gpu.number}, not cuda:{number}")


def _inspect(name: str, array: object) -> tuple[tuple[int, ...], np.dtype[Any], bool]:
    if not isinstance(array, DeviceArray):
        raise TypeError(f"out.{name} must be an array on the GPU, not {type(array).__name__}")
    is_aligned = array._address % array.dtype.alignment == 0
    return array.shape, array.dtype, is_aligned and array._layout == "C"


def _overlap(one: DeviceArray, other: DeviceArray) -> bool:
    return -other.nbytes < other._address - one._address < one.nbytes


ON_GPU = Memory(_inspect, _overlap)

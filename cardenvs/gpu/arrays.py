"""Arrays on the GPU: the caller's, and those that are handed to it."""

from typing import Any

from numba import cuda

from cardenvs.core.memory import Lease, Supply
from cardenvs.step import Form, Placed


def is_on_gpu(array: object) -> bool:
    return hasattr(array, "__cuda_array_interface__")


def borrowed(array: Any) -> Any:
    """As numba's own kind of array, without a copy."""
    return array if isinstance(array, cuda.devicearray.DeviceNDArray) else cuda.as_cuda_array(array)


def on_gpu(name: str, array: Any) -> Placed:
    if not is_on_gpu(array):
        raise TypeError(f"{name} must be an array on the GPU, not {type(array).__name__}")
    address, is_read_only = array.__cuda_array_interface__["data"]
    view = borrowed(array)
    is_plain = view.is_c_contiguous() and not is_read_only and address % view.dtype.itemsize == 0
    return Placed(Form(view.shape, view.dtype), address, is_plain)


class GpuSupply(Supply):
    """It reuses even small arrays, as the driver takes longer to allocate one than a step lasts."""

    def __call__(self) -> Any:
        block = self._spares.pop() if self._spares else cuda.device_array(self.shape, self.dtype)
        return cuda.as_cuda_array(Lease(block, self._spares, "__cuda_array_interface__"))

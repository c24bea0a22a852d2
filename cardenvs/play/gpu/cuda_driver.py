"""A `Gpu` over numba-cuda. Without a device only a mock can reach this, so it stays thin."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial
from typing import Any, TypeVar

import numpy as np
from cuda.bindings.driver import CUpointer_attribute, CUresult, CUstreamCaptureStatus
from cuda.core import LaunchConfig, Stream, launch
from numba import cuda
from numba.cuda.cudadrv.driver import CudaAPIError, driver

from cardenvs.compiler.cuda import specialise_for_gpu
from cardenvs.engine.spec import GameSpec
from cardenvs.play.gpu.kernels import kernel_of
from cardenvs.play.gpu.protocol import Grid, Launcher, NoSuchGpu, Work

T = TypeVar("T")


class CudaDriver:
    """For the GPU of this number, or else for the current one."""

    def __init__(self, number: int | None) -> None:
        if not cuda.is_available():
            raise RuntimeError(
                "device='cuda' needs an NVIDIA GPU and its driver, and found none; "
                "`numba -s` says what is missing"
            )
        count = len(cuda.gpus)
        if number is None:
            self._handle = cuda.current_context().handle
        elif number < count:
            # Asking numba for it would replace the context that is current.
            self._handle = driver.cuDevicePrimaryCtxRetain(driver.cuDeviceGet(number))
        else:
            names = ", ".join(f"cuda:{each}" for each in range(count))
            raise NoSuchGpu(f"there is no GPU cuda:{number}, only {names}")
        self._context = self._here(cuda.current_context)
        self.number: int = self._context.device.id
        self._is_the_only = count == 1

    def free_bytes(self) -> int:
        return int(self._here(self._context.get_memory_info).free)

    def allocate(self, size: int) -> tuple[int, object]:
        block = self._here(cuda.device_array, size, np.uint8)
        return block.__cuda_array_interface__["data"][0], block

    def zero(self, address: int, size: int) -> None:
        self._here(driver.cuMemsetD8, address, 0, size)

    def copy(self, target: int, source: int, size: int) -> None:
        self._here(driver.cuMemcpy, target, source, size)

    def launcher(self, spec: GameSpec[Any] | None, work: Work, types: Any) -> Launcher:
        """Numba's own launch would look at the type of every argument each time."""

        def loaded() -> Any:
            return _dispatcher(spec, work, self.number).compile(types).library.get_cufunc().kernel

        def queue(grid: Grid, stream: int, parameters: Sequence[float]) -> None:
            launch(_stream(stream, self.number), _config(grid), kernel, *parameters)

        kernel = self._here(loaded)
        return partial(self._here, queue)

    def synchronize(self) -> None:
        self._here(self._context.synchronize)

    def holder_of(self, address: int) -> int:
        if self._is_the_only:
            return self.number
        ordinal = CUpointer_attribute.CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL
        return int(self._here(driver.cuPointerGetAttribute, ordinal, address))

    def is_capturing(self, stream: int) -> bool:
        try:
            status = self._here(driver.cuStreamIsCapturing, stream)
        except CudaAPIError as error:
            if error.code == CUresult.CUDA_ERROR_STREAM_CAPTURE_IMPLICIT:
                return True
            raise
        return bool(status != CUstreamCaptureStatus.CU_STREAM_CAPTURE_STATUS_NONE)

    def owns(self, stream: int) -> bool:
        if self._is_the_only or self.is_capturing(stream):  # asking could end the capture
            return True
        return int(self._here(driver.cuStreamGetCtx, stream)) == int(self._handle)

    def _here(self, work: Callable[..., T], *arguments: Any) -> T:
        """With this GPU current meanwhile."""
        if int(driver.cuCtxGetCurrent()) == int(self._handle):
            return work(*arguments)
        driver.cuCtxPushCurrent(self._handle)
        try:
            return work(*arguments)
        finally:
            driver.cuCtxPopCurrent()


@lru_cache
def _config(grid: Grid) -> Any:
    return LaunchConfig(grid=grid.blocks, block=grid.threads, shmem_size=grid.shared_bytes)


# Both objects remember the GPU on which they were first used, so each GPU gets its own.


@lru_cache
def _stream(handle: int, gpu: int) -> Any:
    return Stream.from_handle(handle)


@cache
def _dispatcher(spec: GameSpec[Any] | None, work: Work, gpu: int) -> Any:
    name = work if isinstance(work, str) else work.__name__
    game, sources = (spec.id, spec.sources) if spec else ("any", ())
    return specialise_for_gpu(kernel_of(work), f"{name}_{game}", *sources)

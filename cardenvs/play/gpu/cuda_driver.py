"""A `Gpu` over numba-cuda. No test can reach this without a device, so it stays thin."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np
from cuda.core import LaunchConfig, Stream, launch
from numba import cuda
from numba.cuda.cudadrv.driver import driver

from cardenvs.compiler.cuda import specialise_for_gpu
from cardenvs.engine.spec import GameSpec
from cardenvs.play.gpu.device import Grid, Launcher
from cardenvs.play.gpu.kernels import KERNELS

_stream = lru_cache(Stream.from_handle)


class CudaDriver:
    def __init__(self) -> None:
        if not cuda.is_available():
            raise RuntimeError(
                "device='cuda' needs an NVIDIA GPU and its driver, and found none; "
                "`numba -s` says what is missing"
            )
        self._context = cuda.current_context()
        self._handle = int(self._context.handle)
        self.number: int = self._context.device.id

    def free_bytes(self) -> int:
        self._check_current()
        return int(self._context.get_memory_info().free)

    def allocate(self, size: int) -> tuple[int, object]:
        self._check_current()
        block = cuda.device_array(size, np.uint8)
        return block.__cuda_array_interface__["data"][0], block

    def zero(self, address: int, size: int) -> None:
        self._check_current()
        driver.cuMemsetD8(address, 0, size)

    def copy(self, target: int, source: int, size: int) -> None:
        self._check_current()
        driver.cuMemcpy(target, source, size)

    def launcher(self, spec: GameSpec[Any], name: str, types: Any, grid: Grid) -> Launcher:
        """Numba's own launch would look at the type of every argument each time."""
        self._check_current()
        kernel = _dispatcher(spec, name).compile(types).library.get_cufunc().kernel
        config = LaunchConfig(grid=grid.blocks, block=grid.threads, shmem_size=grid.shared_bytes)

        def queue(stream: int, parameters: Sequence[int]) -> None:
            self._check_current()
            launch(_stream(stream), config, kernel, *parameters)

        return queue

    def synchronize(self) -> None:
        self._check_current()
        self._context.synchronize()

    def _check_current(self) -> None:
        # The second call is the slower, and gives a new thread its context.
        if int(driver.cuCtxGetCurrent()) != self._handle:
            number = cuda.current_context().device.id
            if number != self.number:
                raise RuntimeError(
                    f"this batch lies on cuda:{self.number}, but the current GPU is cuda:{number}"
                )


@cache
def _dispatcher(spec: GameSpec[Any], name: str) -> Any:
    return specialise_for_gpu(KERNELS[name], f"{name}_{spec.id}", *spec.sources)

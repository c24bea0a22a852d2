"""Kernel functions of a caller's own, run on the GPU."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from cardenvs.engine.spec import GameSpec
from cardenvs.play.gpu import device
from cardenvs.play.gpu.arrays import DeviceArray
from cardenvs.play.gpu.launches import flattened, plain_grid, types_of
from cardenvs.play.gpu.protocol import Launcher
from cardenvs.play.gpu.streams import stream_for


class Queue:
    """Runs `jitable` functions on a GPU with a thread for each row, and never waits.

    It is for loops that are compiled themselves, such as the collector's, and trusts the arrays
    that it is given. `batch.raw.arrays_for_a_run()` gives those of a batch.

    Args:
        gpu: Such as `"cuda"` or `"cuda:1"`.
    """

    def __init__(self, gpu: object) -> None:
        self._gpu = device.gpu_named(gpu)
        self._launchers: dict[Any, Launcher] = {}

    def array(
        self, address: int, shape: tuple[int, ...], dtype: DTypeLike, owner: object
    ) -> DeviceArray:
        """Return an `owner`'s memory at an `address` as a C array of this `shape` and `dtype`."""
        return DeviceArray(self._gpu, address, shape, np.dtype(dtype), owner)

    def run(
        self,
        function: Callable[..., None],
        spec: GameSpec[Any] | None,
        rows: int,
        *arguments: Any,
        stream: Any = None,
    ) -> None:
        """Queue `function(row, *arguments)` for each row. A CUDA graph can capture a later call.

        Args:
            function: A `jitable` function, which the first call compiles.
            spec: That of the game whose records it gets, if any.
            rows: How many rows there are.
            *arguments: Numbers, `DeviceArray`s and tuples of them. Their types must never change.
            stream: As in `GpuBatch.step_async`.
        """
        if rows:
            given, key = (rows, arguments), (spec, function)
            if key not in self._launchers:
                self._launchers[key] = self._gpu.launcher(spec, function, types_of(given))
            self._launchers[key](plain_grid(rows), stream_for(self._gpu, stream), flattened(given))

"""All that a batch asks of a GPU, and the choice of one."""

import re
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any, NamedTuple, Protocol, TypeAlias

from cardenvs.compiler.interpreter import IS_INTERPRETED
from cardenvs.engine.spec import GameSpec
from cardenvs.errors import missing_extra

# The handle of CUDA's default stream, which is torch's too.
DEFAULT_STREAM = 0

# (stream, parameters): queue a kernel without waiting for it.
Launcher: TypeAlias = Callable[[int, Sequence[int]], None]


class Grid(NamedTuple):
    """The shape of a launch. Each thread has one table."""

    blocks: int
    threads: int
    shared_bytes: int


class Gpu(Protocol):
    """Addresses are plain integers, and all but launches goes through the default stream."""

    number: int

    def free_bytes(self) -> int: ...

    def allocate(self, size: int) -> tuple[int, object]:
        """The address of unfilled bytes, and the object that keeps them."""

    def zero(self, address: int, size: int) -> None: ...

    def copy(self, target: int, source: int, size: int) -> None:
        """Either address may be the host's, and then this waits."""

    def launcher(self, spec: GameSpec[Any], name: str, types: Any, grid: Grid) -> Launcher:
        """For one of `kernels.KERNELS`, with arguments of these numba types."""

    def synchronize(self) -> None:
        """Wait for all streams."""


def current_gpu() -> Gpu:
    if IS_INTERPRETED:
        raise RuntimeError("the GPU needs compiled rules: unset NUMBA_DISABLE_JIT, or use the CPU")
    with missing_extra("numba-cuda", "cuda12", "cuda13"):
        import_module("numba_cuda")
    from cardenvs.play.gpu.cuda_driver import CudaDriver

    return CudaDriver()


def is_gpu(device: object) -> bool:
    """Whether a name or a `torch.device` means the current GPU, and not the CPU."""
    found = re.fullmatch(r"cpu|cuda(?::(\d+))?", str(device))
    if not found:
        raise ValueError(f"device accepts cpu or cuda, not {device!r}")
    if found[1] and int(found[1]) != (number := current_gpu().number):
        raise ValueError(
            f"a batch lies on the current GPU, which is cuda:{number} and not {device}; "
            "choose it with CUDA_VISIBLE_DEVICES or torch.cuda.set_device"
        )
    return found[0] != "cpu"


def stream_handle(stream: Any) -> int:
    if stream is None:
        return DEFAULT_STREAM
    if hasattr(stream, "__cuda_stream__"):
        return int(stream.__cuda_stream__()[1])
    handle = getattr(stream, "cuda_stream", stream)  # as in older versions of torch
    if type(handle) is not int or handle < 0:
        raise TypeError(f"stream must be a CUDA stream or its handle, not {stream!r}")
    return handle

"""The choice of a GPU."""

import re
from importlib import import_module

from cardenvs.compiler.interpreter import IS_INTERPRETED
from cardenvs.errors import missing_extra
from cardenvs.play.gpu.protocol import Gpu


def current_gpu() -> Gpu:
    return _opened(None)


def numbered_gpu(number: int) -> Gpu:
    return _opened(number)


def _opened(number: int | None) -> Gpu:
    if IS_INTERPRETED:
        raise RuntimeError("the GPU needs compiled rules: unset NUMBA_DISABLE_JIT, or use the CPU")
    with missing_extra("numba-cuda", "cuda12", "cuda13"):
        import_module("numba_cuda")
    from cardenvs.play.gpu.cuda_driver import CudaDriver

    return CudaDriver(number)


def is_gpu(device: object) -> bool:
    """Whether a name or a `torch.device` means a GPU, and not the CPU."""
    if not re.fullmatch(r"cpu|cuda(:[0-9]+)?", str(device)):
        raise ValueError(f"device accepts cpu or cuda, or a GPU such as cuda:1, not {device!r}")
    return str(device) != "cpu"


def gpu_named(device: object) -> Gpu:
    number = str(device).partition(":")[2]
    return numbered_gpu(int(number)) if number else current_gpu()

"""Batches on an NVIDIA GPU. numba-cuda is not imported until one is asked for."""

from importlib import import_module

from cardenvs.batch import Batch
from cardenvs.errors import missing_extra


def batch_class() -> type[Batch]:
    with missing_extra("numba-cuda", "cuda12", "cuda13"):
        import_module("numba_cuda")
    from numba import cuda

    if not cuda.is_available():
        raise RuntimeError("device='cuda' needs an NVIDIA GPU and its driver, and found none")
    from cardenvs.gpu.batch import GpuBatch

    return GpuBatch

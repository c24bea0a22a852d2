"""Batches on an NVIDIA GPU. numba-cuda is not imported until one is asked for."""

from importlib.util import find_spec

from cardenvs.batch import Batch


def batch_class() -> type[Batch]:
    if find_spec("numba_cuda") is None:
        raise ImportError(
            "device='cuda' needs numba-cuda: install cardenvs with the extra cuda12 or cuda13"
        )
    from numba import cuda

    if not cuda.is_available():
        raise RuntimeError("device='cuda' needs an NVIDIA GPU and its driver, and found none")
    from cardenvs.gpu.batch import GpuBatch

    return GpuBatch

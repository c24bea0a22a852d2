"""Batches on an NVIDIA GPU. numba-cuda is not imported until one is asked for.

Only `cuda_driver.py` needs a device, and only it and `kernels.py` need numba-cuda.
"""

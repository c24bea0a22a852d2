"""Rows split over threads. The drivers release the GIL, so plain threads run side by side.

Numba's own `prange` is no choice: under OpenMP it kills a forked child at its first kernel.
"""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from typing import Any

MAX_THREADS = 256


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One pool a process, as a forked child inherits the pool but not its threads."""
    return ThreadPoolExecutor(MAX_THREADS, thread_name_prefix="cardenvs")


def split(driver: Callable[..., Any], rows: int, parts: int, *args: Any) -> list[Any]:
    """The results of `driver(begin, end, *args)` on `parts` consecutive ranges of the rows."""
    if parts <= 1:
        return [driver(0, rows, *args)]
    edges = [rows * part // parts for part in range(parts + 1)]
    pool = _pool(os.getpid())
    others = [pool.submit(driver, edges[part], edges[part + 1], *args) for part in range(1, parts)]
    try:
        own = driver(0, edges[1], *args)
    finally:
        wait(others)
    return [own, *(other.result() for other in others)]

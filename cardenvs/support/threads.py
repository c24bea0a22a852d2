"""Python's own threads, for work that takes milliseconds. A batch's are in `thread_pool.py`."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from typing import Any

from cardenvs.support.cgroups import groups, text_of

MAX_THREADS = 256
# Each thread takes the next part when it is free, so one on a busy core holds nobody up for long.
_PARTS_A_THREAD = 16
# By version: the files that hold a cgroup's quota of processor time, and the period that it is for.
_QUOTA_FILES = {1: ("cpu.cfs_quota_us", "cpu.cfs_period_us"), 2: ("cpu.max",)}


def usable_cores() -> int:
    """Those that this process may run on, and no more than its CPU quota keeps busy."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MAX_THREADS, *_cores_in_quotas())


def _cores_in_quotas() -> Iterator[int]:
    """Rounded up, so that no part of a quota lies idle."""
    for version, folder in groups("cpu"):
        with suppress(OSError, ValueError):  # no such group, or a quota of "max"
            text = " ".join(text_of(f"{folder}/{name}") for name in _QUOTA_FILES[version])
            quota, period = map(int, text.split())
            if quota > 0:  # version 1 writes -1 for none
                yield -(-quota // period)


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One pool a process, as a forked child inherits the pool but not its threads."""
    return ThreadPoolExecutor(MAX_THREADS, thread_name_prefix="cardenvs")


def split(
    driver: Callable[..., Any], rows: int, threads: int, smallest_part: int, *args: Any
) -> list[Any]:
    """The results of `driver(begin, end, *args)` on consecutive ranges that make up the rows."""
    parts = min(rows // smallest_part, _PARTS_A_THREAD * threads)
    results, waiting = [None] * parts, iter(range(parts))

    def work() -> None:
        for part in waiting:
            results[part] = driver(rows * part // parts, rows * (part + 1) // parts, *args)

    helpers = []
    try:
        with suppress(RuntimeError):  # a pool takes no work once the main thread has ended
            for _ in range(min(threads, parts) - 1):
                helpers.append(_pool(os.getpid()).submit(work))
        work()
    finally:
        deque(waiting, 0)  # after an error or Ctrl-C, no further part is begun
        for helper in helpers:
            if not helper.cancel():
                helper.result()
    return results

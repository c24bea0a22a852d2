"""Large arrays: refused if they cannot fit, and reused once nobody holds them."""

import math
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar
from weakref import ref

import numpy as np
from numpy.typing import DTypeLike, NDArray

from cardenvs.support.cgroups import groups, text_of

_WORTH_ASKING = 2**26
# The allocator reuses smaller blocks by itself. Larger ones may come from the operating system each
# time, which takes as long as a step.
_WORTH_KEEPING = 2**19
_SPARES = 2

# By version: the limit, the usage, and the cached files that Linux drops when it needs the room.
_CGROUP_FILES = {
    1: ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_active_file total_inactive_file"),
    2: ("memory.max", "memory.current", "active_file inactive_file"),
}

Block = TypeVar("Block")
Lease = TypeVar("Lease")


def check_fits(what: str, size: int) -> None:
    if size > _WORTH_ASKING:
        import psutil  # slow to import

        refuse_above(min([psutil.virtual_memory().available, *_room_in_cgroups()]), what, size)


def _room_in_cgroups() -> Iterator[int]:
    for version, folder in groups("memory"):
        limit, usage, reclaimable = _CGROUP_FILES[version]
        with suppress(OSError, ValueError):  # no such group, or a limit of "max"
            most, used = (int(text_of(f"{folder}/{name}")) for name in (limit, usage))
            rows = map(str.split, text_of(f"{folder}/memory.stat").splitlines())
            cached = sum(int(size) for name, size in rows if name in reclaimable.split())
            yield max(most - used + cached, 0)


def refuse_above(free: int, what: str, size: int) -> None:
    if size > free:
        raise MemoryError(
            f"{what} would need {size / 2**30:,.1f} GiB of memory, "
            f"and {free / 2**30:,.1f} GiB are free"
        )


def supply_of(shape: tuple[int, ...], dtype: DTypeLike) -> Callable[[], NDArray[Any]]:
    """A source of unfilled arrays, each the caller's for as long as it or a view of it lives."""
    allocate = partial(np.empty, shape, dtype)
    size = math.prod(shape) * np.dtype(dtype).itemsize
    if size < _WORTH_KEEPING or np.dtype(dtype).hasobject:
        return allocate
    lease = recycled(partial(np.empty, size, np.uint8), _Lease)
    return lambda: np.asarray(lease()).view(dtype).reshape(shape)


def recycled(allocate: Callable[[], Block], lend: Callable[[Block], Lease]) -> Callable[[], Lease]:
    """A source of leases on blocks. When a lease is gone, its block is spare."""
    spares: deque[Block] = deque(maxlen=_SPARES)

    def supply() -> Lease:
        block = spares.pop() if spares else allocate()
        lease = lend(block)
        # This is `spares.append(block)` with no Python in it, which would swallow a Ctrl-C.
        give_back = partial(next, map(spares.append, [block]))
        vars(lease)["_loan"] = ref(lease, give_back)
        return lease

    return supply


class _Lease:
    """The owner of a block's array and of all its views."""

    def __init__(self, block: NDArray[Any]) -> None:
        self.__array_interface__ = block.__array_interface__

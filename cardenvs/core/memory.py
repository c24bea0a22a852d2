"""Large arrays: refused if they cannot fit, and reused once nobody holds them."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any
from weakref import finalize

import numpy as np
from numpy.typing import DTypeLike, NDArray

_WORTH_ASKING = 2**26
# The allocator reuses smaller blocks by itself. Larger ones may come from the operating system each
# time, which takes as long as a step.
_WORTH_KEEPING = 2**19
_SPARES = 2


def check_fits(what: str, size: int) -> None:
    if size > _WORTH_ASKING:
        import psutil  # slow to import

        refuse_above(psutil.virtual_memory().available, what, size)


def refuse_above(free: int, what: str, size: int) -> None:
    if size > free:
        raise MemoryError(
            f"{what} would need {size / 2**30:,.1f} GiB of memory, "
            f"and {free / 2**30:,.1f} GiB are free"
        )


def supply_of(shape: tuple[int, ...], dtype: DTypeLike) -> Callable[[], NDArray[Any]]:
    """A source of unfilled arrays, each the caller's for as long as it or a view of it lives."""
    allocate = partial(np.empty, shape, dtype)
    if math.prod(shape) * np.dtype(dtype).itemsize < _WORTH_KEEPING:
        return allocate
    spares: list[NDArray[Any]] = []
    return lambda: np.asarray(Lease(allocate, spares, "__array_interface__"))


class Lease:
    """The owner of a block's array and of all its views. When they are gone, the block is spare."""

    def __init__(self, allocate: Callable[[], Any], spares: list[Any], interface: str) -> None:
        block = spares.pop() if spares else allocate()
        setattr(self, interface, getattr(block, interface))
        finalize(self, _give_back, block, spares).atexit = False


def _give_back(block: Any, spares: list[Any]) -> None:
    if len(spares) < _SPARES:
        spares.append(block)

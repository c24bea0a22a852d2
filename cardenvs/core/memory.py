"""Large arrays: refused if they cannot fit, and reused once nobody holds them."""

import math
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar
from weakref import ref

import numpy as np
from numpy.typing import DTypeLike, NDArray

_WORTH_ASKING = 2**26
# The allocator reuses smaller blocks by itself. Larger ones may come from the operating system each
# time, which takes as long as a step.
_WORTH_KEEPING = 2**19
_SPARES = 2

Block = TypeVar("Block")
Lease = TypeVar("Lease")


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
    lease = recycled(allocate, _Lease)
    return lambda: np.asarray(lease())


def recycled(allocate: Callable[[], Block], lend: Callable[[Block], Lease]) -> Callable[[], Lease]:
    """A source of leases on blocks. When a lease is gone, its block is spare."""
    ended: deque[_Loan] = deque(maxlen=_SPARES)

    def supply() -> Lease:
        block = ended.pop().block if ended else allocate()
        lease = lend(block)
        # A callback in Python would swallow any Ctrl-C that lands in it.
        loan = vars(lease)["_loan"] = _Loan(lease, ended.append)
        loan.block = block
        return lease

    return supply


class _Loan(ref[Any]):
    block: Any


class _Lease:
    """The owner of a block's array and of all its views."""

    def __init__(self, block: NDArray[Any]) -> None:
        self.__array_interface__ = block.__array_interface__

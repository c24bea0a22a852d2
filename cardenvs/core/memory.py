"""Large arrays: refused if they cannot fit, and reused once nobody holds them."""

import math
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

_WORTH_ASKING = 2**26
# The allocator reuses smaller blocks by itself. Larger ones come from the operating system each
# time, which takes as long as a step.
_WORTH_KEEPING = 2**21 + 1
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


class Lease:
    """The owner of a block's array and of all its views. When they are gone, the block is spare."""

    def __init__(self, block: Any, spares: list[Any], interface: str) -> None:
        self._block, self._spares = block, spares
        setattr(self, interface, getattr(block, interface))

    def __del__(self) -> None:
        if len(self._spares) < _SPARES:
            self._spares.append(self._block)


class Supply:
    """Unfilled arrays of one form. Each is the caller's for as long as it or a view of it lives."""

    def __init__(self, shape: tuple[int, ...], dtype: DTypeLike) -> None:
        self.shape, self.dtype = shape, np.dtype(dtype)
        self.size = math.prod(shape) * self.dtype.itemsize
        self._spares: list[Any] = []

    def __call__(self) -> NDArray[Any]:
        if self.size < _WORTH_KEEPING:
            return np.empty(self.shape, self.dtype)
        block = self._spares.pop() if self._spares else np.empty(self.shape, self.dtype)
        return np.asarray(Lease(block, self._spares, "__array_interface__"))

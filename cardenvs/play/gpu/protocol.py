"""All that a batch asks of a GPU."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol, TypeAlias

from cardenvs.engine.spec import GameSpec

# The handle of CUDA's default stream, which is torch's too.
DEFAULT_STREAM = 0

# (grid, stream, parameters): queue a kernel without waiting for it.
Launcher: TypeAlias = Callable[["Grid", int, Sequence[float]], None]
# The name of one of `kernels.KERNELS`, or a function that a `Queue` runs for each row.
Work: TypeAlias = str | Callable[..., None]


class Grid(NamedTuple):
    """The shape of a launch. Each thread has one table, or one row."""

    blocks: int
    threads: int
    shared_bytes: int


class Gpu(Protocol):
    """Addresses are plain integers, and all but launches goes through the default stream.

    It works whichever GPU is current, and leaves that one current.
    """

    number: int

    def free_bytes(self) -> int: ...

    def allocate(self, size: int) -> tuple[int, object]:
        """The address of unfilled bytes, and the object that keeps them."""

    def zero(self, address: int, size: int) -> None: ...

    def copy(self, target: int, source: int, size: int) -> None:
        """Either address may be the host's, and then this waits."""

    def launcher(self, spec: GameSpec[Any] | None, work: Work, types: Any) -> Launcher:
        """For a kernel with arguments of these numba types."""

    def synchronize(self) -> None:
        """Wait for all streams."""

    def holder_of(self, address: int) -> int:
        """The number of the GPU on which this memory lies."""

    def is_capturing(self, stream: int) -> bool:
        """Of the default stream: whether another stream's capture forbids its use."""

    def owns(self, stream: int) -> bool:
        """CUDA does not say so of a stream that is capturing."""


class NoSuchGpu(ValueError):
    pass

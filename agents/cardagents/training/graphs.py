"""Work that a GPU replays as a CUDA graph, since queueing it takes longer than doing it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Generic, TypeVar

import torch

T = TypeVar("T")


class Graph(Generic[T]):
    """The first call does the work, the second records it, and from then on it is replayed.

    So the work must keep its shapes, never wait, and have no effect but on tensors.
    """

    def __init__(self, work: Callable[[], T]) -> None:
        self._work, self._has_run = work, False
        self._replay: Callable[[], object] | None = None

    def __call__(self) -> T:
        if not self._has_run:
            self._has_run = True
            with aside():
                return self._work()
        if not self._replay:
            with recording() as self._replay:
                self._result = self._work()
        self._replay()
        return self._result


@contextmanager
def aside() -> Iterator[None]:
    """PyTorch wants a backward pass rehearsed off the default stream before it is recorded."""
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        yield
    torch.cuda.synchronize()


@contextmanager
def recording() -> Iterator[Callable[[], object]]:
    with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
        yield graph.replay

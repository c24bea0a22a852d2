"""Threads for a walk through a tree: whenever a core is idle, it gets the next branch."""

from collections.abc import Callable, Iterable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from threading import Lock
from typing import Generic, Self, TypeVar

Branch = TypeVar("Branch")
Result = TypeVar("Result")

_MOST_WAITING = 512  # threads, for each one that works


class Forks(Generic[Result]):
    def __init__(self, threads: int) -> None:
        self._idle, self._lock, self._is_stopped = threads - 1, Lock(), False
        self._pool = ThreadPoolExecutor(_MOST_WAITING * threads, "cardenvs")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._is_stopped = True
        self._pool.shutdown()

    def map(
        self,
        follow: Callable[[Branch], Result],
        branches: Iterable[Branch],
        is_last: Callable[[Branch], bool],
    ) -> list[Result]:
        """The results in order. `follow` may call this again."""
        results: list[Result | Future[Result]] = []
        for branch in branches:
            if self._is_stopped:
                raise CancelledError
            if not is_last(branch) and self._claim():
                results.append(self._pool.submit(self._on_the_side, follow, branch))
            else:
                results.append(follow(branch))
        return [self._awaited(each) if isinstance(each, Future) else each for each in results]

    def _on_the_side(self, follow: Callable[[Branch], Result], branch: Branch) -> Result:
        try:
            return follow(branch)
        finally:
            self._add_idle(1)

    def _awaited(self, future: Future[Result]) -> Result:
        self._add_idle(1)
        try:
            return future.result()
        finally:
            self._add_idle(-1)

    def _claim(self) -> bool:
        with self._lock:
            is_free = self._idle > 0
            self._idle -= is_free
            return is_free

    def _add_idle(self, cores: int) -> None:
        with self._lock:
            self._idle += cores

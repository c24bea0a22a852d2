"""Threads that train together as `torchrun`'s processes do, each with networks of its own.

PyTorch's own threads would share out only the matrices, and would crawl on a core that is busy.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from threading import Barrier, BrokenBarrierError
from typing import Any, TypeVar

import torch
from torch import Tensor

from cardagents.training.distributed import Processes

T = TypeVar("T")

MOST_MEMBERS = 8  # beyond which they would queue for the interpreter


class _Meeting:
    def __init__(self, size: int) -> None:
        self.barrier, self._held = Barrier(size, self._count), 0
        # Two in turn, as the quickest may come back before the slowest has read.
        self._trays: list[list[Any]] = [[None] * size for _ in range(2)]

    def exchange(self, rank: int, number: int, value: T) -> list[T]:
        tray = self._trays[number % 2]
        tray[rank] = value
        try:
            self.barrier.wait()
        except BrokenBarrierError:
            if self._held <= number:  # or else all came, and one left before this one woke
                raise
        return [*tray]

    def _count(self) -> None:
        self._held += 1


@dataclass(frozen=True)
class Member(Processes):
    _meeting: Any = None
    _exchanges: Iterator[int] = field(default_factory=count)

    def gathered(self, own: T) -> list[T]:
        values: list[T] = self._meeting.exchange(self.rank, next(self._exchanges), own)
        return values

    def wait_for_all(self) -> None:
        self.gathered(None)

    def from_leader(self, value: T) -> T:
        return self.gathered(value)[0]

    def shared_out(self, work: Callable[[Tensor], Tensor], items: Sequence[Tensor]) -> list[Tensor]:
        loads, owners = [0] * self.size, []
        for item in items:
            owners.append(loads.index(min(loads)))
            loads[owners[-1]] += item.numel()
        own = {n: work(item) for n, item in enumerate(items) if owners[n] == self.rank}
        done = self.gathered(own)
        return [done[owner][number] for number, owner in enumerate(owners)]

    def _total(self, own: Tensor) -> Tensor:
        first, *others = self.gathered(own)
        return sum(others, first)


@contextmanager
def crew_of(size: int, follow: Callable[[Processes], None]) -> Iterator[Processes]:
    """The block is the leader's, and the others call `follow`. An error in one stops all."""
    meeting, device = _Meeting(size), torch.device("cpu")
    leader, *others = (Member(device, rank=n, size=size, _meeting=meeting) for n in range(size))

    def followed(member: Member) -> None:
        try:
            follow(member)
        except BrokenBarrierError:
            return
        except BaseException:
            meeting.barrier.abort()
            raise

    with ThreadPoolExecutor(size - 1) as pool:
        try:
            followers = [pool.submit(followed, member) for member in others]
            yield leader
        except BrokenBarrierError:
            pass  # the error of a follower comes below
        finally:  # for those that still wait, if the leader has left early
            meeting.barrier.abort()
    for follower in followers:
        follower.result()

"""The processes that train together: several under `torchrun`, and otherwise just this one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, TypeVar

import torch
from torch import Tensor, distributed

from cardenvs.support.threads import usable_cores

T = TypeVar("T")

_LONGEST_REPORT = timedelta(days=20)


@dataclass(frozen=True)
class Processes:
    device: torch.device
    rank: int = 0
    size: int = 1
    _patient_group: Any = None

    @property
    def leads(self) -> bool:
        """Only the leader reads and writes the run's folder, so machines need share none."""
        return self.rank == 0

    def tensor(self, array: object) -> Tensor:
        """Floats as float32, because Apple's MPS has no float64."""
        tensor = torch.as_tensor(array)
        return (tensor.float() if tensor.is_floating_point() else tensor).to(self.device)

    def wait_for_all(self) -> None:
        """However long that takes, unlike the exchange of gradients. A dead process raises."""
        if self.size > 1:
            distributed.barrier(self._patient_group)

    def from_leader(self, value: T) -> T:
        parcel = [value]
        if self.size > 1:
            distributed.broadcast_object_list(parcel)
        return parcel[0]

    def mean_count(self, count: int) -> int:
        if self.size == 1:
            return count
        total = torch.tensor(count, device=self.device)
        distributed.all_reduce(total)
        return int(total) // self.size

    def largest_count(self, count: int) -> int:
        if self.size == 1:
            return count
        largest = torch.tensor(count, device=self.device)
        distributed.all_reduce(largest, distributed.ReduceOp.MAX)
        return int(largest)

    def average(self, gradients: list[Tensor]) -> None:
        if self.size > 1:
            total = torch.cat([gradient.flatten() for gradient in gradients])
            distributed.all_reduce(total)
            parts = total.div_(self.size).split([gradient.numel() for gradient in gradients])
            for gradient, part in zip(gradients, parts, strict=True):
                gradient.copy_(part.view_as(gradient))


@contextmanager
def join_processes(device: str) -> Iterator[Processes]:
    """Until the block ends, a GPU is the current one, where batches and their tensors are made."""
    is_launched = distributed.is_available() and distributed.is_torchelastic_launched()
    is_by_rank = is_launched and str(device) == "cuda"
    place = _usable(f"cuda:{os.environ['LOCAL_RANK']}" if is_by_rank else device)
    with (
        torch.cuda.device(place) if place.type == "cuda" else nullcontext(),
        _within_usable_cores(),
        _joined(place) if is_launched else nullcontext(Processes(place)) as processes,
    ):
        yield processes


@contextmanager
def _within_usable_cores() -> Iterator[None]:
    """PyTorch counts the machine's cores, of which a container may get only a few."""
    threads = torch.get_num_threads()
    torch.set_num_threads(min(threads, usable_cores()))
    try:
        yield
    finally:
        torch.set_num_threads(threads)


@contextmanager
def _joined(place: torch.device) -> Iterator[Processes]:
    is_ours = not distributed.is_initialized()
    if is_ours:
        distributed.init_process_group("nccl" if place.type == "cuda" else "gloo")
    try:
        patient = distributed.new_group(backend="gloo", timeout=_LONGEST_REPORT)
        yield Processes(place, distributed.get_rank(), distributed.get_world_size(), patient)
    finally:
        if is_ours:
            distributed.destroy_process_group()


def _usable(device: str) -> torch.device:
    try:
        torch.zeros(1, device=device).item()
    except (AssertionError, ImportError, RuntimeError) as error:
        reason = str(error).splitlines()[0]
        raise ValueError(f"PyTorch cannot use the device {device!r}: {reason}") from None
    return torch.device(device)

"""The processes that train together: several under `torchrun`, and otherwise just this one."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any, TypeVar

import torch
from torch import Tensor, distributed

from cardenvs.support.threads import usable_cores

T = TypeVar("T")

_LONGEST_REPORT = timedelta(days=20)


@dataclass(frozen=True)
class Processes:
    device: torch.device  # of the networks
    batch_device: str = "cpu"  # of the tables
    rank: int = 0
    size: int = 1
    _patient_group: Any = None
    _one_lacks_bfloat16: bool = False

    @property
    def leads(self) -> bool:
        """Only the leader reads and writes the run's folder, so machines need share none."""
        return self.rank == 0

    @property
    def is_queued(self) -> bool:
        """Whether the tables lie on a GPU, where an update has fixed shapes and never waits."""
        return self.batch_device != "cpu"

    def mean(self, own: int) -> int:
        return sum(self.gathered(own)) // self.size

    @property
    def cores(self) -> int:
        """Of all processes."""
        return int(torch.get_num_threads()) * self.size

    @property
    def has_bfloat16(self) -> bool:
        """In its hardware. Without, it is far slower than float32."""
        if self._one_lacks_bfloat16:  # as all must round alike, or their weights would drift apart
            return False
        if self.device.type == "cuda":
            return bool(torch.cuda.is_bf16_supported(including_emulation=False))
        # Its public twin, `get_capabilities`, is younger than the oldest PyTorch that we support.
        return self.device.type == "cpu" and bool(torch.cpu._is_avx512_bf16_supported())  # noqa: SLF001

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

    def gathered(self, own: T) -> list[T]:
        """That of each process."""
        values = [own] * self.size
        if self.size > 1:
            distributed.all_gather_object(values, own)
        return values

    def shared_out(self, work: Callable[[Tensor], Tensor], items: Sequence[Tensor]) -> list[Tensor]:
        """For items that are the same in all. Processes would take longer to send them."""
        return [*map(work, items)]

    def average(self, gradients: list[Tensor]) -> None:
        if self.size > 1:
            total = self._total(torch.cat([gradient.flatten() for gradient in gradients]))
            parts = total.div_(self.size).split([gradient.numel() for gradient in gradients])
            for gradient, part in zip(gradients, parts, strict=True):
                gradient.copy_(part.view_as(gradient))

    def _total(self, own: Tensor) -> Tensor:
        distributed.all_reduce(own)
        return own


@contextmanager
def join_processes(device: str, batch_device: str) -> Iterator[Processes]:
    """After the block, PyTorch's threads, generators and current GPU are as they were."""
    is_by_rank = is_launched() and device == "cuda"
    place = _usable(f"cuda:{os.environ['LOCAL_RANK']}" if is_by_rank else device)
    tables = str(place) if batch_device == place.type else batch_device  # with its number
    with ExitStack() as stack:
        if place.type == "cuda":
            stack.enter_context(torch.cuda.device(place))  # where batches and tensors are made
        others = [] if place.type == "cpu" else [place]
        stack.enter_context(torch.random.fork_rng(others, device_type=place.type))
        # PyTorch counts the machine's cores, of which a container may get only a few.
        stack.callback(torch.set_num_threads, threads := torch.get_num_threads())
        torch.set_num_threads(min(threads, usable_cores()))
        if not is_launched():
            yield Processes(place, tables)
            return
        if not distributed.is_initialized():
            distributed.init_process_group("nccl" if place.type == "cuda" else "gloo")
            stack.callback(distributed.destroy_process_group)
        patient = distributed.new_group(backend="gloo", timeout=_LONGEST_REPORT)
        rank, size = distributed.get_rank(), distributed.get_world_size()
        own = Processes(place, tables, rank, size, patient)
        yield replace(own, _one_lacks_bfloat16=not all(own.gathered(own.has_bfloat16)))


def is_launched() -> bool:
    return bool(distributed.is_available() and distributed.is_torchelastic_launched())


def _usable(device: str) -> torch.device:
    try:
        torch.zeros(1, device=device).item()
    except (AssertionError, ImportError, RuntimeError) as error:
        reason = str(error).splitlines()[0]
        raise ValueError(f"PyTorch cannot use the device {device!r}: {reason}") from None
    return torch.device(device)

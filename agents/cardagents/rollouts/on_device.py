"""A batch on the GPU, as the collector plays it. Its turns and transitions are tensors there.

All work is queued on PyTorch's current stream.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from typing import Any

import numpy as np
import torch
from numpy.typing import DTypeLike, NDArray
from torch import Tensor

from cardagents.agent.base import Agent, actor_of
from cardagents.agent.needs import needs_of
from cardagents.agent.protocols import BatchActor, Extras, MixedActor, TableActor
from cardagents.rollouts import threads
from cardagents.rollouts.decisions import NONE, Estimates
from cardagents.rollouts.lineup import LEARNER
from cardagents.rollouts.memory import Memory
from cardagents.rollouts.opponents import Opponents
from cardagents.rollouts.tables import Tables
from cardagents.rollouts.threads import Answer, Question
from cardagents.rollouts.transitions import Columns, Transitions
from cardenvs import Batch, Game
from cardenvs.engine.spec import GameSpec
from cardenvs.play.gpu.queue import Queue

_KINDS = "bool", "uint8", "int8", "int32", "int64", "float64"  # all that the kernels take
_IN_TORCH = {np.dtype(name).type: getattr(torch, name) for name in _KINDS}
_IN_NUMPY = {theirs: ours for ours, theirs in _IN_TORCH.items()}


@dataclass(frozen=True, eq=False)
class DeviceTurn:
    """What an agent's `act_batch` gets from a collector on the GPU: all tables, as tensors.

    Where a table is not `active`, the answer is ignored. Its mask is all ones, and all else but
    its `row` is zeros.

    Attributes:
        game: The game that is being played.
        row: As in a `Turn`.
        seat: As in a `Turn`.
        first: As in a `Turn`.
        observation: As in a `Turn`.
        action_mask: As in a `Turn`.
        active: Whether each table waits for this agent. It may instead wait for another one that
            works on tensors.
    """

    game: Game
    row: Tensor
    seat: Tensor
    first: Tensor
    observation: Tensor
    action_mask: Tensor
    active: Tensor
    _events: Tensor = field(repr=False)
    _seen: Callable[[list[str]], Columns] | None = field(repr=False)

    @property
    def window(self) -> int:
        """How many `events` it has for each table, or 0."""
        return int(self._events.shape[1])

    @property
    def events(self) -> Tensor:
        """As in a `Turn`. It raises `ValueError` if the batch was made without `events`."""
        if not self.window:
            raise ValueError("this turn has no events: pass events=64 to the batch it is from")
        return self._events

    @cached_property
    def state(self) -> Tensor:
        """All cards, for the learner's critic. An opponent gets a `ValueError`."""
        if not self._seen:
            raise ValueError("on the GPU an opponent gets no turn.state, which shows all cards")
        return self._seen(["state"])["state"]

    def __len__(self) -> int:
        return len(self.row)


class DeviceMemory(Memory):
    library = torch

    def __init__(self, device: torch.device, queue: Queue) -> None:
        self._device, self._queue = device, queue

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError("a collector on the GPU cannot be pickled or copied")

    def threads_for(self, rows: int) -> int:
        return rows

    def check_fits(self, what: str, size: int) -> None:
        """PyTorch's allocator raises by itself."""

    def blank(self, name: str, shape: tuple[int, ...], dtype: Any) -> Tensor:
        return torch.empty(shape, dtype=_IN_TORCH.get(dtype, dtype), device=self._device)

    def numbers(self, count: int) -> Tensor:
        return torch.arange(count, device=self._device)

    def array(self, values: Any, dtype: DTypeLike | None = None) -> Tensor:
        kind = dtype and _IN_TORCH[np.dtype(dtype).type]
        return torch.as_tensor(values, dtype=kind, device=self._device).detach().contiguous()

    def put(self, values: NDArray[Any]) -> Tensor:
        return torch.tensor(values, device=self._device)

    def fetch(self, array: Tensor) -> NDArray[Any]:
        return np.array(array.cpu().numpy())

    def take(self, column: Tensor, numbers: Tensor, out: Tensor) -> Tensor:
        return torch.index_select(column, 0, numbers.clamp(min=0), out=out)

    def zero_where(self, is_chosen: Tensor, column: Tensor) -> Tensor:
        return column.masked_fill_(is_chosen.reshape(-1, *[1] * (column.ndim - 1)), 0)

    def as_records(self, rows: Tensor, dtype: np.dtype[Any]) -> Any:
        return self._queue.array(rows.data_ptr(), (len(rows),), dtype, rows)

    def shared(self, array: Any) -> Tensor:
        """One of a batch's arrays, without a copy."""
        return torch.as_tensor(array, device=self._device)

    def is_capturing(self) -> bool:
        return bool(torch.cuda.is_current_stream_capturing())

    def run(self, function: Any, spec: GameSpec[Any] | None, rows: int, *arguments: Any) -> None:
        stream = torch.cuda.current_stream(self._device)
        self._queue.run(function, spec, rows, *map(self._lent, arguments), stream=stream)

    def advantages(self, given: Estimates) -> Tensor:
        earlier, out = torch.full_like(given.next_index, NONE), torch.zeros_like(given.reward)
        self.run(threads.note_earlier, None, len(out), given.next_index, earlier)
        self.run(threads.write_advantages, None, len(out), earlier, given, out)
        return out

    def see(
        self, spec: GameSpec[Any], options: Any, sources: Any, views: Any, masks: Any, copies: Any
    ) -> None:
        """PyTorch zeroes and copies whole rows side by side, where a thread goes byte by byte."""
        self.run(threads.see, spec, len(views), options, sources, views.zero_(), masks)
        copies.copy_(views[:, : copies.shape[1]])

    def _lent(self, value: Any) -> Any:
        if isinstance(value, Tensor):
            shape, kind = tuple(value.shape), _IN_NUMPY[value.dtype]
            return self._queue.array(value.data_ptr(), shape, kind, value)
        if isinstance(value, tuple):
            return getattr(value, "_make", tuple)(map(self._lent, value))
        return value


@cache
def memory_on(device: str) -> DeviceMemory:
    return DeviceMemory(torch.device(device), Queue(device))


class DeviceTransitions(Transitions):
    def _memory(self) -> Memory:
        return memory_on(str(self.reward.device))


class DeviceTables(Tables):
    """Each agent that works on tensors is asked for all tables, in an order that never changes."""

    transitions = DeviceTransitions
    memory: DeviceMemory

    def __init__(self, batch: Any, policy: Agent, opponents: Opponents) -> None:
        asked = {number: opponents.agents[number] for number in opponents.asked}
        self._window = batch.raw.journal.window
        for agent in (policy, *asked.values()):
            _check_agent(agent, batch, self._window)
        opponents.unite_twins()
        self._order = _order_of_asking(opponents)
        super().__init__(batch, policy, opponents, memory_on(f"cuda:{batch.device_index}"))

    def position(self) -> Tensor:
        return self._record_bytes().clone()

    def begin(self, steps: int) -> None:
        if not self.buffer.is_settled and self.memory.is_capturing():
            raise RuntimeError("before a CUDA graph captures collect, a call must succeed outside")
        self.buffer.make_room(steps)
        self._turn = self._play(LEARNER, self.memory.numbers(0), LEARNER)

    def ask(self) -> tuple[Tensor, Extras]:
        if self._window:
            self.buffer.write({"events": self._turn.events})  # now, as a policy may change them
        return self._answer(self._policy)

    def play(self, actions: Tensor) -> None:
        agent = LEARNER
        for other in self._order:
            self._turn = self._play(agent, actions, other)
            agent, actions = other, self._answer(self._opponents.agents[other])[0]
        self._turn = self._play(agent, actions, LEARNER)

    def _play(self, agent: int, actions: Tensor, asked: int) -> DeviceTurn:
        """One launch, which plays an agent's answer and writes the turn of the next."""
        game, buffer, memory, size = self._batch.game, self.buffer, self.memory, len(self._batch)
        states, options, arrays = self._batch.raw.arrays_for_a_run()
        coming, storage = buffer.blank_turn(), buffer.storage
        active = memory.blank("active", (size,), np.bool_)
        words = memory.blank("events", (size, self._window, 1), np.int32)
        tables, play = (arrays, storage, self._cast()), threads.playing(self._opponents.policy)
        given = Answer(agent, actions, buffer.made), Question(asked, coming, active, words[..., 0])
        memory.run(play, game.spec, size, states, options, tables, *given)
        buffer.made += len(actions) * (agent == LEARNER)

        rows, seen = memory.numbers(size), None
        if asked == LEARNER:
            numbers = torch.where(active, rows + buffer.made, NONE)
            seen = partial(buffer.seen, storage.records, numbers)
        elif first := self._opponents.first_row(asked):
            rows += first
        events = words.view(torch.int8)
        return DeviceTurn(game, rows, **coming._asdict(), active=active, _events=events, _seen=seen)

    def _answer(self, agent: Any) -> tuple[Tensor, Extras]:
        is_wrapped = actor_of(agent) is not agent
        answer = agent.answer(self._turn) if is_wrapped else agent.act_batch(self._turn)
        given, extras = answer if isinstance(answer, tuple) else (answer, None)
        if not isinstance(extras, Mapping | None):
            raise TypeError(
                f"agent {agent.name!r} must return its actions, or those and a dict of extras"
            )
        actions, what = self.memory.array(given), f"the actions of agent {agent.name!r}"
        if actions.is_floating_point() or actions.is_complex() or actions.dtype == torch.bool:
            raise TypeError(f"{what} must be integers, not {actions.dtype}")
        if (shape := tuple(actions.shape)) != (len(self._batch),):
            raise ValueError(f"{what} must have shape ({len(self._batch)},), not shape {shape}")
        return actions.long(), extras or {}

    def _record_bytes(self) -> Tensor:
        return self._bytes

    @cached_property
    def _bytes(self) -> Tensor:
        return self.memory.shared(self._batch.raw.record_bytes)


def _check_agent(agent: Agent, batch: Batch, window: int) -> None:
    actor, needs = actor_of(agent), needs_of(agent)
    only_mixes = isinstance(actor, MixedActor) and not isinstance(actor, BatchActor | TableActor)
    if needs_of(actor).cpu or needs.tables or only_mixes:
        raise ValueError(
            f"agent {agent.name!r} needs a batch on the CPU, not {batch!r}. On a GPU, an agent "
            "must choose from tensors, but an opponent may also be 'random' or 'heuristic'"
        )
    if needs.events > window:
        raise ValueError(
            f"agent {agent.name!r} needs events: make the batch with events={needs.events}"
        )


def _order_of_asking(opponents: Opponents) -> list[int]:
    """After each step, as many rounds as they have seats for each of the learner's."""
    shares = opponents.shares()
    asked = [number for number in opponents.asked if shares[number]]
    return asked * math.ceil(sum(shares[number] for number in asked) / shares[LEARNER])

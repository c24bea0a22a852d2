"""A batch on the GPU, as the collector plays it. Its transitions are tensors that stay there."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
from torch import Tensor

from cardagents.agent.protocols import BatchActor, Extras
from cardagents.rollouts.transitions import NONE, SEEN, Closed, Columns, Transitions
from cardenvs import Batch, Game, Step
from cardenvs.engine.copies import episode_number


@dataclass(frozen=True)
class DeviceTurn:
    """What a `Turn` has in arrays, as tensors."""

    game: Game
    row: Tensor
    seat: Tensor
    first: Tensor
    observation: Tensor
    action_mask: Tensor
    state: Tensor

    def __len__(self) -> int:
        return len(self.row)


class DeviceTransitions(Transitions):
    def _floats(self, values: Any) -> Any:
        return torch.as_tensor(values, dtype=torch.float64, device=self.reward.device)

    def _summed_ahead(self, terms: Any, decay: float) -> Any:
        """A GPU cannot go row by row, so each pass doubles how many decisions a sum covers."""
        ahead, weight = self.next_index, decay * self._floats(self.next_index != NONE)
        while weight.any():
            further = terms[ahead].masked_fill(weight == 0, 0)  # as 0 times a NaN is NaN
            terms, weight, ahead = terms + weight * further, weight * weight[ahead], ahead[ahead]
        return terms


def on_device(array: Any, batch: Any) -> Tensor:
    """Without a copy, on the GPU of this `GpuBatch`."""
    return torch.as_tensor(array, device=f"cuda:{batch.device_index}")


class DeviceBuffer:
    """It hands over what a `RolloutBuffer` does. A decision's number is its row in the steps."""

    def __init__(self, game: Game, rows: Tensor) -> None:
        self._game, self._rows, self._count = game, rows, 0
        self._latest = rows.new_full((len(rows), game.num_players), NONE)  # by table and seat
        self.earned = torch.zeros_like(self._latest, dtype=torch.float64)
        self._steps: list[Columns] = []
        self._endings: list[tuple[Tensor, ...]] = []  # last decisions, returns, and records

    def is_first(self, seats: Tensor) -> Tensor:
        return self._latest[self._rows, seats] == NONE

    def add(self, step: Columns) -> None:
        own = self._rows, step["seat"]
        earned = self.earned[own].masked_fill(step["first"], 0)
        self._steps.append(step | {"earlier": self._latest[own], "earned": earned})
        self._latest[own] = self._count + self._rows
        self._count += len(self._rows)

    def end_episodes(self, over: Tensor, records: Tensor) -> None:
        own = ((self._latest != NONE) & over[:, None]).nonzero(as_tuple=True)
        self._endings.append((self._latest[own], self.earned[own], records[own[0]]))
        self._latest.masked_fill_(over[:, None], NONE)
        self.earned.masked_fill_(over[:, None], 0)

    @contextmanager
    def closed(self) -> Iterator[Closed]:
        steps = {name: torch.cat([each[name] for each in self._steps]) for name in self._steps[-1]}
        numbers = torch.arange(self._count + 1, device=self._rows.device)  # the last is NONE
        later, is_waiting = torch.full_like(numbers, NONE), numbers == self._count
        later[steps.pop("earlier")], is_waiting[self._latest] = numbers[:-1], True
        done, waiting = numbers[~is_waiting], numbers[is_waiting][:-1]
        places, later = torch.full_like(numbers, NONE), later[done]  # among those of its kind
        places[done], places[waiting] = numbers[: len(done)], numbers[: len(waiting)]
        columns, ended = {name: column[done] for name, column in steps.items()}, later == NONE

        size = self._game.spec.state_dtype.itemsize
        none = done[:0], self.earned[:0, 0], done.new_empty((0, size), dtype=torch.uint8)
        last, returns, records = map(torch.cat, zip(none, *self._endings, strict=True))
        order, after = last.argsort(), steps["earned"][later]
        after[ended] = returns[order]
        columns["reward"] = after - columns.pop("earned")
        columns["next_index"] = places[later].masked_fill(is_waiting[later], NONE)
        columns |= {"terminated": ended, "episode_returns": returns[order]}
        final = partial(_observations, self._game, records[order], columns["seat"][ended])
        yield Closed(columns, later, lambda name: steps[name][later], final)

        kept = {name: column[waiting] for name, column in steps.items()}
        self._steps = [kept | {"earlier": torch.full_like(waiting, NONE)}]
        self._latest, self._count, self._endings = places[self._latest], len(waiting), []


class DeviceTables:
    """The `Tables` of a collector."""

    transitions = DeviceTransitions

    def __init__(self, batch: Batch, policy: Any, skip_forced: bool) -> None:
        self._batch, self._policy, self._skip_forced = batch, policy, skip_forced
        self._episodes = self._tensor(episode_number(batch.records["episode"]))
        self._rows = torch.arange(len(batch), device=self._episodes.device)
        self.buffer = DeviceBuffer(batch.game, self._rows)
        self._follow(batch.raw.step_to_the_end(torch.zeros_like(self._rows), self._rows < 0))

    def position(self) -> Tensor:
        return self._tensor(self._batch.raw.record_bytes).clone()

    def begin(self, steps: int) -> None:
        """Its buffer grows step by step."""

    def ask(self) -> tuple[Columns, Extras]:
        step, seats = self._step, self._tensor(self._step.player)
        arrays = map(self._tensor, (step.observation, step.action_mask, self._batch.state()))
        seen = dict(zip(SEEN, arrays, strict=True))
        seen |= {"row": self._rows, "seat": seats, "first": self.buffer.is_first(seats)}
        # The policy gets copies, as it may change them.
        turn = DeviceTurn(self._batch.game, **{name: each.clone() for name, each in seen.items()})
        if isinstance(self._policy, BatchActor):
            answer: Any = self._policy.act_batch(turn)  # type: ignore[arg-type]
        else:
            answer = self._policy(turn.observation, turn.action_mask)
        actions, extras = answer if isinstance(answer, tuple) else (answer, None)
        if not isinstance(extras, Mapping | None):
            raise TypeError("the policy must return its actions, or those and a dict of extras")
        return seen | {"action": self.array(actions), "episode": self._episodes}, extras or {}

    def accept(self, decided: Columns) -> Columns:
        """The batch checks the actions as it plays them."""
        self._step = self._batch.raw.step_to_the_end(decided["action"], None)
        return decided | {"action": decided["action"].long()}

    def play(self, accepted: Columns, extras: Columns) -> None:
        self.buffer.add(accepted | extras)
        self._follow(self._step)

    def array(self, values: Any, *, as_rewards: bool = False) -> Tensor:
        kind = torch.float64 if as_rewards else None
        return torch.as_tensor(values, dtype=kind, device=self._rows.device).detach().clone()

    def _follow(self, step: Step) -> None:
        """Until the policy is to decide at each table."""
        while True:
            self.buffer.earned += self._tensor(step.rewards)
            if (over := self._tensor(step.terminated)).any():
                self.buffer.end_episodes(over, self._tensor(self._batch.raw.record_bytes))
                self._episodes = self._episodes + over
                step = self._batch.reset(rows=over.cpu().numpy())
            mask = self._tensor(step.action_mask)
            if not (self._skip_forced and (is_forced := mask.sum(1) == 1).any()):
                self._step = step
                return
            step = self._batch.raw.step_to_the_end(mask.argmax(1), is_forced)

    def _tensor(self, array: Any) -> Tensor:
        return on_device(array, self._batch)


def _observations(game: Game, records: Tensor, seats: Tensor) -> Tensor:
    """By way of the CPU, as few want them."""
    tables = records.cpu().numpy().reshape(-1).view(game.spec.state_dtype).copy()
    return torch.as_tensor(game.kernel.observations(tables, seats.cpu().numpy())).to(seats.device)

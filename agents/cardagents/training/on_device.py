"""The collector for a batch on the GPU, whose transitions are tensors that never leave it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
from torch import Tensor

from cardagents.agent.protocols import BatchActor
from cardagents.rollouts.extras import Forms, check_not_tuples, checked_forms, played_outside
from cardagents.rollouts.transitions import Transitions, on_demand
from cardenvs import Batch, Game, Step
from cardenvs.engine.copies import episode_number
from cardenvs.play import access

_NONE = -1
_EXTRA = "extras."
_SEEN = ("observation", "action_mask", "state")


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
    def _one_each(self, name: str, values: Any) -> Any:
        numbers = torch.as_tensor(values, dtype=torch.float64, device=self.reward.device)
        if numbers.shape not in ((len(self),), (len(self), 1)):
            shape = tuple(numbers.shape)
            raise ValueError(f"{name} must hold one number a decision, not shape {shape}")
        return numbers.reshape(-1)


def on_device(array: Any, batch: Any) -> Tensor:
    """Without a copy, on the GPU of this `GpuBatch`."""
    return torch.as_tensor(array, device=f"cuda:{batch.device_index}")


class DeviceCollector:
    """It hands over what the CPU's does. A decision's number is its row in the log."""

    def __init__(self, batch: Batch, policy: Any, skip_forced: bool) -> None:
        self._batch, self._policy, self._skip_forced = batch, policy, skip_forced
        self._episodes = self._tensor(episode_number(access.tables_on_host(batch)["episode"]))
        self._rows = torch.arange(len(batch), device=self._episodes.device)
        self._latest = self._rows.new_full((len(batch), batch.game.num_players), _NONE)
        self._earned = torch.zeros_like(self._latest, dtype=torch.float64)
        self._log: list[dict[str, Tensor]] = []
        self._count = 0
        self._forms: Forms | None = None
        # (a seat's last decision, its returns, its table's record)
        self._endings: list[tuple[Tensor, Tensor, Tensor]] = []
        self._follow(access.step_to_the_end(batch, torch.zeros_like(self._rows), self._rows < 0))
        self._position: Tensor | None = self._records().clone()  # or None in mid-move

    def collect(
        self, steps: int, shaped: Callable[[Transitions], Any], *decay: float
    ) -> Transitions:
        if self._position is None or not torch.equal(self._position, self._records()):
            raise played_outside()
        try:
            for _ in range(steps):
                self._play(*self._decide())
        finally:
            if self._position is not None:
                self._position = self._records().clone()
        return self._closed(shaped, *decay)

    def _decide(self) -> tuple[dict[str, Tensor], Forms]:
        rows, step = self._rows, self._step
        seats = self._tensor(step.player)
        arrays = map(self._tensor, (step.observation, step.action_mask, self._batch.state()))
        seen = dict(zip(_SEEN, arrays, strict=True))
        seen |= {"row": rows, "seat": seats, "first": self._latest[rows, seats] == _NONE}
        # The policy gets copies, as it may change them.
        turn = DeviceTurn(self._batch.game, **{name: each.clone() for name, each in seen.items()})
        actions, extras = self._answer(turn)
        decided = seen | {
            "action": actions,
            "episode": self._episodes,
            "earned": self._earned[rows, seats].masked_fill(seen["first"], 0),
            **{_EXTRA + name: values for name, values in extras.items()},
        }
        return decided, checked_forms(extras, len(rows), self._forms)

    def _play(self, decided: dict[str, Tensor], forms: Forms) -> None:
        """An illegal action raises before anything has changed."""
        step = access.step_to_the_end(self._batch, decided["action"], None)
        position, self._position, self._forms = self._position, None, forms
        rows, seats = self._rows, decided["seat"]
        earlier = self._latest[rows, seats]
        self._log.append(decided | {"action": decided["action"].long(), "earlier": earlier})
        self._latest[rows, seats] = self._count + rows
        self._count += len(rows)
        self._follow(step)
        self._position = position

    def _closed(self, shaped: Callable[[Transitions], Any], *decay: float) -> Transitions:
        log = {name: torch.cat([each[name] for each in self._log]) for name in self._log[-1]}
        numbers = torch.arange(self._count + 1, device=self._rows.device)  # the last is _NONE
        later, is_waiting = torch.full_like(numbers, _NONE), numbers == self._count
        later[log["earlier"]], is_waiting[self._latest] = numbers[:-1], True
        done, waiting = numbers[~is_waiting], numbers[is_waiting][:-1]
        places, later = torch.full_like(numbers, _NONE), later[done]
        places[done], ended = numbers[: len(done)], later == _NONE

        none = done[:0], self._earned[:0, 0], self._records()[:0]
        last, returns, records = map(torch.cat, zip(none, *self._endings, strict=True))
        order, after = last.argsort(), log["earned"][later]
        after[ended] = returns[order]
        seats = log["seat"][done]

        def upcoming(name: str) -> Tensor:
            values = log[name][later]
            values[ended] = name == "action_mask"
            return values

        data = DeviceTransitions(
            **{n: log[n][done] for n in (*_SEEN, "row", "seat", "episode", "first", "action")},
            **{f"next_{name}": on_demand(partial(upcoming, name)) for name in _SEEN},
            extras={name.removeprefix(_EXTRA): values[done] for name, values in _extras(log)},
            next_extras=on_demand(
                lambda: {name.removeprefix(_EXTRA): upcoming(name) for name, _ in _extras(log)}
            ),
            reward=after - log["earned"][done],
            terminated=ended,
            next_index=places[later],
            episode_returns=returns[order],
            final_observation=on_demand(partial(self._views, records[order], seats[ended])),
        )
        data.reward = shaped(data)
        if "value" in data.extras:
            data.advantage = data.gae(data.extras["value"], upcoming(f"{_EXTRA}value"), *decay)

        places = torch.full_like(numbers, _NONE)
        places[waiting] = numbers[: len(waiting)]
        kept = {name: column[waiting] for name, column in log.items()}
        self._log = [kept | {"earlier": torch.full_like(waiting, _NONE)}]
        self._latest, self._count, self._endings = places[self._latest], len(waiting), []
        return data

    def rewards(self, values: Any) -> Tensor:
        return torch.as_tensor(values, dtype=torch.float64, device=self._rows.device).clone()

    def _answer(self, turn: DeviceTurn) -> tuple[Tensor, dict[str, Tensor]]:
        if isinstance(self._policy, BatchActor):
            answer: Any = self._policy.act_batch(turn)  # type: ignore[arg-type]
        else:
            answer = self._policy(turn.observation, turn.action_mask)
        actions, extras = answer if isinstance(answer, tuple) else (answer, None)
        if not isinstance(extras, Mapping | None):
            raise TypeError("the policy must return its actions, or those and a dict of extras")
        check_not_tuples(extras or {})
        own = partial(torch.as_tensor, device=self._rows.device)
        return own(actions).clone(), {n: own(v).detach().clone() for n, v in (extras or {}).items()}

    def _follow(self, step: Step) -> None:
        """Until the policy is to decide at each table."""
        while True:
            self._earned += self._tensor(step.rewards)
            if (over := self._tensor(step.terminated)).any():
                tables, seats = ((self._latest != _NONE) & over[:, None]).nonzero(as_tuple=True)
                ending = self._latest[tables, seats], self._earned[tables, seats]
                self._endings.append((*ending, self._records()[tables]))
                self._latest.masked_fill_(over[:, None], _NONE)
                self._earned.masked_fill_(over[:, None], 0)
                self._episodes = self._episodes + over
                step = self._batch.reset(rows=over.cpu().numpy())
            mask = self._tensor(step.action_mask)
            if not (self._skip_forced and (is_forced := mask.sum(1) == 1).any()):
                self._step = step
                return
            step = access.step_to_the_end(self._batch, mask.argmax(1), is_forced)

    def _views(self, records: Tensor, seats: Tensor) -> Tensor:
        """By way of the CPU, as few want them."""
        game, content = self._batch.game, records.cpu().numpy().reshape(-1)
        tables = content.view(access.spec_of(game).state_dtype).copy()
        return torch.as_tensor(access.observations(game, tables, seats.cpu().numpy())).to(
            seats.device
        )

    def _records(self) -> Tensor:
        return self._tensor(access.bytes_of_tables(self._batch))

    def _tensor(self, array: Any) -> Tensor:
        return on_device(array, self._batch)


def _extras(columns: dict[str, Tensor]) -> list[tuple[str, Tensor]]:
    return [(name, values) for name, values in columns.items() if name.startswith(_EXTRA)]

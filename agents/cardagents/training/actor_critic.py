"""An actor with a critic that sees all cards, for a method that brings only the actor's loss."""

from collections.abc import Iterator
from typing import NamedTuple

import torch
from torch import Tensor

from cardagents.agent.protocols import Decisions
from cardagents.rollouts.transitions import Transitions
from cardagents.training.acting import of_actions, sample, shuffled
from cardagents.training.losses import mean
from cardagents.training.model import Seen, seen_in
from cardagents.training.muon import MOMENTUM, Muon
from cardagents.training.networks import new_network, reward_scale
from cardagents.training.run import Run
from cardagents.training.settings import NetworkSettings
from cardenvs import Turn


class Minibatch(NamedTuple):
    seen: Seen
    actions: Tensor
    old_log_probs: Tensor  # of all actions, as they were played
    advantages: Tensor  # in deviations of a round's reward

    def ratios(self, log_probs: Tensor) -> Tensor:
        """How much likelier each action has become since it was played."""
        return of_actions(log_probs - self.old_log_probs, self.actions).exp()


class ActorCritic:
    def __init__(self, run: Run, settings: NetworkSettings, momentum: float = MOMENTUM) -> None:
        self.run, self.scale = run, reward_scale(run.game)
        self.actor, self.critic = new_network(run, settings), new_network(run, settings, True)
        self.optimiser = Muon(self.actor, run.processes, momentum)
        self._critic_optimiser = Muon(self.critic, run.processes)

    @torch.no_grad()
    def act_batch(self, turn: Turn) -> Decisions:
        """For the collector, which computes the advantages from the extra `value`."""
        seen, state = self._read(turn)
        log_probs = self.actor.policy(seen)
        extras = {"log_probs": log_probs.cpu(), "value": self.critic(state).cpu() * self.scale}
        return sample(log_probs, seen.action_mask, self.run.chance).cpu(), extras

    def minibatches(
        self, data: Transitions, count: int, critic_rate: Tensor
    ) -> Iterator[Minibatch]:
        """The critic learns from each before it is handed over."""
        processes, tensor = self.run.processes, self.run.processes.tensor
        seen, states = seen_in(data, 0, processes), tensor(data.state)
        advantages = tensor(data.advantage) / self.scale
        returns = tensor(data.extras["value"])[:, 0] / self.scale + advantages
        columns = tensor(data.action), tensor(data.extras["log_probs"]), advantages
        for rows in shuffled(len(data), self.run).tensor_split(count):
            own, state = self.critic.read(seen.take(rows), states.index_select(0, rows))
            loss = mean((self.critic(state).squeeze(1) - returns[rows]).square())
            self._critic_optimiser.descend(loss, critic_rate)
            self.run.note(len(rows), value_loss=loss)
            yield Minibatch(own, *(column.index_select(0, rows) for column in columns))

    def tensors(self) -> dict[str, Tensor]:
        return self.optimiser.tensors("actor") | self._critic_optimiser.tensors("critic")

    def _read(self, turn: Turn) -> tuple[Seen, Tensor]:
        processes = self.run.processes
        return self.critic.read(seen_in(turn, 0, processes), processes.tensor(turn.state))

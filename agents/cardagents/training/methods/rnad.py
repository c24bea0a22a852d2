"""Regularised Nash dynamics (Perolat and others, 2022), the method of DeepNash.

Each seat pays the other for straying from a regularising policy. That game has one equilibrium,
which neural replicator dynamics find. It then becomes the next regularising policy.
"""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from cardagents.rollouts.transitions import Transitions
from cardagents.training.acting import of_actions
from cardagents.training.actor_critic import ActorCritic, Minibatch
from cardagents.training.distributed import Processes
from cardagents.training.folder import Checkpoint, Trained
from cardagents.training.log import Outline
from cardagents.training.losses import mean, schedule
from cardagents.training.model import Seen, seen_in
from cardagents.training.module_checks import frozen
from cardagents.training.networks import shipped
from cardagents.training.planning import check_is_a_duel, sized
from cardagents.training.run import Method, Run
from cardagents.training.settings import NetworkSettings, count, share, weight
from cardagents.training.sources import Sources

_MOST_FORCE = 10_000


@dataclass(frozen=True, kw_only=True)
class RNaDSettings(NetworkSettings):
    steps: int = count(16, "Decisions at each table between updates.")
    minibatches: int = count(4, "Gradient steps in an update.")
    actor_rate: float = share(0.03, "The actor's peak learning rate.")
    critic_rate: float = share(0.04, "The critic's.")
    gae_lambda: float = share(0.6, "The decay of generalised advantages.")
    momentum: float = share(0.0, "The actor's. With much, the seats chase each other in circles.")
    eta: float = weight(0.2, "The price of straying, in deviations of a round's reward.")
    iterations: int = count(8, "How many regularising policies follow each other.")
    target_rate: float = share(0.05, "How far the target network follows in an update.")
    threshold: float = weight(2.0, "How far a logit may be pushed from the mean of all.")


class RNaD(Method):
    settings_class = RNaDSettings
    outline = Outline(
        ["rnad"],
        ["entropy", "value_loss"],
        notes={"iteration": 0},
        may_change=["tables", "precision"],
    )
    takes = ("several_processes",)

    @staticmethod
    def planned(
        settings: RNaDSettings, sources: Sources, processes: Processes, minutes: float | None
    ) -> RNaDSettings:
        check_is_a_duel(sources.game, "R-NaD", "each seat pays the other for straying")
        return sized(settings, sources, processes, minutes)

    def __init__(self, run: Run, settings: RNaDSettings) -> None:
        self.run, self.settings = run, settings
        self.learner = ActorCritic(run, settings, settings.momentum)
        self.target, self.regulariser, self.former = (frozen(self.learner.actor) for _ in range(3))
        self.blend = 0.0  # of the regulariser, beside the former one

    def warm_up(self) -> None:
        self.run.collector(self.learner, 2, whole_episodes=True).collect(2)

    def train(self) -> None:
        run, settings, learner = self.run, self.settings, self.learner
        collector = run.collector(learner, settings.tables, whole_episodes=True)
        decisions = settings.tables * settings.steps
        while run.clock.now < run.clock.end:
            data, done = collector.collect(settings.steps), run.share_done(decisions)
            self.move_on(float(done))
            self.transform_rewards(data)
            critic_rate = settings.critic_rate * (1 - done)
            for batch in learner.minibatches(data, settings.minibatches, critic_rate):
                learner.optimiser.descend(self.loss(batch), settings.actor_rate * schedule(done))
            self.target.follow(learner.actor, settings.target_rate)
            if run.advance(decisions, collector.new_steps()):
                run.report("rnad")

    def move_on(self, done: float) -> None:
        """A new regulariser is blended in over the first half of its iteration."""
        iteration, into = divmod(done * self.settings.iterations, 1)
        if iteration != self.run.notes["iteration"]:
            self.former.follow(self.regulariser, 1)
            self.regulariser.follow(self.target, 1)
        self.run.notes["iteration"], self.blend = int(iteration), min(2 * into, 1)

    def prices(self, seen: Seen, log_probs: Tensor) -> Tensor:
        """What a seat pays for each action."""
        reference = self.former.policy(seen).lerp(self.regulariser.policy(seen), self.blend)
        return self.settings.eta * (log_probs - reference) * seen.action_mask

    def transform_rewards(self, data: Transitions) -> None:
        """Add to each decision the payments from there up to its seat's next one."""
        tensor, actor = self.run.processes.tensor, self.learner.actor
        seen = actor.with_features(seen_in(data, 0, self.run.processes))
        prices = self.prices(seen, tensor(data.extras["log_probs"]))
        paid = of_actions(prices, tensor(data.action)).cpu().numpy() * self.learner.scale
        sides = 1 - 2 * data.seat  # so that sums are what seat 0 pays
        order = np.lexsort((data.episode, data.row))  # which keeps the order of play
        totals = np.append((sides * paid)[order][::-1].cumsum(dtype=float)[::-1], 0)
        is_last = np.diff(data.row[order], append=-1) | np.diff(data.episode[order], append=-1) != 0
        episode_ends = np.flatnonzero(is_last)[is_last.cumsum() - is_last] + 1
        to_go = np.empty(len(data))
        to_go[order] = totals[:-1] - totals[episode_ends]
        data.reward -= sides * (to_go - np.where(data.terminated, 0, to_go[data.next_index]))
        values = data.extras["value"], data.next_extras["value"]
        data.advantage = data.gae(*values, 1, self.settings.gae_lambda)

    def loss(self, batch: Minibatch) -> Tensor:
        """It pushes each logit by its action's advantage, however unlikely the action is."""
        legal, logits = batch.seen.action_mask, self.learner.actor.scores(batch.seen)
        with torch.no_grad():
            log_probs, taken = logits.log_softmax(1), batch.actions[:, None]
            prices = self.prices(batch.seen, log_probs)
            # The prices are known for all actions, and the rest only for the one that was taken.
            rest = batch.advantages[:, None] + prices.gather(1, taken)
            values = (-prices).scatter_add(
                1, taken, rest / batch.old_log_probs.gather(1, taken).exp()
            )
            forces = values - (log_probs.exp() * values).sum(1, keepdim=True)
            self.run.note(len(legal), entropy=mean(-(log_probs.exp() * log_probs).sum(1)))
        logits = logits * legal
        logits = logits - logits.sum(1, keepdim=True) / legal.sum(1, keepdim=True)
        may_move = (forces.sign() * logits < self.settings.threshold) * legal
        return -mean((logits * forces.clamp(-_MOST_FORCE, _MOST_FORCE) * may_move).sum(1))

    def save(self) -> dict[str, Tensor]:
        tensors = self.learner.tensors() | self.target.learnt("target")
        return tensors | self.regulariser.learnt("regulariser") | self.former.learnt("former")

    def load(self, saved: Checkpoint) -> None:
        saved.copy_into(self.save())

    def ship(self) -> Trained:
        return shipped(self.run.game, self.target, temperature=1)

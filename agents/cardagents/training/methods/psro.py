"""Policy-space response oracles (Lanctot and others, 2017), with Nash as the meta-solver.

A population of policies is played off against itself, and mixed so that none of them beats the
mixture. A best response to that is trained and joins the population. The mixture is the agent.
"""

from dataclasses import dataclass

import numpy as np
import torch
from scipy.optimize import linprog
from torch import Tensor

from cardagents.evaluation.arena import arena
from cardagents.networks.mixture import MixtureAgent
from cardagents.networks.network import NetworkAgent
from cardagents.rollouts.transitions import Transitions
from cardagents.training.actor_critic import ActorCritic
from cardagents.training.distributed import Processes
from cardagents.training.folder import Checkpoint, Trained
from cardagents.training.log import Outline
from cardagents.training.losses import mean
from cardagents.training.module_checks import frozen
from cardagents.training.networks import weights_of
from cardagents.training.perceptron import Network
from cardagents.training.planning import check_is_a_duel, sized
from cardagents.training.run import Method, Run
from cardagents.training.settings import NetworkSettings, count, share, weight
from cardagents.training.sources import Sources
from cardenvs.support.arrays import Floats

_FEWEST_DEALS = 50


@dataclass(frozen=True, kw_only=True)
class PSROSettings(NetworkSettings):
    steps: int = count(16, "Decisions at each table between updates.")
    minibatches: int = count(4, "Gradient steps in an update.")
    actor_rate: float = share(0.03, "The actor's learning rate as a response begins.")
    critic_rate: float = share(0.02, "The critic's.")
    gae_lambda: float = share(0.6, "The decay of generalised advantages.")
    entropy: float = weight(0.1, "The entropy bonus as a response begins. It falls to 0.")
    clip: float = share(0.2, "How far an update may move a probability's ratio.")
    responses: int = count(20, "How many join the population in the run.", most=200)
    play_off: float = weight(0.5, "A new member's games against the others, for each in training.")


class PSRO(Method):
    settings_class = PSROSettings
    outline = Outline(
        ["psro"],
        ["entropy", "value_loss", "population"],
        may_change=["tables", "precision"],
    )
    takes = ("several_processes",)

    @staticmethod
    def planned(
        settings: PSROSettings, sources: Sources, processes: Processes, minutes: float | None
    ) -> PSROSettings:
        check_is_a_duel(sources.game, "PSRO", "it solves a matrix game to mix its population")
        return sized(settings, sources, processes, minutes)

    def __init__(self, run: Run, settings: PSROSettings) -> None:
        self.run, self.settings, self.learner = run, settings, ActorCritic(run, settings)
        self.population = [frozen(self.learner.actor)]
        self.payoffs = np.zeros((1, 1))  # to seat 0, by its member and that of seat 1

    def warm_up(self) -> None:
        self.run.collector(self.learner, 2, self.mixture()).collect(2)

    def train(self) -> None:
        run, settings = self.run, self.settings
        decisions, collector, episodes = settings.tables * settings.steps, None, 0
        if not run.log:
            self.play_off(0)
        while run.clock.now < run.clock.end:
            collector = collector or run.collector(
                self.learner, settings.tables, self.mixture(), gae_lambda=settings.gae_lambda
            )
            number = run.clock.now * settings.responses // run.clock.end
            done = run.share_done(decisions) * settings.responses - number
            self.learn(data := collector.collect(settings.steps), 1 - done.clamp(max=0.9))
            episodes += len(data.episode_returns)
            is_due = run.advance(decisions, collector.new_steps())
            if run.clock.now * settings.responses // run.clock.end > number:
                self.population.append(frozen(self.learner.actor))
                self.payoffs = np.pad(self.payoffs, (0, 1))
                self.play_off(episodes)
                collector, episodes = None, 0
            if is_due:
                run.note(1, population=torch.tensor(len(self.population)))
                run.report("psro")

    def learn(self, data: Transitions, left: Tensor) -> None:
        """PPO. Each response goes on from the last, which the entropy bonus loosens again."""
        settings, learner = self.settings, self.learner
        for batch in learner.minibatches(data, settings.minibatches, settings.critic_rate * left):
            log_probs, entropy, _ = learner.actor.opinion(batch.seen)
            ratios = batch.ratios(log_probs)
            clipped = ratios.clamp(1 - settings.clip, 1 + settings.clip)
            gain = torch.min(ratios * batch.advantages, clipped * batch.advantages)
            loss = -mean(gain + settings.entropy * left.square() * entropy)
            learner.optimiser.descend(loss, settings.actor_rate * left)
            self.run.note(len(gain), entropy=mean(entropy))

    def play_off(self, episodes: int) -> None:
        """The newest member meets each in both seats. The processes share that work out."""
        run, game, processes = self.run, self.run.game, self.run.processes
        games = self.settings.play_off * sum(processes.gathered(episodes))
        deals = max(int(games / 2 / len(self.population)), _FEWEST_DEALS)
        seed = processes.from_leader(run.fresh_seed())
        new, found = self.agent_of(self.population[-1], seed), {}
        for number in range(processes.rank, len(self.population), processes.size):
            old = self.agent_of(self.population[number], seed + 1)
            result = arena(game, new, old, deals, seed, outcomes=True)
            run.count_steps(int(result.outcomes["length"].sum()))
            found[number] = result.rewards.mean(axis=0)
        for part in processes.gathered(found):
            for number, (in_seat_0, in_seat_1) in part.items():
                self.payoffs[-1, number], self.payoffs[number, -1] = in_seat_0, -in_seat_1

    def agent_of(self, member: Network, seed: int) -> NetworkAgent:
        return NetworkAgent("member", weights_of(member, temperature=1), self.run.game, seed)

    def mixture(self) -> MixtureAgent:
        shares = np.stack([_safest_mixture(self.payoffs), _safest_mixture(-self.payoffs.T)])
        members = [weights_of(member, temperature=1) for member in self.population]
        return MixtureAgent("mixture", members, shares, self.run.game, 0)

    def save(self) -> dict[str, Tensor]:
        tensors = self.learner.tensors() | {"payoffs": torch.from_numpy(self.payoffs)}
        for number, member in enumerate(self.population):
            tensors |= member.learnt(f"member.{number}")
        return tensors

    def load(self, saved: Checkpoint) -> None:
        size = len(saved.tensors.get("payoffs", ()))
        self.population = [frozen(self.learner.actor) for _ in range(size)]
        self.payoffs = np.zeros((size, size))
        saved.copy_into(self.save())

    def ship(self) -> Trained:
        return Trained(mixture := self.mixture(), mixture.write)


def _safest_mixture(payoffs: Floats) -> Floats:
    """Of the rows: that which earns the most against the column that is worst for it."""
    positive = (payoffs - payoffs.min()) / (np.ptp(payoffs) or 1) + 1
    ones = np.ones(len(payoffs))
    amounts = linprog(ones, -positive.T, -ones).x.clip(0)
    return np.asarray(amounts / amounts.sum())

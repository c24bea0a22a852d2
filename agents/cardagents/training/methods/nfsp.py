"""Neural fictitious self-play (Heinrich and Silver, 2016).

A Q-network learns a best response to the others, and a second network learns the average of all
those responses. The seats mostly play that average, which is also the agent.
"""

import math
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from cardagents.agent.protocols import Decisions
from cardagents.rollouts.replay import ReplayBuffer, Reservoir
from cardagents.rollouts.transitions import Transitions
from cardagents.training.acting import of_actions, sample
from cardagents.training.distributed import Processes
from cardagents.training.folder import Checkpoint, Trained
from cardagents.training.log import Outline
from cardagents.training.losses import mean, schedule
from cardagents.training.model import Seen, seen_from, seen_in
from cardagents.training.module_checks import frozen
from cardagents.training.muon import Muon
from cardagents.training.networks import new_network, reward_scale, shipped
from cardagents.training.planning import sized
from cardagents.training.run import Method, Run
from cardagents.training.settings import NetworkSettings, count, share, weight, with_defaults
from cardagents.training.sources import Sources
from cardenvs import Turn
from cardenvs.support.arrays import Bools

_RESERVOIR_BYTES = 2**26  # unless it is named, as each checkpoint holds it
_REPLAYED = "observation", "action_mask", "action", "reward", "terminated"
_AT_RANDOM = 0.5  # of an explorer's moves
_LAST_RATE = 0.3  # of the Q-network's peak, as it must keep up with the average to the end
_MOMENTUM = 0.7  # the Q-network's, as responses that lag go round in wider circles
# Where situations repeat, a large batch costs little, and is so exact that none need be old.
_WITH_FEW_SITUATIONS = {"precision": 32, "response_rate": 0.07, "anticipation": 0.18}


@dataclass(frozen=True, kw_only=True)
class NFSPSettings(NetworkSettings):
    tables: int = count(2048, "Tables in each process.")
    steps: int = count(2, "Decisions at each table between updates.")
    batch: int = count(4096, "Decisions in each process for an update of either network.")
    response_rate: float = share(0.03, "The Q-network's peak learning rate.")
    average_rate: float = share(0.03, "The average policy's.")
    anticipation: float = share(0.3, "The chance that a seat plays the response in an episode.")
    temperature: float = weight(0.025, "The response's, in deviations of a round's reward.")
    cooling: float = share(0.4, "The share of that which is left in the end.")
    exploration: float = share(0.3, "The share of the tables at which one seat explores.")
    recency: float = weight(1.0, "A response counts as its time does to this power.")
    target_every: int = count(1, "Updates between copies of the Q-network for its targets.")
    replay: int = count(150_000, "The latest decisions, from which the Q-network learns.")
    reservoir: int = count(2_000_000, "The responses from which the average policy learns.")


class NFSP(Method):
    settings_class = NFSPSettings
    outline = Outline(["nfsp"], ["value_loss", "average_loss"], may_change=["tables", "precision"])
    takes = ("several_processes",)

    @staticmethod
    def planned(
        settings: NFSPSettings, sources: Sources, processes: Processes, minutes: float | None
    ) -> NFSPSettings:
        game = sources.game
        most = _RESERVOIR_BYTES // (game.observation_size + 5 * game.num_actions + 4)
        settings = with_defaults(settings, {"reservoir": min(settings.reservoir, most)})
        tables = math.ceil(6144 * min(minutes / 1.5, 1) ** 0.5) if minutes else settings.tables
        sizes = {"tables": tables, "batch": 2 * tables, "replay": 2 * tables}
        return sized(settings, sources, processes, minutes, **_WITH_FEW_SITUATIONS, **sizes)

    def __init__(self, run: Run, settings: NFSPSettings) -> None:
        self.run, self.settings, self.scale = run, settings, reward_scale(run.game)
        self.response, self.average = new_network(run, settings), new_network(run, settings)
        self.target = frozen(self.response)
        self.response_optimiser = Muon(self.response, run.processes, _MOMENTUM)
        self.average_optimiser = Muon(self.average, run.processes)
        self.replay = ReplayBuffer(settings.replay, run.fresh_seed())
        self.reservoir = Reservoir(settings.reservoir, run.fresh_seed())
        self.temperature = settings.temperature
        self.is_responding = np.zeros((settings.tables, run.game.num_players), bool)

    def warm_up(self) -> None:
        self.run.collector(self, self.settings.tables).collect(2)

    def train(self) -> None:
        run, settings, updates = self.run, self.settings, 0
        collector = run.collector(self, settings.tables)
        decisions = settings.tables * settings.steps
        while run.clock.now < run.clock.end:
            done = run.share_done(decisions)
            self.temperature = settings.temperature * settings.cooling ** float(done)
            self.remember(collector.collect(settings.steps))
            if all(run.processes.gathered(len(self.replay) and len(self.reservoir))):
                self.learn_response(settings.response_rate * schedule(done).clamp(min=_LAST_RATE))
                self.learn_average(settings.average_rate * schedule(done))
            if (updates := updates + 1) % settings.target_every == 0:
                self.target.follow(self.response, 1)
            if run.advance(decisions, collector.new_steps()):
                run.report("nfsp")

    def act_batch(self, turn: Turn) -> Decisions:
        """A seat keeps to one of the two policies for a whole episode."""
        run, new = self.run, (turn.row[turn.first], turn.seat[turn.first])
        self.is_responding[new] = run.chance.random(len(new[0])) < self.settings.anticipation
        is_responding = self.is_responding[turn.row, turn.seat]
        seen, log_probs = seen_in(turn, 0, run.processes), torch.empty(turn.action_mask.shape)
        for rows, policy in (is_responding, self.responses), (~is_responding, self.average.policy):
            log_probs[rows] = policy(seen.take(run.processes.tensor(rows.nonzero()[0]))).cpu()
        is_random = self.is_explorer(turn) & (run.chance.random(len(turn)) < _AT_RANDOM)
        played = log_probs.clone()
        played[is_random] = seen.action_mask.cpu()[is_random].log()
        actions = sample(played, seen.action_mask.cpu(), run.chance)
        return actions, {"is_responding": is_responding, "chances": log_probs.exp()}

    def responses(self, seen: Seen) -> Tensor:
        return self.softened(self.response.logits(seen))

    def softened(self, values: Tensor) -> Tensor:
        """Log-probabilities. Between actions that are nearly as good, noise would else decide."""
        return (values / max(self.temperature, 1e-9)).log_softmax(1)

    def is_explorer(self, decisions: Turn | Transitions) -> Bools:
        is_its_seat = decisions.seat == decisions.row % self.run.game.num_players
        return np.asarray(self.has_explorer(decisions) & is_its_seat)

    def has_explorer(self, decisions: Turn | Transitions) -> Bools:
        return decisions.row < self.settings.exploration * self.settings.tables

    def remember(self, data: Transitions) -> None:
        """An explorer's moves are not averaged, and nobody learns to respond to them."""
        is_explorer = self.is_explorer(data)
        columns = {name: getattr(data, name) for name in _REPLAYED}
        columns |= {"later": data.next_observation, "later_mask": data.next_action_mask}
        rows = np.flatnonzero(is_explorer | ~self.has_explorer(data))
        self.replay.add(**{name: column.take(rows, axis=0) for name, column in columns.items()})
        rows = np.flatnonzero(data.extras["is_responding"] & ~is_explorer)
        self.reservoir.add(
            observation=data.observation[rows],
            action_mask=data.action_mask[rows],
            chances=data.extras["chances"][rows],
            time=np.full(len(rows), self.run.decisions + 1, np.float32),
        )

    def learn_response(self, rate: Tensor) -> None:
        """Q-learning, with values in deviations of a round's reward."""
        batch = self.drawn_from(self.replay)
        goes_on = ~batch["terminated"]
        later = self.target.logits(seen_from(batch["later"][goes_on], batch["later_mask"][goes_on]))
        targets = batch["reward"] / self.scale
        targets[goes_on] += (self.softened(later).exp() * later).sum(1)
        values = self.response.scores(seen_from(batch["observation"], batch["action_mask"]))
        loss = mean((of_actions(values, batch["action"]) - targets).square())
        self.response_optimiser.descend(loss, rate)
        self.run.note(len(targets), value_loss=loss)

    def learn_average(self, rate: Tensor) -> None:
        batch = self.drawn_from(self.reservoir)
        logits = self.average.scores(seen_from(batch["observation"], batch["action_mask"]))
        weights = (batch["time"] / batch["time"].max()) ** self.settings.recency
        loss = -mean((batch["chances"] * logits.log_softmax(1)).sum(1), weights)
        self.average_optimiser.descend(loss, rate)
        self.run.note(len(logits), average_loss=loss)

    def drawn_from(self, buffer: ReplayBuffer | Reservoir) -> dict[str, Tensor]:
        """All of it if that fits into a batch, as drawing would only add noise."""
        size = self.settings.batch
        columns = buffer.columns if len(buffer) <= size else buffer.sample(size)
        return {name: self.run.processes.tensor(column) for name, column in columns.items()}

    def networks(self) -> dict[str, Tensor]:
        tensors = self.response_optimiser.tensors("response") | self.target.learnt("target")
        return tensors | self.average_optimiser.tensors("average")

    def save(self) -> dict[str, Tensor]:
        """The reservoir is the run's whole past, whereas the replay buffer soon fills again."""
        kept = self.reservoir.columns | {"added": self.reservoir.added}
        return self.networks() | {f"reservoir.{n}": torch.as_tensor(kept[n]) for n in kept}

    def load(self, saved: Checkpoint) -> None:
        kept, rest = saved.split("reservoir")
        rest.copy_into(self.networks())
        added = int(kept.pop("added").item())
        self.reservoir.restore(kept, added)

    def ship(self) -> Trained:
        return shipped(self.run.game, self.average, temperature=1)

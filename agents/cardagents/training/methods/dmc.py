"""Deep Monte Carlo, the method of DouZero (Zha and others, 2021).

A network learns what each action went on to earn until the episode ended, and all seats play its
best action. So the agent never mixes, and does not approach an equilibrium that must.
"""

from dataclasses import dataclass
from functools import partial

from torch import Tensor

from cardagents.training.acting import mostly_best, of_actions, shuffled
from cardagents.training.folder import Checkpoint, Trained
from cardagents.training.log import Outline
from cardagents.training.losses import mean, schedule
from cardagents.training.model import seen_in
from cardagents.training.muon import Muon
from cardagents.training.networks import new_network, reward_scale, shipped
from cardagents.training.planning import sized
from cardagents.training.run import Method, Run
from cardagents.training.settings import NetworkSettings, count, share
from cardenvs import Turn
from cardenvs.support.arrays import Ints


@dataclass(frozen=True, kw_only=True)
class DMCSettings(NetworkSettings):
    steps: int = count(16, "Decisions at each table between updates.")
    minibatches: int = count(4, "Gradient steps in an update.")
    rate: float = share(0.01, "The peak learning rate.")
    exploration: float = share(0.05, "The chance of a random move.")


class DMC(Method):
    settings_class = DMCSettings
    outline = Outline(["dmc"], ["value_loss"], may_change=["tables", "precision"])
    takes = ("several_processes",)
    # In a small game, the best replies to nearly pure play go round in wide circles.
    planned = staticmethod(partial(sized, exploration=0.4, rate=0.003))

    def __init__(self, run: Run, settings: DMCSettings) -> None:
        self.run, self.settings, self.scale = run, settings, reward_scale(run.game)
        self.network = new_network(run, settings)
        self.optimiser = Muon(self.network, run.processes)

    def warm_up(self) -> None:
        self.run.collector(self, 2, whole_episodes=True).collect(2)

    def train(self) -> None:
        run, settings, tensor = self.run, self.settings, self.run.processes.tensor
        collector = run.collector(self, settings.tables, whole_episodes=True)
        decisions = settings.tables * settings.steps
        while run.clock.now < run.clock.end:
            data, done = collector.collect(settings.steps), run.share_done(decisions)
            seen, actions = seen_in(data, 0, run.processes), tensor(data.action)
            returns = tensor(data.return_to_go) / self.scale
            for rows in shuffled(len(data), run).tensor_split(settings.minibatches):
                values = of_actions(self.network.scores(seen.take(rows)), actions[rows])
                loss = mean((values - returns[rows]).square())
                self.optimiser.descend(loss, settings.rate * schedule(done))
                run.note(len(rows), value_loss=loss)
            if run.advance(decisions, collector.new_steps()):
                run.report("dmc")

    def act_batch(self, turn: Turn) -> Ints:
        seen = seen_in(turn, 0, self.run.processes)
        values = self.network.logits(seen)
        return mostly_best(values, seen.action_mask, self.settings.exploration, self.run.chance)

    def save(self) -> dict[str, Tensor]:
        return self.optimiser.tensors("network")

    def load(self, saved: Checkpoint) -> None:
        saved.copy_into(self.save())

    def ship(self) -> Trained:
        return shipped(self.run.game, self.network, temperature=0)

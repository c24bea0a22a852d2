"""Magnetic mirror descent (Sokota and others, 2023), with the uniform policy as the magnet.

Each step gains reward, and stays near both the magnet and the last policy. With two seats, the
policy itself then settles, and does so nearer to an equilibrium as the magnet weakens.
"""

from dataclasses import dataclass
from functools import partial

from torch import Tensor

from cardagents.training.actor_critic import ActorCritic
from cardagents.training.folder import Checkpoint, Trained
from cardagents.training.log import Outline
from cardagents.training.losses import divergence, mean, schedule
from cardagents.training.networks import shipped
from cardagents.training.planning import sized
from cardagents.training.run import Method, Run
from cardagents.training.settings import NetworkSettings, count, share, weight


@dataclass(frozen=True, kw_only=True)
class MMDSettings(NetworkSettings):
    depth: int = count(2, "Hidden layers. With more, the policy settles less.", most=8)
    steps: int = count(16, "Decisions at each table between updates.")
    minibatches: int = count(4, "Gradient steps in an update.")
    actor_rate: float = share(0.03, "The actor's peak learning rate.")
    critic_rate: float = share(0.04, "The critic's.")
    gae_lambda: float = share(0.6, "The decay of generalised advantages.")
    momentum: float = share(0.0, "The actor's. With much, the seats chase each other in circles.")
    entropy: float = weight(0.1, "The magnet's first pull, in deviations of a round's reward.")
    entropy_decay: float = share(0.3, "The share of that which is left in the end.")
    proximity: float = weight(0.1, "The pull of the last policy: 1 over the step size.")


class MMD(Method):
    settings_class = MMDSettings
    outline = Outline(["mmd"], ["entropy", "value_loss", "kl"], may_change=["tables", "precision"])
    takes = ("several_processes",)
    # In a small game the gradient is so exact that long steps go round in circles.
    planned = staticmethod(partial(sized, actor_rate=0.008))

    def __init__(self, run: Run, settings: MMDSettings) -> None:
        self.run, self.settings = run, settings
        self.learner = ActorCritic(run, settings, settings.momentum)

    def warm_up(self) -> None:
        self.run.collector(self.learner, 2).collect(2)

    def train(self) -> None:
        run, settings, learner = self.run, self.settings, self.learner
        collector = run.collector(learner, settings.tables, gae_lambda=settings.gae_lambda)
        decisions = settings.tables * settings.steps
        while run.clock.now < run.clock.end:
            data, done = collector.collect(settings.steps), run.share_done(decisions)
            # The divergence from the uniform policy is the entropy's opposite, but for a constant.
            temperature = settings.entropy * settings.entropy_decay**done
            critic_rate = settings.critic_rate * (1 - done)
            for batch in learner.minibatches(data, settings.minibatches, critic_rate):
                log_probs, entropy, _ = learner.actor.opinion(batch.seen)
                gain = batch.ratios(log_probs) * batch.advantages
                moved = divergence(log_probs, batch.old_log_probs)
                loss = -mean(gain + temperature * entropy - settings.proximity * moved)
                learner.optimiser.descend(loss, settings.actor_rate * schedule(done))
                run.note(len(gain), entropy=mean(entropy), kl=mean(moved))
            if run.advance(decisions, collector.new_steps()):
                run.report("mmd")

    def save(self) -> dict[str, Tensor]:
        return self.learner.tensors()

    def load(self, saved: Checkpoint) -> None:
        saved.copy_into(self.save())

    def ship(self) -> Trained:
        return shipped(self.run.game, self.learner.actor, temperature=1)

"""The policy stays as it is, and a copy of the actor gives all its capacity to the heads."""

import math

from cardagents.networks.heads import BELIEF, hidden_cards
from cardagents.rollouts.transitions import Transitions
from cardagents.training.losses import schedule
from cardagents.training.methods.ppo import PPO, Lessons
from cardagents.training.muon import Muon


def predict(ppo: PPO, optimiser: Muon, begin: int) -> None:
    """The `optimiser` is that of the copy."""

    def learn(data: Transitions, lessons: Lessons) -> None:
        for _, minibatch in ppo.minibatches(lessons):
            errors = ppo.head_losses(optimiser.network.outputs(minibatch.seen), minibatch)
            # Each hidden entry counts as much as the return, whose noise would else drown them.
            if BELIEF in errors:
                errors[BELIEF] = math.prod(hidden_cards(ppo.run.game).shape) * errors[BELIEF]
            optimiser.descend(sum(errors.values()), ppo.recipe.critic_rate * schedule(ppo.done))
            ppo.step_critic(minibatch)

    ppo.repeat("predictions", begin, ppo.run.clock.end, learn)

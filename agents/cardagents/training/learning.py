"""One gradient step of the actor and of the critic, in any phase after imitation."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from cardagents.policies.heads import BELIEF, VALUE, hidden_cards
from cardagents.policies.modelled import LOGITS
from cardagents.training.losses import belief_loss, divergence, entropy, mean, schedule
from cardagents.training.model import Seen, legal_log_probs
from cardagents.training.run import Run


class Lessons(NamedTuple):
    """Some decisions, with what the heads and the critic are to learn from them."""

    seen: Seen
    state: Tensor
    returns: Tensor  # in units of the run's `scale`

    def take(self, rows: Tensor) -> "Lessons":
        return Lessons(self.seen.take(rows), *(each.index_select(0, rows) for each in self[1:]))


def minibatches(run: Run, count: int) -> Iterator[Tensor]:
    for _ in range(run.recipe.epochs):
        for rows in np.array_split(run.chance.permutation(count), run.recipe.minibatches):
            yield run.processes.tensor(rows)


def learn(run: Run, lessons: Lessons, gain: Callable[[Tensor], Tensor], done: float) -> None:
    """`gain` is what the phase wants more of, from the actions' log-probabilities."""
    recipe, (seen, state, returns) = run.recipe, lessons
    with run.training():
        outputs = run.actor.outputs(seen)
    log_probs = legal_log_probs(outputs[LOGITS], seen.action_mask)
    spread = mean(entropy(log_probs))
    loss = -(gain(log_probs) + recipe.entropy * spread)
    if run.magnet:
        with torch.no_grad():
            reference = run.magnet.policy(seen)
        loss = loss + recipe.magnet * mean(divergence(log_probs, reference))
    if recipe.value_coef:
        error = mean((outputs[VALUE].squeeze(1) / run.scale - returns).square())
        loss = loss + recipe.value_coef * error
        run.note(value_head_loss=error)
    if recipe.belief_coef:
        error = belief_loss(outputs[BELIEF], state, hidden_cards(run.game))
        loss = loss + recipe.belief_coef * error
        run.note(belief_loss=error)
    run.actor_optimiser.descend(loss, recipe.actor_rate * schedule(done))

    value_loss = mean((run.critic(state).squeeze(1) - returns).square())
    run.critic_optimiser.descend(value_loss, recipe.critic_rate * (1 - done))
    run.note(entropy=spread, value_loss=value_loss)

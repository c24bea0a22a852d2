"""One gradient step of the actor and of the critic, in any phase after imitation."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from cardagents.networks.heads import BELIEF, VALUE, hidden_cards
from cardagents.networks.modelled import LOGITS
from cardagents.training.losses import belief_loss, divergence, entropy, mean, schedule
from cardagents.training.model import Outputs, Seen, legal_log_probs
from cardagents.training.run import Run


class Lessons(NamedTuple):
    """Some decisions, with what the heads and the critic are to learn from them."""

    seen: Seen
    state: Tensor
    returns: Tensor  # in units of the run's `scale`

    def take(self, rows: Tensor) -> "Lessons":
        return Lessons(self.seen.take(rows), *(each.index_select(0, rows) for each in self[1:]))


def minibatches(run: Run, count: int) -> Iterator[Tensor]:
    """One is empty only while another process has rows, as all must take each step together."""
    parts = min(run.recipe.minibatches, run.processes.largest_count(count))
    for _ in range(run.recipe.epochs if parts else 0):
        for rows in np.array_split(run.chance.permutation(count), parts):
            yield run.processes.tensor(rows)


def learn(run: Run, lessons: Lessons, gain: Callable[[Tensor], Tensor], done: float) -> None:
    """`gain` is what the phase wants more of, from the actions' log-probabilities."""
    recipe, seen = run.recipe, lessons.seen
    with run.training():
        outputs = run.actor.outputs(seen)
    log_probs = legal_log_probs(outputs[LOGITS], seen.action_mask)
    spread = mean(entropy(log_probs))
    loss = -(gain(log_probs) + recipe.entropy * recipe.entropy_decay**done * spread)
    if run.magnet:
        with torch.no_grad():
            reference = run.magnet.policy(seen)
        loss = loss + recipe.magnet * mean(divergence(log_probs, reference))
    weights = {VALUE: recipe.value_coef, BELIEF: recipe.belief_coef}
    for head, error in _head_losses(run, outputs, lessons).items():
        loss = loss + weights[head] * error
    run.actor_optimiser.descend(loss, recipe.actor_rate * schedule(done))
    run.note(len(log_probs), entropy=spread)
    _learn_values(run, lessons, done)


def learn_predictions(run: Run, lessons: Lessons, done: float) -> None:
    """Each hidden entry counts as much as the return, whose noise would otherwise drown them."""
    errors = _head_losses(run, run.predictor.outputs(lessons.seen), lessons)
    if BELIEF in errors:
        errors[BELIEF] = math.prod(hidden_cards(run.game).shape) * errors[BELIEF]
    loss = sum(errors.values())
    run.predictor_optimiser.descend(loss, run.recipe.critic_rate * schedule(done))
    _learn_values(run, lessons, done)


def _head_losses(run: Run, outputs: Outputs, lessons: Lessons) -> Outputs:
    errors = {}
    if run.recipe.value_coef:
        errors[VALUE] = mean((outputs[VALUE].squeeze(1) / run.scale - lessons.returns).square())
        run.note(len(lessons.state), value_head_loss=errors[VALUE])
    if run.recipe.belief_coef:
        errors[BELIEF] = belief_loss(outputs[BELIEF], lessons.state, hidden_cards(run.game))
        run.note(len(lessons.state), belief_loss=errors[BELIEF])
    return errors


def _learn_values(run: Run, lessons: Lessons, done: float) -> None:
    value_loss = mean((run.critic(lessons.state).squeeze(1) - lessons.returns).square())
    run.critic_optimiser.descend(value_loss, run.recipe.critic_rate * (1 - done))
    run.note(len(lessons.state), value_loss=value_loss)

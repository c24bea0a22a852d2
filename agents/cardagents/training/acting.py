"""A learner's draws: its actions, and the order of its lessons."""

import numpy as np
import torch
from torch import Tensor

from cardagents.agent import sampling
from cardagents.training.run import Diverged, Run
from cardenvs.support.arrays import Ints

_NEVER_DRAWN = -50  # a log-probability, unless the logits have drowned the mask


def sample(
    log_probs: Tensor, legal: Tensor, chance: np.random.Generator | None, temperature: float = 1
) -> Tensor:
    """By the agents' sampler. On a GPU, PyTorch adds its Gumbel noise where the tensors are.

    Without `chance` it never waits, so it leaves it to the next report to notice divergence.
    """
    if chance is None or not log_probs.is_cpu:
        noise = torch.empty_like(log_probs).exponential_().clamp_(min=1e-30).log_()
        scores = log_probs - temperature * noise
        if chance:
            return likeliest(scores, legal)
        return scores.nan_to_num().masked_fill(legal == 0, -torch.inf).argmax(1)
    logits, lots = log_probs.float().numpy(), chance.integers(2**63, size=len(legal))
    actions = sampling.sample(logits, legal.numpy(), lots)
    if not (logits[np.arange(len(actions)), actions] > _NEVER_DRAWN).all():
        raise Diverged
    return torch.from_numpy(actions)


def likeliest(log_probs: Tensor, legal: Tensor) -> Tensor:
    """Weights can be finite, and still so large that the logits overflow or drown the mask."""
    best, actions = log_probs.max(1)
    if not (best.isfinite() & of_actions(legal, actions).bool()).all():
        raise Diverged
    return actions


def mostly_best(values: Tensor, legal: Tensor, doubt: float, chance: np.random.Generator) -> Ints:
    """With the chance `doubt`, any legal action."""
    actions: Ints = likeliest(values, legal).cpu().numpy()
    allowed = legal.cpu().numpy()[rows := np.flatnonzero(chance.random(len(actions)) < doubt)]
    actions[rows] = (chance.random(allowed.shape) + allowed).argmax(axis=1)
    return actions


def shuffled(count: int, run: Run) -> Tensor:
    if run.processes.is_queued:
        return torch.rand(count, device=run.processes.device).argsort()
    return run.processes.tensor(run.chance.permutation(count))


def of_actions(log_probs: Tensor, actions: Tensor) -> Tensor:
    return log_probs.gather(1, actions[:, None]).squeeze(1)

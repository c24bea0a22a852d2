"""The sums that the methods share."""

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from cardagents.agent import sampling
from cardagents.training.run import Diverged
from cardenvs.engine.layout import Field

_RAMP = 0.05  # of a phase, over which the rate rises: a new critic's advantages are noise
_NEVER_DRAWN = -50  # a log-probability, unless the logits have drowned the mask


def belief_loss(logits: Tensor, states: Tensor, field: Field) -> Tensor:
    """The log-loss of the true hidden cards, in the mean over tables and the field's entries."""
    counts = states[:, field.slice, None]
    levels = torch.arange(field.low, field.high, dtype=states.dtype, device=states.device)
    more, is_reached = (counts > levels).float(), (counts >= levels).float()
    total = binary_cross_entropy_with_logits(
        logits.view(more.shape), more, is_reached, reduction="sum"
    )
    return total / max(counts.numel(), 1)


def divergence(log_probs: Tensor, reference: Tensor) -> Tensor:
    """Kullback and Leibler's, of each row."""
    return (log_probs.softmax(1) * (log_probs - reference)).sum(1)


def schedule(done: float) -> float:
    return min(done / _RAMP, 1 - done)


def sample(log_probs: Tensor, legal: Tensor, chance: np.random.Generator) -> Tensor:
    """By the agents' sampler. On a GPU, PyTorch adds its Gumbel noise where the tensors are."""
    if not log_probs.is_cpu:
        return likeliest(log_probs - torch.empty_like(log_probs).exponential_().log(), legal)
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


def of_actions(log_probs: Tensor, actions: Tensor) -> Tensor:
    return log_probs.gather(1, actions[:, None]).squeeze(1)


def mean(values: Tensor) -> Tensor:
    """0 for no values: with few steps, an update can come before any outcome is known."""
    return values.sum() / max(len(values), 1)

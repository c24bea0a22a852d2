"""A learner's actions, from its log-probabilities."""

import numpy as np
import torch
from torch import Tensor

from cardagents.agent import sampling
from cardagents.training.run import Diverged

_NEVER_DRAWN = -50  # a log-probability, unless the logits have drowned the mask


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

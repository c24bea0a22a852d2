"""The sums that the phases of training share."""

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from cardagents.agent.sampling import drawn
from cardenvs.engine.layout import Field

RAMP = 0.05  # of a phase, over which the actor's rate rises: a new critic's advantages are noise


class Diverged(ValueError):
    def __str__(self) -> str:
        return (
            "training diverged, and the last report's files stay as they are: "
            "start anew in another folder, with lower rates"
        )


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
    return min(done / RAMP, 1 - done)


def sample(log_probs: Tensor, chance: np.random.Generator) -> Tensor:
    """With one random number a row, where `torch.multinomial` draws one for every action."""
    below = log_probs.softmax(1).cumsum(1)
    tickets = below.new_tensor(1 - chance.random((len(below), 1), np.float32))
    return (below < tickets * below[:, -1:]).sum(1)


def legal_sample(log_probs: Tensor, legal: Tensor, chance: np.random.Generator) -> Tensor:
    """Only logits that are not finite, or so large that they drown the mask, give illegal ones."""
    if log_probs.is_cpu:  # where visiting only the legal actions takes a tenth of the time
        tickets = 1 - chance.random(len(legal), np.float32)
        ids = drawn(log_probs.float().numpy(), legal.numpy(), tickets)
        if (ids < 0).any():
            raise Diverged
        return torch.from_numpy(ids)
    actions = sample(log_probs, chance)
    if not (of_actions(legal, actions).bool() & of_actions(log_probs, actions).isfinite()).all():
        raise Diverged
    return actions


def of_actions(log_probs: Tensor, actions: Tensor) -> Tensor:
    return log_probs.gather(1, actions[:, None]).squeeze(1)


def entropy(log_probs: Tensor) -> Tensor:
    return -(log_probs.softmax(1) * log_probs).sum(1)


def mean(values: Tensor) -> Tensor:
    """0 for no values: with few steps, an update can come before any outcome is known."""
    return values.sum() / max(len(values), 1)

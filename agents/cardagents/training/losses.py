"""The losses that the methods share, and the schedule of their rates."""

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from cardenvs.engine.layout import Field

_RAMP = 0.05  # of a phase, over which the rate rises: a new critic's advantages are noise


def belief_loss(logits: Tensor, states: Tensor, field: Field) -> Tensor:
    """The log-loss of the true hidden cards, for each table the mean over the field's entries."""
    counts = states[:, field.slice, None]
    levels = torch.arange(field.low, field.high, dtype=states.dtype, device=states.device)
    more, is_reached = (counts > levels).float(), (counts >= levels).float()
    losses = binary_cross_entropy_with_logits(
        logits.view(more.shape), more, is_reached, reduction="none"
    )
    return losses.sum(2).mean(1)


def divergence(log_probs: Tensor, reference: Tensor) -> Tensor:
    """Kullback and Leibler's, of each row."""
    return (log_probs.softmax(1) * (log_probs - reference)).sum(1)


def schedule(done: Tensor) -> Tensor:
    return torch.minimum(done / _RAMP, 1 - done)


def mean(values: Tensor, weights: Tensor | None = None) -> Tensor:
    """0 for no values: with few steps, an update can come before any outcome is known."""
    if weights is None:
        return values.sum() / max(len(values), 1)
    return (values * weights).sum() / weights.sum().clamp(min=1)

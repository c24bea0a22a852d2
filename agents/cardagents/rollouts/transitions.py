"""A learner's decisions, each with what followed for the same seat."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cardenvs.support.arrays import Bools, Bytes, Floats, Ints


@dataclass(eq=False, kw_only=True)
class Transitions:
    """A row for each decision, in the order of play. "Next" is the same seat's next decision.

    Where `terminated`, there is none: `next_action_mask` is all ones, and the rest zeros.
    """

    row: Ints
    seat: Ints
    episode: Ints
    first: Bools
    observation: Bytes
    action_mask: Bytes
    state: Bytes
    action: Ints
    extras: dict[str, NDArray[Any]]  # the policy's own
    reward: Floats  # all that the seat got until its next decision
    terminated: Bools
    next_observation: Bytes
    next_action_mask: Bytes
    next_state: Bytes
    next_extras: dict[str, NDArray[Any]]
    next_index: Ints  # of the next decision in these arrays, or -1 if it is not among them
    episode_returns: Floats  # of the learner's seats in the episodes that ended
    advantage: Floats | None = None  # if the policy has an extra named "value"

    def __len__(self) -> int:
        return len(self.action)

    def gae(
        self, values: ArrayLike, next_values: ArrayLike, gamma: float, gae_lambda: float
    ) -> Floats:
        """Generalised advantages along each seat's decisions, from a critic's values."""
        now, later = (
            self._one_each(*pair) for pair in (("values", values), ("next_values", next_values))
        )
        total: Floats = self.reward + gamma * np.where(self.terminated, 0, later) - now
        ahead, weight = self.next_index, gamma * gae_lambda * (self.next_index >= 0)
        while weight.any():  # each pass doubles how many decisions a sum covers
            total, weight, ahead = (
                total + weight * total[ahead],
                weight * weight[ahead],
                ahead[ahead],
            )
        return total

    def _one_each(self, name: str, values: ArrayLike) -> Floats:
        array = np.asarray(values, np.float64)
        if array.shape not in ((len(self),), (len(self), 1)):
            raise ValueError(f"{name} must hold one number a decision, not shape {array.shape}")
        return array.reshape(-1)

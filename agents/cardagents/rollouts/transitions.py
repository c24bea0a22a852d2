"""A learner's decisions, each with what followed for the same seat."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cardagents.rollouts.decisions import Estimates
from cardagents.rollouts.memory import Memory
from cardenvs.support.arrays import Bools, Bytes, Floats, Ints
from cardenvs.support.checks import real_number

Columns: TypeAlias = dict[str, Any]  # arrays or tensors, with a row for each decision

EXTRA = "extras."  # begins the name of an extra's column
SEEN = ("observation", "action_mask", "state")


class _Pending(partial[Any]):
    """A field of `Transitions` that is made when it is first read."""


@dataclass(eq=False, kw_only=True)
class Transitions:
    """A learner's decisions, each with what followed for the same seat.

    Made by `Collector.collect`. The arrays have a row for each of `len(data)` decisions, in the
    order of play. All tables and seats are interleaved, so the row after a decision is usually not
    its successor: do not reshape them to (steps, tables), or run a recursion along them.

    "Next" is the same seat's next decision. Where `terminated` is true there is none, so
    `next_action_mask` is all ones, and the next observation, state, events and extras are zeros.
    These five and `final_observation` are made when they are first read.

    With `padded`, some rows are not `valid`. In those both masks are all ones, `next_index` is -1,
    and all else is zero, the advantage too. `episode_returns` and `final_observation` then have
    every row, with zeros where it is not `terminated`.

    Attributes:
        row: The table's row in the batch.
        seat: The seat that decided.
        episode: The number of the episode at that table.
        first: Whether it was the seat's first decision of the episode.
        observation: What the seat knew.
        action_mask: 1 for each action that was legal.
        state: All cards, for a critic.
        action: The id that the policy chose.
        extras: The policy's own arrays, by name.
        reward: All that the seat got until its next decision. A first decision also gets what
            came before it.
        terminated: Whether it was the seat's last decision of the episode.
        next_observation: The observation at the next decision.
        next_action_mask: The mask at the next decision.
        next_state: The state at the next decision.
        next_extras: The extras at the next decision.
        next_index: Where the next decision is in these arrays, or -1 if it is not among them.
        episode_returns: The seat's return over its whole episode, for the terminated rows only.
        advantage: Generalised advantages, or `None` if the policy has no extra named `"value"`.
        final_observation: What the seat knew when its episode had ended, for the terminated rows
            only.
        events: The latest things that the seat had seen, or `None` if the batch keeps no events.
        next_events: Those at the next decision, or `None` likewise.
        valid: Whether the row holds a decision. Without `padded`, each does.
        return_to_go: With `whole_episodes`, the seat's rewards from this decision to the end of its
            episode, discounted by `gamma`. Otherwise `None`.
    """

    row: Ints
    seat: Ints
    episode: Ints
    first: Bools
    observation: Bytes
    action_mask: Bytes
    state: Bytes
    action: Ints
    extras: dict[str, NDArray[Any]]
    reward: Floats
    terminated: Bools
    next_observation: Bytes
    next_action_mask: Bytes
    next_state: Bytes
    next_extras: dict[str, NDArray[Any]]
    next_index: Ints
    episode_returns: Floats
    advantage: Floats | None = None
    final_observation: Bytes | None = None
    events: Bytes | None = None
    next_events: Bytes | None = None
    valid: Bools | None = None
    return_to_go: Floats | None = None

    def __len__(self) -> int:
        return len(self.action)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self)

    if not TYPE_CHECKING:  # or a checker would let any misspelt field pass

        def __getattribute__(self, name: str) -> Any:
            value = super().__getattribute__(name)
            if name == "__dict__":
                for field in list(value):
                    getattr(self, field)
            elif isinstance(value, _Pending):
                setattr(self, name, value := value())
            return value

    def gae(
        self, values: ArrayLike, next_values: ArrayLike, gamma: float, gae_lambda: float
    ) -> Floats:
        """Compute generalised advantages along each seat's own decisions.

        Args:
            values: A critic's value of each decision.
            next_values: Its value of each next decision. It is ignored where `terminated`.
            gamma: The discount, applied once for each decision of the same seat.
            gae_lambda: The decay of the advantages.

        Returns:
            An advantage for each decision, not normalised. The field `advantage` does not change.
            A value that is not finite spoils only advantages of its own seat and episode.

        Raises:
            ValueError: If the values are not one number for each decision, or `gamma` or
                `gae_lambda` is not from 0 to 1.
            TypeError: If `gamma` or `gae_lambda` is no number.
        """
        gamma, gae_lambda = checked_decays(gamma, gae_lambda)
        given = Estimates(
            self._one_each("values", values, np.float64),
            self._one_each("next_values", next_values, np.float64),
            self._one_each("reward", self.reward, np.float64),
            self._one_each("terminated", self.terminated, np.bool_),
            self._one_each("valid", [True] * len(self) if self.valid is None else self.valid, bool),
            self._one_each("next_index", self.next_index, np.int64),
            float(gamma),
            float(gamma * gae_lambda),
        )
        advantages: Floats = self._memory().advantages(given)
        return advantages

    def _one_each(self, name: str, values: ArrayLike, dtype: type) -> Any:
        array = self._memory().array(values, dtype)
        if (shape := tuple(array.shape)) not in ((len(self),), (len(self), 1)):
            raise ValueError(f"{name} must hold one number a decision, not shape {shape}")
        return array.reshape(-1)

    def _memory(self) -> Memory:
        return Memory()


def checked_decays(gamma: float, gae_lambda: float) -> tuple[float, float]:
    return real_number("gamma", gamma, 0, 1), real_number("gae_lambda", gae_lambda, 0, 1)


class Closed(NamedTuple):
    """The decisions whose outcome is known. Its functions read nothing that a user could change."""

    columns: Columns  # the extras, and the fields of `Transitions` that are made at once
    following: Callable[[str], Any]  # a new column, at the seats' next decisions
    final_observation: Callable[[], Any]

    def as_transitions(self, kind: type[Transitions]) -> Transitions:
        upcoming, fields = self.following, dict(self.columns)
        names = [name.removeprefix(EXTRA) for name in fields if name.startswith(EXTRA)]
        fields["extras"] = {name: fields.pop(EXTRA + name) for name in names}
        fields["next_extras"] = _Pending(lambda: {name: upcoming(EXTRA + name) for name in names})
        fields["final_observation"] = _Pending(self.final_observation)
        for name in fields.keys() & {*SEEN, "events"}:
            fields[f"next_{name}"] = _Pending(upcoming, name)
        return kind(**fields)

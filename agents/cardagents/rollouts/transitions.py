"""A learner's decisions, each with what followed for the same seat."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cardagents.drivers import compiled
from cardenvs.support.arrays import Bools, Bytes, Floats, Ints
from cardenvs.support.checks import real_number

Columns: TypeAlias = dict[str, Any]  # arrays or tensors, with a row for each decision

NONE = -1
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
        now, later = map(self._one_each, ("values", "next_values"), (values, next_values))
        errors = gamma * later
        errors[self.terminated] = 0
        errors += self.reward
        errors -= now
        return self._summed_ahead(errors, gamma * gae_lambda)

    def _one_each(self, name: str, values: ArrayLike) -> Floats:
        array = self._floats(values)
        if (shape := tuple(array.shape)) not in ((len(self),), (len(self), 1)):
            raise ValueError(f"{name} must hold one number a decision, not shape {shape}")
        return array.reshape(-1)

    def _floats(self, values: ArrayLike) -> Floats:
        return np.asarray(values, np.float64)

    def _summed_ahead(self, terms: Floats, decay: float) -> Floats:
        """Each of the terms plus, with this decay, those of the same seat's later decisions."""
        if decay:
            compiled(_sum_backwards)(terms, self.next_index, decay)
        return terms


def _sum_backwards(terms: Floats, next_index: Ints, decay: float) -> None:
    for place in range(len(terms) - 1, -1, -1):
        ahead = min(max(next_index[place], place), len(terms) - 1)  # read in any case: no branch
        total = terms[place] + decay * terms[ahead]
        terms[place] = total if ahead == next_index[place] else terms[place]


def checked_decays(gamma: float, gae_lambda: float) -> tuple[float, float]:
    return real_number("gamma", gamma, 0, 1), real_number("gae_lambda", gae_lambda, 0, 1)


class Closed(NamedTuple):
    """The decisions whose outcome is known. Its functions read nothing that a user could change."""

    columns: Columns  # the extras, and the fields of `Transitions` that are made at once
    later: Any  # the number of each one's next decision in its buffer, or NONE
    following: Callable[[str], Any]  # a new column at those decisions, with anything for NONE
    final_observation: Callable[[], Any]

    def as_transitions(self, kind: type[Transitions]) -> Transitions:
        later, following, fields = self.later, self.following, dict(self.columns)
        names = [name.removeprefix(EXTRA) for name in fields if name.startswith(EXTRA)]

        def upcoming(name: str) -> Any:
            values = following(name)
            values[later == NONE] = int(name == "action_mask")
            return values

        fields["extras"] = {name: fields.pop(EXTRA + name) for name in names}
        fields["next_extras"] = _Pending(lambda: {name: upcoming(EXTRA + name) for name in names})
        fields["final_observation"] = _Pending(self.final_observation)
        for name in fields.keys() & {*SEEN, "events"}:
            fields[f"next_{name}"] = _Pending(upcoming, name)
        return kind(**fields)

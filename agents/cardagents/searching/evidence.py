"""What the trials of a decision have shown so far, weighed against the policy's own opinion.

An action's gain is what it earns more than the policy's favourite in the same worlds. Before any
trial, it is expected to trail by an amount that grows with how much less likely the policy makes
it. Trials move that expectation as far as their standard error allows, as in Bayes' rule.
"""

import numpy as np

from cardenvs.support.arrays import Floats, Ints

_FEWEST_WORLDS = 6  # in effect; below this a standard error means little
# As shares of the spread of a gain from world to world: how far an action is expected to trail for
# each unit of log-probability, and by how much that expectation is usually off.
_TRAILS, _DOUBT = 0.04, 0.15
_HOPELESS = 1.5  # standard errors by which an action must trail the best to be dropped


class Evidence:
    """`actions` are those that are still tried, with the policy's favourite first."""

    def __init__(self, actions: Ints, log_chances: Floats) -> None:
        self.actions, self._behind = actions, log_chances[0] - log_chances
        self._outcomes, self._weights = np.empty((0, len(actions))), np.empty(0)
        self.best = int(actions[0])
        self.gains = {self.best: 0.0}  # as last expected, also of actions that were dropped

    def add(self, outcomes: Floats, weights: Floats) -> None:
        self._outcomes = np.concatenate([self._outcomes, outcomes])
        self._weights = np.concatenate([self._weights, weights])
        if self._is_enough:
            gains = self._expected_gains()
            self.best = int(self.actions[gains.argmax()])
            self.gains.update(zip(self.actions.tolist(), gains.tolist(), strict=True))
        else:
            self.best = int(self.actions[0])

    def drop_hopeless(self) -> None:
        if self._is_enough:
            gains = self._expected_gains()
            errors = self._spreads(int(gains.argmax())) / self._effective_worlds**0.5
            # An action that has never yet made a difference is dropped as well.
            stays = gains + _HOPELESS * errors > gains.max()
            stays[gains.argmax()] = True
            stays[0] |= stays.sum() > 1
            self._behind, self._outcomes = self._behind[stays], self._outcomes[:, stays]
            self.actions = self.actions[stays]

    @property
    def _effective_worlds(self) -> float:
        weights = self._weights / (self._weights.max(initial=0) or 1)
        return float(weights.sum() ** 2 / max(weights @ weights, 1))

    @property
    def _is_enough(self) -> bool:
        return self._effective_worlds >= _FEWEST_WORLDS

    def _means(self, values: Floats) -> Floats:
        return np.asarray((values * self._weights[:, None]).sum(axis=0) / self._weights.sum())

    def _spreads(self, against: int) -> Floats:
        gains = self._outcomes - self._outcomes[:, against, None]
        return np.sqrt(self._means((gains - self._means(gains)) ** 2))

    def _expected_gains(self) -> Floats:
        measured = self._means(self._outcomes - self._outcomes[:, :1])
        trust = 1 / (1 + 1 / (self._effective_worlds * _DOUBT**2))
        expected = -_TRAILS * self._spreads(0) * self._behind
        return np.asarray(trust * measured + (1 - trust) * expected)

"""Spending a guided search's steps: which actions are tried, and in how many worlds."""

from contextlib import suppress

import numpy as np

from cardagents.searching.beliefs import Draw
from cardagents.searching.evidence import Evidence
from cardagents.searching.trials import OutOfSteps, Trials
from cardenvs import Batch
from cardenvs.support.arrays import Floats, Ints

MOST_WORLDS_AT_ONCE = 4096

_FIRST_WORLDS = 8
_PLANNED = 0.8  # of the steps that are left, as trials that run out of them are lost


def tried_within_budget(
    trials: Trials, draw: Draw, actions: Ints, log_chances: Floats, lots: np.random.Generator
) -> Evidence:
    """`actions` come with the likeliest first, which stands if no other can be tried."""
    evidence = Evidence(actions, log_chances)
    if len(actions) == 1:
        return evidence
    with suppress(OutOfSteps):
        trials.spend(drawn := _FIRST_WORLDS)
        worlds, weights = draw(drawn)
        queue = np.r_[0, 1 + np.lexsort([lots.random(len(actions) - 1), -log_chances[1:]])]
        outcomes, cost = _first_outcomes(trials, worlds, actions[queue])
        order = queue[: outcomes.shape[1]].argsort()
        evidence = Evidence(actions[queue[order]], log_chances[queue[order]])
        evidence.add(outcomes[:, order], weights)
        while len(evidence.actions) > 1:
            affordable = _affordable(trials, 1 + cost * len(evidence.actions))
            count = min(affordable, max(drawn, 32), MOST_WORLDS_AT_ONCE)
            if count < _FIRST_WORLDS // 2:
                break
            trials.spend(count)
            before, (worlds, weights) = trials.steps, draw(count)
            evidence.add(trials.outcomes(worlds, evidence.actions), weights)
            cost, drawn = (trials.steps - before) / count / len(evidence.actions), drawn + count
            evidence.drop_hopeless()
    return evidence


def _first_outcomes(trials: Trials, worlds: Batch, queue: Ints) -> tuple[Floats, float]:
    """For as many of these actions as the steps pay for; and what one trial costs.

    The first goes alone, as nothing is known of that cost before.
    """
    before = trials.steps
    outcomes = trials.outcomes(worlds, queue[:1])
    cost = trials.steps - before
    with suppress(OutOfSteps):
        while (done := outcomes.shape[1]) < len(queue) and (more := _affordable(trials, cost)):
            outcomes = np.hstack([outcomes, trials.outcomes(worlds, queue[done : done + more])])
            cost = (trials.steps - before) / outcomes.shape[1]
    return outcomes, cost / len(worlds)


def _affordable(trials: Trials, cost: float) -> int:
    return int(_PLANNED * (trials.most_steps - trials.steps) / cost)

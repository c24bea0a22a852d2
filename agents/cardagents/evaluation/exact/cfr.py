"""Discounted counterfactual regret minimisation (Brown and Sandholm, 2019), in sequence form.

It has their recommended discounts, with the exponents 3/2, 0 and 2. The seats update in turn.
"""

from typing import NamedTuple

import numpy as np

from cardagents.drivers import compiled
from cardagents.evaluation.exact.room import Contents
from cardagents.evaluation.exact.sequence_form import SequenceForm
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.simd import clear
from cardenvs.compiler.views import row_at
from cardenvs.support.arrays import Floats, Words


class _Sums(NamedTuple):
    """By sequence."""

    regrets: Floats
    policy: Floats  # the chance of its last choice
    plan: Floats  # that of all its choices
    total: Floats  # of the plans so far, with weights
    worth: Floats  # room for counterfactual values


def bytes_of_solver(contents: Contents) -> float:
    return 8 * (len(_Sums._fields) + 1) * contents.sequences + 4 * contents.information_states


class Solver:
    def __init__(self, form: SequenceForm) -> None:
        self._form, self.iterations = form, 0
        self._sums = _Sums(*(np.zeros(form.ends[-1]) for _ in _Sums._fields))
        seats = range(form.payoffs.shape[1])
        self._by_seat = [np.flatnonzero(form.seats == seat).astype(np.int32) for seat in seats]
        for own in self._by_seat:
            compiled(_follow)(form, own, self._sums.regrets, self._sums.policy, self._sums.plan)

    def iterate(self) -> None:
        self.iterations += 1
        for seat, own in enumerate(self._by_seat):
            compiled(_update)(self._form, seat, own, self._sums, self.iterations)

    def average(self) -> tuple[Floats, Floats]:
        """The average policy, which the solver's next work overwrites, and its plan."""
        policy, plan = self._sums.worth, np.empty(self._form.ends[-1])
        for own in self._by_seat:
            compiled(_follow)(self._form, own, self._sums.total, policy, plan)
        return policy, plan

    def exploitability(self) -> float:
        """Of the average policy."""
        plan, worth = self.average()[1], self._sums.worth
        gains = [
            compiled(_gain)(self._form, seat, own, plan, worth)
            for seat, own in enumerate(self._by_seat)
        ]
        return max(float(np.mean(gains)), 0.0)


@jitable
def _follow(form: SequenceForm, own: Words, scores: Floats, policy: Floats, plan: Floats) -> None:
    """Choose in proportion to the positive scores, in one seat's information states."""
    ends, parents = row_at(form.ends, 0), row_at(form.parents, 0)
    score, chance, reach = row_at(scores, 0), row_at(policy, 0), row_at(plan, 0)
    reach[0] = 1
    for number in range(len(own)):
        decision, total = row_at(own, 0)[number], 0.0
        begin, end, above = ends[decision], ends[decision + 1], reach[parents[decision]]
        for sequence in range(begin, end):
            total += max(score[sequence], 0.0)
        for sequence in range(begin, end):
            chance[sequence] = max(score[sequence], 0.0) / total if total else 1 / (end - begin)
            reach[sequence] = above * chance[sequence]


@jitable
def _collect(form: SequenceForm, seat: int, plan: Floats, out: Floats) -> None:
    """For each of the seat's sequences, what the endings pay that come straight after it."""
    reach, worth, players = row_at(plan, 0), row_at(out, 0), form.payoffs.shape[1]
    clear(worth, len(out))
    for ending in range(len(form.payoffs)):
        sequences, value = row_at(form.sequences, ending), float(row_at(form.payoffs, ending)[seat])
        if players == 2:
            value *= reach[sequences[1 - seat]]
        else:
            for other in range(players):
                value *= reach[sequences[other] * (other != seat)]
        worth[sequences[seat]] += value


def _update(form: SequenceForm, seat: int, own: Words, sums: _Sums, iteration: int) -> None:
    _collect(form, seat, sums.plan, sums.worth)
    ends, worth, regrets = row_at(form.ends, 0), row_at(sums.worth, 0), row_at(sums.regrets, 0)
    policy, plan, total = row_at(sums.policy, 0), row_at(sums.plan, 0), row_at(sums.total, 0)
    kept, weight = 1 - 1 / (iteration**1.5 + 1), float(iteration) ** 2
    for number in range(len(own) - 1, -1, -1):
        decision, value = row_at(own, 0)[number], 0.0
        for sequence in range(ends[decision], ends[decision + 1]):
            value += policy[sequence] * worth[sequence]
        for sequence in range(ends[decision], ends[decision + 1]):
            regret = regrets[sequence] + worth[sequence] - value
            # Halved for ever, it would end among the subnormal numbers, which are slow.
            regrets[sequence] = regret * (kept if regret > 0 else 0.5) * (abs(regret) > 1e-200)
            total[sequence] += weight * plan[sequence]
        worth[row_at(form.parents, 0)[decision]] += value
    _follow(form, own, sums.regrets, sums.policy, sums.plan)


def _gain(form: SequenceForm, seat: int, own: Words, plan: Floats, out: Floats) -> float:
    """What the seat would gain by a best response."""
    _collect(form, seat, plan, out)
    ends, worth, earned = row_at(form.ends, 0), row_at(out, 0), 0.0
    for sequence in range(len(out)):
        earned += row_at(plan, 0)[sequence] * worth[sequence]
    for number in range(len(own) - 1, -1, -1):
        decision = row_at(own, 0)[number]
        best = worth[ends[decision]]
        for sequence in range(ends[decision] + 1, ends[decision + 1]):
            best = max(best, worth[sequence])
        worth[row_at(form.parents, 0)[decision]] += best
    return float(worth[0] - earned)

"""Asking an agent again, to see that its policy depends on its information state alone.

All else changes from one time to the next: the hidden cards, the table's row and key, the place in
the turn, the turn's size, and what the agent was asked before.
"""

from collections import Counter
from time import perf_counter
from typing import NamedTuple

import numpy as np

from cardagents.agent.needs import needs_of
from cardagents.evaluation.exact.layers import NONE, Decisions
from cardagents.evaluation.exact.questions import MOST_AT_ONCE, Asker
from cardagents.evaluation.exact.tree import Level
from cardagents.networks.tabular import runs
from cardenvs.support.arrays import Bools, Floats, Ints

# For the first level of each depth; the n-th gets an n-th of both. The clock spares a slow agent,
# and has no say in any figure.
_ROUNDS, _SECONDS = 10, 0.25
_SIZES = [2**power for power in range(12)]  # of the turns in a round
_IN_ANY_CASE = 4  # turns
# A matrix library's rounding depends on the batch. It moves probabilities a little, and tips the
# choice in fewer than one of so many information states.
_ROUNDING, _STATES_A_TIE = 1e-4, 200_000


class Answered(NamedTuple):
    level: Level
    decisions: Decisions
    chances: Floats  # of each choice
    is_asked: Bools  # by information state: whether its chances came from this agent

    def histories(self) -> Ints:
        """All that lie in those information states."""
        rows = self.level.layer.order
        found = self.decisions.of_history[rows]
        return np.asarray(rows[(found != NONE) & self.is_asked[found]], np.int64)


class Audit:
    def __init__(self, asker: Asker) -> None:
        self._asker, self._random = asker, np.random.default_rng(1)
        self._levels, self._asked = Counter[int](), 0  # by depth; and information states
        self._changed: set[int] = set()  # their keys

    def repeat_once(self, answered: Answered) -> None:
        """Each question, as far as one turn holds them."""
        _, decisions, _, is_asked = answered
        self._asked += int(is_asked.sum())
        histories, examples = answered.histories(), np.empty(len(is_asked), int)
        self._random.shuffle(histories)
        examples[decisions.of_history[histories]] = histories
        some = self._random.permutation(examples[is_asked])[:MOST_AT_ONCE]
        used = len(some) // 2  # rows, at which a memory may linger; the others are likely new
        others = used + self._random.choice(MOST_AT_ONCE - used, len(some) - used, replace=False)
        self._compare(answered, some, np.r_[:used, np.sort(others)], in_order=False)

    def repeat_often(self, answered: Answered) -> None:
        """For lots that are rarely drawn, and memories that rarely matter."""
        self._levels[answered.level.depth] += 1
        share, histories = self._levels[answered.level.depth], answered.histories()
        end = perf_counter() + _SECONDS / share
        for number, size in enumerate(_SIZES * (_ROUNDS // share)):
            if number >= _IN_ANY_CASE and perf_counter() > end:
                return
            some = self._random.choice(histories, size)
            rows = np.sort(self._random.choice(MOST_AT_ONCE, size, replace=False))
            self._compare(answered, some, rows, in_order=size <= 4)

    def _compare(self, answered: Answered, histories: Ints, rows: Ints, in_order: bool) -> None:
        level, decisions, chances, _ = answered
        asked = decisions.of_history[histories]
        starts = decisions.choice_ends[asked].astype(np.int64)
        counts = decisions.choice_ends[asked + 1] - starts
        again = self._asker.chances(level, histories, rows, in_order=in_order)
        has_changed = np.abs(again - chances[runs(starts, counts)]) > _ROUNDING
        seats = decisions.seats[asked].repeat(counts)[has_changed]
        self._changed.update(level.layer.keys[histories.repeat(counts)[has_changed], seats])
        if len(self._changed) > self._asked // _STATES_A_TIE:
            agent = self._asker.agent
            world = "plays by the hidden cards of the world that is drawn for it, "
            raise ValueError(
                f"agent {agent.name!r} has no exact exploitability, as it gave different answers "
                f"in one information state of seat {seats[0]}. So it draws lots at random, "
                f"{world * needs_of(agent).tables}has a memory that is not kept by "
                "(row, seat) and cleared at turn.first, or plays by turn.row or by the other "
                "tables of a turn. An agent that draws lots needs a method probabilities(turn) "
                "that gives their chances"
            )

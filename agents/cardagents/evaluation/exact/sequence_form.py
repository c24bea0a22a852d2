"""A game as CFR needs it: each seat's sequences of choices, and what the endings pay.

A sequence goes by the number of its last choice. Forced moves are left out, and sequence 0 is the
empty one of every seat.
"""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardagents.evaluation.exact.deals import Deals
from cardagents.evaluation.exact.layers import NONE
from cardagents.evaluation.exact.tree import Level, Tree
from cardagents.progress import Bar
from cardenvs.support.arrays import Bytes, Ints, Singles, Words


class SequenceForm(NamedTuple):
    # By information state with a choice. Each comes after those that lead to it.
    keys: Ints
    seats: Bytes
    parents: Words  # the sequence that leads to it
    ends: Words  # of its own sequences, after a 1
    # By finished history, and by seat.
    sequences: Words
    payoffs: Singles  # the return, times the chance of the deals and rolls


def sequence_form(tree: Tree, deals: Deals, bar: Bar) -> SequenceForm:
    builder = _Builder(tree, deals, bar)
    builder.add(tree.root(), np.zeros((1, tree.game.num_players), np.int32))
    # One after the other, so that only one is in memory twice.
    return SequenceForm(*(np.concatenate(builder.parts.pop(name)) for name in SequenceForm._fields))


@dataclass
class _Builder:
    tree: Tree
    deals: Deals
    bar: Bar
    histories: int = 0
    count: int = 1  # of the sequences
    parts: dict[str, list[NDArray[Any]]] = field(
        default_factory=lambda: {"ends": [np.ones(1, np.int32)]}
    )

    def add(self, level: Level, sequences: Words) -> None:
        layer, self.histories = level.layer, self.histories + len(level)
        self.bar.show(self.histories)
        is_finished = np.ones(len(level), np.bool_)
        is_finished[layer.order] = False
        payoffs = layer.weights[is_finished, :-1].astype(np.float32)
        pays = payoffs.any(axis=1)
        self._keep(sequences=sequences[is_finished][pays], payoffs=payoffs[pays])

        decisions = self.tree.decisions(level)
        counts = np.diff(decisions.choice_ends)
        is_free = counts > 1
        rows, seats = decisions.examples[is_free], decisions.seats[is_free]
        ends = self.count + counts[is_free].cumsum(dtype=np.int32)
        self._keep(keys=layer.keys[rows, seats], seats=seats, parents=sequences[rows, seats])
        self._keep(ends=ends)
        # By choice, with a last entry for NONE.
        numbers, is_kept = np.zeros(counts.sum() + 1, np.int32), is_free.repeat(counts)
        numbers[:NONE][is_kept] = self.count + np.arange(is_kept.sum())
        movers, self.count = decisions.seats.repeat(counts), self.count + int(is_kept.sum())

        for child in self.tree.children(level, decisions, np.ones(len(movers)), self.deals):
            later, choices = sequences.take(child.layer.parents, axis=0), child.layer.choices
            chosen = np.flatnonzero(numbers[choices])
            later[chosen, movers[choices[chosen]]] = numbers[choices[chosen]]
            self.add(child, later)
            self.tree.release(child)

    def _keep(self, **parts: NDArray[Any]) -> None:
        for name, part in parts.items():
            self.parts.setdefault(name, []).append(part)

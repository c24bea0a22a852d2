"""A game as CFR needs it: each seat's sequences of choices, and what the endings pay.

A sequence goes by the number of its last choice. Forced moves are left out, and sequence 0 is the
empty one of every seat.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardagents.evaluation.exact.deals import Deals
from cardagents.evaluation.exact.layers import NONE
from cardagents.evaluation.exact.room import Contents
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


_TYPES = np.int64, np.int8, np.int32, np.int32, np.int32, np.float32


def bytes_of_form(contents: Contents, players: int) -> float:
    return 17 * contents.information_states + 8 * players * contents.endings


def sequence_form(
    tree: Tree, deals: Deals, bar: Bar, check: Callable[[Contents], None]
) -> SequenceForm:
    """`check` is told what has been found so far, and may end the work by raising."""
    builder, players = _Builder(tree, deals, bar, check), tree.game.num_players
    builder.keep(ends=np.ones(1, np.int32))
    builder.add(tree.root(), np.zeros((1, players), np.int32))
    *flat, sequences, payoffs = map(np.frombuffer, builder.parts.values(), _TYPES)
    return SequenceForm._make([*flat, sequences.reshape(-1, players), payoffs.reshape(-1, players)])


@dataclass
class _Builder:
    tree: Tree
    deals: Deals
    bar: Bar
    check: Callable[[Contents], None]
    histories: int = 0
    information_states: int = 0
    count: int = 1  # of the sequences
    endings: int = 0
    # These grow in place. Pieces that are joined at the end would take twice the memory.
    parts: dict[str, bytearray] = field(
        default_factory=lambda: {name: bytearray() for name in SequenceForm._fields}
    )

    def add(self, level: Level, sequences: Words) -> None:
        layer, self.histories = level.layer, self.histories + len(level)
        self.bar.show(self.histories)
        paying = np.flatnonzero(level.paying())
        self.keep(
            sequences=sequences[paying], payoffs=layer.weights[paying, :-1].astype(np.float32)
        )

        decisions = self.tree.decisions(level)
        counts = np.diff(decisions.choice_ends)
        is_free = counts > 1
        rows, seats = decisions.examples[is_free], decisions.seats[is_free]
        ends = self.count + counts[is_free].cumsum(dtype=np.int32)
        self.keep(keys=layer.keys[rows, seats], seats=seats, parents=sequences[rows, seats])
        self.keep(ends=ends)
        # By choice, with a last entry for NONE.
        numbers, is_kept = np.zeros(counts.sum() + 1, np.int32), is_free.repeat(counts)
        numbers[:NONE][is_kept] = self.count + np.arange(is_kept.sum())
        movers, self.count = decisions.seats.repeat(counts), self.count + int(is_kept.sum())
        self.information_states += len(rows)
        self.endings += len(paying)
        self.check(Contents(self.information_states, self.count, self.endings, 0))

        for child in self.tree.children(level, decisions, np.ones(len(movers)), self.deals):
            later, choices = sequences.take(child.layer.parents, axis=0), child.layer.choices
            chosen = np.flatnonzero(numbers[choices])
            later[chosen, movers[choices[chosen]]] = numbers[choices[chosen]]
            self.add(child, later)
            self.tree.release(child)

    def keep(self, **parts: NDArray[Any]) -> None:
        for name, part in parts.items():
            self.parts[name] += part.tobytes()

"""How much memory a game's exact answers take, estimated before any work on them begins."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardagents.evaluation.exact.deals import Deals
from cardagents.evaluation.exact.layers import Layer
from cardagents.evaluation.exact.size import Size, choices_by_history, thinned
from cardagents.evaluation.exact.tree import ENOUGH, Level, Tree, bytes_of_a_history
from cardenvs.engine.contract import NOBODY
from cardenvs.support.arrays import Floats, Words
from cardenvs.support.memory import check_fits

_SAMPLE = 2**15  # histories of each length
_FEWEST_NODES = 2
_MOST_DESCENTS, _ENOUGH_HISTORIES = 8, 2**22
SAFETY = 1.2  # as a sample may fall short
_BESIDES = 50_000_000  # bytes, for compiled code
_SLACK = 1.2  # of a usual layer, whose room has held larger ones before


class Contents(NamedTuple):
    """Of a game's tree."""

    information_states: float  # with a choice
    sequences: float  # their choices
    endings: float  # that pay anything
    at_once: float  # histories that a walk holds, in one thread

    @classmethod
    def at_most(cls, size: Size) -> "Contents":
        """Generously. Where even that fits, no `survey` is needed."""
        return cls._make(2 * size.histories * share for share in (0.5, 1, 1, 1))


def bytes_of_walks(tree: Tree, contents: Contents, threads: int = 1) -> float:
    return threads * contents.at_once * bytes_of_a_history(tree.game)


def with_margin(estimate: float) -> int:
    return int(estimate * SAFETY + _BESIDES)


def fits(estimate: float) -> bool:
    try:
        check_fits("it", with_margin(estimate))
    except MemoryError:
        return False
    return True


def survey(tree: Tree, size: Size, deals: Deals) -> Contents:
    """Follow samples of whole public nodes, as an information state shows only in its node.

    So few nodes tell little of the tree's size, which `size` knows better, but do tell how many
    histories share an information state.
    """
    sample = _Sample(tree, deals, np.random.default_rng(0))
    for _ in range(_MOST_DESCENTS):
        if sample.histories < _ENOUGH_HISTORIES:
            sample.descend()
    scale = size.choices / max(sample.choices, 1)
    return Contents(scale * sample.states, scale * sample.sequences, size.endings, sample.at_once)


@dataclass
class _Sample:
    tree: Tree
    deals: Deals
    rng: np.random.Generator
    histories: int = 0  # that were really made
    states: float = 0
    sequences: float = 0
    choices: float = 0
    at_once: float = 0

    def descend(self) -> None:
        tree, level, many, at_once = self.tree, self.tree.root(), np.ones(1), 0.0
        while True:
            decisions = tree.decisions(level)
            counts = np.diff(decisions.choice_ends)
            free = many[decisions.examples] * (counts > 1)
            self.states += float(free.sum())
            self.sequences += float(free @ counts)
            self.choices += choices_by_history(level, decisions, many)
            children = list(tree.children(level, decisions, np.ones(counts.sum()), self.deals))
            stand_for = [many[child.layer.parents] for child in children]
            self.histories += sum(map(len, children))
            usual = _SLACK * min(sum(map(np.sum, stand_for)), ENOUGH)
            at_once += max(usual, *map(len, children))
            self.at_once = max(self.at_once, at_once)
            if not any(child.node_count for child in children):
                return
            level, many = self._some_nodes(children, stand_for)
            while children:
                tree.release(children.pop())

    def _some_nodes(self, levels: list[Level], stand_for: list[Floats]) -> tuple[Level, Floats]:
        """Copies of them in one level, and how many histories each of its own stands for."""
        layers = [level.layer for level in levels]
        firsts = [layer.order[layer.node_ends[:-1]] for layer in layers]
        sizes = np.concatenate([np.diff(layer.node_ends) for layer in layers])
        many, states = _joined(stand_for, firsts), _joined([it.states for it in layers], firsts)
        deals, is_dealt = float(len(self.deals.decks)), states["player"] != NOBODY
        if (costs := sizes * np.where(is_dealt, 1, deals)).sum() > _SAMPLE:
            # Each deal that is still to come multiplies all that lies below.
            worth = many * sizes * deals ** (self.tree.game.num_rounds - is_dealt - states["round"])
            wanted = max(int(_SAMPLE * worth.sum() / (worth @ costs)), _FEWEST_NODES)
            nodes, shares = thinned(np.arange(len(sizes), dtype=np.int32), worth, wanted, self.rng)
            many = many * np.bincount(nodes, shares, len(sizes)) * worth.sum() / worth
        is_kept = many > 0
        copied = 2 * int(sizes[is_kept].sum())  # in parts, and then joined
        check_fits(f"{copied:,} histories at once", copied * bytes_of_a_history(self.tree.game))
        kept = np.split(is_kept.repeat(sizes), np.cumsum([len(it.order) for it in layers]))
        rows = [layer.order[its] for layer, its in zip(layers, kept, strict=False)]
        parts = [_joined([layer[at] for layer in layers], rows) for at in range(6)]
        ends = np.r_[0, sizes[is_kept].cumsum()].astype(np.int32)
        layer = Layer._make([*parts, np.arange(ends[-1], dtype=np.int32), ends])
        level = replace(levels[0], layer=layer, above=None, room=layer.states)
        return level, many[is_kept].repeat(sizes[is_kept])


def _joined(arrays: Sequence[NDArray[Any]], rows: Sequence[Words]) -> NDArray[Any]:
    parts = [array.take(its, axis=0) for array, its in zip(arrays, rows, strict=True)]
    return np.concatenate(parts, dtype=arrays[0].dtype)  # which keeps a record's padding

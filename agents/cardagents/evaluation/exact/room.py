"""How much memory a game's exact answers take, estimated before any work on them begins."""

from typing import NamedTuple

import numpy as np

from cardagents.evaluation.exact.deals import Deals
from cardagents.evaluation.exact.size import Size, choices_by_history, thinned
from cardagents.evaluation.exact.tree import ENOUGH, Level, Tree, bytes_of_a_history, joined
from cardenvs.engine.contract import NOBODY
from cardenvs.support.arrays import Floats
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
    rng, made = np.random.default_rng(0), 0
    states = sequences = choices = most_at_once = 0.0
    for _ in range(_MOST_DESCENTS):
        level, many, at_once = tree.root(), np.ones(1), 0.0
        while True:
            decisions = tree.decisions(level)
            counts = np.diff(decisions.choice_ends)
            free = many[decisions.examples] * (counts > 1)
            states, sequences = states + float(free.sum()), sequences + float(free @ counts)
            choices += choices_by_history(level, decisions, many)
            children = list(tree.children(level, decisions, np.ones(counts.sum()), deals))
            stand_for = [many[child.layer.parents] for child in children]
            made += sum(map(len, children))
            at_once += max(_SLACK * min(sum(map(np.sum, stand_for)), ENOUGH), *map(len, children))
            if not any(child.node_count for child in children):
                break
            level, many = _some_nodes(tree, children, stand_for, len(deals.decks), rng)
            while children:
                tree.release(children.pop())
        most_at_once = max(most_at_once, at_once)
        del children  # whose memory the next descent needs
        if made >= _ENOUGH_HISTORIES:
            break
    scale = size.choices / max(choices, 1)
    return Contents(scale * states, scale * sequences, size.endings, most_at_once)


def _some_nodes(
    tree: Tree, levels: list[Level], stand_for: list[Floats], deals: int, rng: np.random.Generator
) -> tuple[Level, Floats]:
    """Copies of them in one level, and how many histories each of its own stands for."""
    layers = [level.layer for level in levels]
    firsts = [layer.order[layer.node_ends[:-1]] for layer in layers]
    sizes = np.concatenate([np.diff(layer.node_ends) for layer in layers])
    many, states = joined(stand_for, firsts), joined([it.states for it in layers], firsts)
    is_dealt = states["player"] != NOBODY
    if (costs := sizes * np.where(is_dealt, 1.0, deals)).sum() > _SAMPLE:
        # Each deal that is still to come multiplies all that lies below.
        worth = many * sizes * float(deals) ** (tree.game.num_rounds - is_dealt - states["round"])
        wanted = max(int(_SAMPLE * worth.sum() / (worth @ costs)), _FEWEST_NODES)
        nodes, shares = thinned(np.arange(len(sizes), dtype=np.int32), worth, wanted, rng)
        many = many * np.bincount(nodes, shares, len(sizes)) * worth.sum() / worth
    is_kept = many > 0
    copied = 2 * int(sizes[is_kept].sum())  # in parts, and then joined
    check_fits(f"{copied:,} histories at once", copied * bytes_of_a_history(tree.game))
    kept = np.split(is_kept.repeat(sizes), np.cumsum([len(it.order) for it in layers]))
    rows = [layer.order[its] for layer, its in zip(layers, kept, strict=False)]
    return Level.of_copies(layers, rows, sizes[is_kept]), many[is_kept].repeat(sizes[is_kept])

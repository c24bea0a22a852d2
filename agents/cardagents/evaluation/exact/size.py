"""How large a game's tree is, estimated before any work on it begins."""

import math
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from cardagents.evaluation.exact.deals import Deals, some_deals
from cardagents.evaluation.exact.layers import Decisions
from cardagents.evaluation.exact.tree import ENOUGH, Level, Tree, bytes_of_a_history
from cardenvs import Game
from cardenvs.support.arrays import Floats, Words
from cardenvs.support.memory import check_fits

MAX_HISTORIES = 20_000_000_000
MAX_MOVES = 250

# Histories of each length. A small sample tends to miss the large parts of a large tree.
_SAMPLE, _LARGE_SAMPLE, _LARGE_TREE = 500, 10_000, 1_000_000
_SMALL_TREE = 5_000_000
_LATER_DEALS = 4
_FULL_LAYERS = 6  # are in memory at once, at least


class Size(NamedTuple):
    histories: float
    endings: float  # the finished ones that pay anything
    choices: float  # the legal actions of those that have more than one

    def __str__(self) -> str:
        return f"a game of about {_written(math.log10(self.histories))} histories"


def checked_size(tree: Tree, most_to_solve: int = MAX_HISTORIES) -> Size:
    """It refuses a game that is too large, and does so without compiling if its deals show it."""
    game = tree.game
    digits = _digits_of_deals(game)
    if (in_all := digits * game.num_rounds) > math.log10(MAX_HISTORIES):
        raise _too_large(game, f"its deals alone number about {_written(in_all)}")
    if game.spec.max_rolls > 1:
        raise ValueError(f"exact answers allow one roll in a move, and {game.id} has more")
    size = _estimate(tree, _SAMPLE)
    if _LARGE_TREE < size.histories <= MAX_HISTORIES:
        size = _estimate(tree, _LARGE_SAMPLE)
    if size.histories > MAX_HISTORIES:
        raise _too_large(game, f"it has about {_written(math.log10(size.histories))} histories")
    if size.histories > most_to_solve:
        raise ValueError(f"solving {size} is past the limit of {most_to_solve:,}")
    at_once = min(_FULL_LAYERS * max(10**digits, ENOUGH), size.histories / 2)
    check_fits(f"{size} and {_written(digits)} deals", int(at_once * bytes_of_a_history(game)))
    return size


def is_small(game: Game) -> bool:
    """Whether a walk through it takes seconds at most."""
    if _digits_of_deals(game) * game.num_rounds > math.log10(_SMALL_TREE):
        return False
    try:
        return checked_size(Tree(game)).histories <= _SMALL_TREE
    except ValueError:
        return False


def _digits_of_deals(game: Game) -> float:
    logs = some_deals(game, _SAMPLE)[1]
    return float(-logs.min() + math.log(np.exp(logs.min() - logs).mean())) / math.log(10)


def _estimate(tree: Tree, sample: int) -> Size:
    """Follow a sample, in which each history stands for so many. So do the deals' `chances`."""
    decks, logs = some_deals(tree.game, sample)
    level, counts, rng = tree.root(), np.ones(1), np.random.default_rng(0)
    histories = endings = choices = 0.0
    for depth in range(MAX_MOVES):
        decisions = tree.decisions(level)
        choices += choices_by_history(level, decisions, counts)
        drawn = rng.choice(sample, _LATER_DEALS) if depth else np.arange(sample)
        dealt = Deals(decks[drawn], np.exp(-logs[drawn]))
        parts = []
        for child in tree.children(level, decisions, np.ones(decisions.choice_ends[-1]), dealt):
            layer = child.layer
            many = counts[layer.parents]
            many[layer.moves < 0] *= dealt.chances[-1 - layer.moves[layer.moves < 0]] / len(drawn)
            histories, endings = histories + many.sum(), endings + many[child.paying()].sum()
            parts.append((child, many))
        going_on = np.array([many[child.layer.order].sum() for child, many in parts])
        if not going_on.any():
            return Size(float(histories), float(endings), choices)
        child, many = parts[rng.choice(len(parts), p=going_on / going_on.sum())]
        rows, shares = thinned(child.layer.order, many, sample, rng)
        level = Level.of_copies([child.layer], [rows], np.ones(len(rows), int))  # a node each
        counts = shares * going_on.sum()
        for child, _ in parts:
            tree.release(child)
    raise ValueError(
        f"{tree.game!r} is too long for exact answers, as an episode can have more than "
        f"{MAX_MOVES} moves. It has more than {_written(math.log10(histories))} histories"
    )


def choices_by_history(level: Level, decisions: Decisions, many: Floats) -> float:
    """As `Size.choices`, where each of the level's histories stands for `many`."""
    counts, rows = np.append(np.diff(decisions.choice_ends), 0), level.layer.order  # 0 for NONE
    return float(many[rows] @ np.where(counts > 1, counts, 0)[decisions.of_history[rows]])


def thinned(
    rows: Words, many: Floats, sample: int, rng: np.random.Generator
) -> tuple[Words, Floats]:
    """Some of the rows, each drawn as often as it stands for `many`, and their shares."""
    ends = many[rows].cumsum()
    # A lot for each draw, as even steps could meet the same action of every history.
    drawn = ends.searchsorted((rng.random(sample) + np.arange(sample)) * ends[-1] / sample)
    places, repeats = np.unique(np.minimum(drawn, len(rows) - 1), return_counts=True)
    return rows[places], repeats / sample


def _written(digits: float) -> str:
    if digits < 6:
        return f"{float(f'{10**digits:.2g}'):,.0f}"
    return f"{Decimal(10) ** Decimal(digits):.1e}"


def _too_large(game: Game, cause: str) -> ValueError:
    hint = "rounds=1 and " * (game.num_rounds > 1)
    return ValueError(
        f"{game!r} is too large for exact answers: {cause}, and the limit is "
        f"{MAX_HISTORIES:,} histories. Try {hint}a game with fewer cards"
    )

"""An equilibrium of a small game, as an agent."""

from __future__ import annotations

import warnings

import numpy as np

from cardagents.evaluation.exact.cfr import Solver
from cardagents.evaluation.exact.deals import all_deals
from cardagents.evaluation.exact.sequence_form import sequence_form
from cardagents.evaluation.exact.size import checked_size
from cardagents.evaluation.exact.tree import Tree
from cardagents.policies.catalog import checked_game
from cardagents.policies.tabular import PolicyTable, TabularAgent
from cardagents.progress import progress_bar
from cardenvs import Game
from cardenvs.engine.chance import checked_seed
from cardenvs.support.checks import real_number, whole_number
from cardenvs.support.memory import check_fits

MAX_ITERATIONS = 100_000_000
MOST_HISTORIES = 2**31

_BETWEEN_CHECKS = 10  # iterations


def solve(
    game: Game,
    iterations: int = 1000,
    seed: int | None = 0,
    *,
    target: float | None = None,
    progress: bool = False,
) -> TabularAgent:
    """Solve a small game by discounted CFR.

    With two seats and rewards that sum to zero, the exploitability goes to 0. With more seats
    nothing is guaranteed, though it is often small: read it from the agent.

    Args:
        game: The game, from `cardenvs.load`. All its finished histories must fit into memory.
        iterations: How many to run, up to 100 million.
        seed: Fixes the lots that the agent draws in play. The solving uses no chance.
        target: An exploitability at which to stop early. It is checked every ten iterations,
            and missing it gets a warning.
        progress: Whether to show a bar on standard error, if that is a terminal.

    Returns:
        An agent that plays the average policy, and that can be saved.

    Raises:
        ValueError: If the game is too large, or a number is out of range.
        TypeError: If `game` is no `Game`, or a number has the wrong type.
        MemoryError: If the game would not fit.
    """
    iterations, seed = whole_number("iterations", iterations, 1, MAX_ITERATIONS), checked_seed(seed)
    target = None if target is None else real_number("target", target, 0)
    tree = Tree(checked_game(game))
    size = checked_size(tree)
    what = f"solving a game of about {size.histories:.2g} histories"
    check_fits(what, int(size.finished * 12 * game.num_players + size.histories * 8))
    if size.histories > MOST_HISTORIES:
        raise ValueError(f"{what} is past the limit of {MOST_HISTORIES:,}")
    with progress_bar("Histories", int(size.histories), progress) as bar:
        form = sequence_form(tree, all_deals(game), bar)
    check_fits(what, 72 * int(form.ends[-1]))
    solver = Solver(form)
    with progress_bar("Iterations", iterations, progress) as bar:
        for done in range(1, iterations + 1):
            solver.iterate()
            bar.show(done)
            is_due = done % _BETWEEN_CHECKS == 0
            if target is not None and is_due and solver.exploitability() <= target:
                break
    reached, chances = solver.exploitability(), solver.average()[0][1:]
    if target is not None and reached > target:
        warnings.warn(
            f"the exploitability is {reached:.3g} and not {target:g}: allow more than "
            f"{iterations:,} iterations",
            stacklevel=2,
        )
    table = PolicyTable.of(form.keys, np.diff(form.ends), chances)
    return TabularAgent("solved", table, game, seed, solver.iterations, reached)

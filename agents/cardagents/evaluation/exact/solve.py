"""An equilibrium of a small game, as an agent."""

from __future__ import annotations

import warnings

import numpy as np

from cardagents.agent.catalog import checked_game
from cardagents.evaluation.exact.cfr import Solver, bytes_of_solver
from cardagents.evaluation.exact.deals import all_deals
from cardagents.evaluation.exact.room import (
    SAFETY,
    Contents,
    bytes_of_walks,
    fits,
    survey,
    with_margin,
)
from cardagents.evaluation.exact.sequence_form import SequenceForm, bytes_of_form, sequence_form
from cardagents.evaluation.exact.size import checked_size
from cardagents.evaluation.exact.tree import Tree
from cardagents.networks.tabular import PolicyTable, TabularAgent, check_fits_a_file
from cardagents.progress import progress_bar
from cardenvs import Game
from cardenvs.engine.chance import checked_seed
from cardenvs.support.checks import real_number, whole_number
from cardenvs.support.memory import check_fits

MAX_ITERATIONS = 100_000_000
MOST_HISTORIES = 2**31

_BETWEEN_CHECKS = 10  # iterations
_BYTES_BETWEEN_CHECKS = 100_000_000
_MOST_SEQUENCES = 2**31 - 2**26  # so that the next layer's numbers still fit into 32 bits
_SURELY_IN_A_FILE = 10_000_000  # choices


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
        MemoryError: If the game would not fit, which is estimated at the start.
    """
    return solved(game, iterations, seed, target, progress, is_for_a_file=False)


def solved(
    game: Game,
    iterations: int,
    seed: int | None,
    target: float | None,
    progress: bool,
    *,
    is_for_a_file: bool,
) -> TabularAgent:
    """As `solve`. A policy that is for a file is refused at the start if none could hold it."""
    iterations, seed = whole_number("iterations", iterations, 1, MAX_ITERATIONS), checked_seed(seed)
    target = None if target is None else real_number("target", target, 0)
    form = _checked_form(checked_game(game), progress, is_for_a_file)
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
            stacklevel=3,
        )
    keys, counts = form.keys, np.diff(form.ends)
    del form, solver  # whose room the table needs
    return TabularAgent("solved", PolicyTable.of(keys, counts, chances), game, seed, done, reached)


def _checked_form(game: Game, progress: bool, is_for_a_file: bool) -> SequenceForm:
    tree = Tree(game)
    size, deals = checked_size(tree, MOST_HISTORIES), all_deals(game)
    what, contents = f"solving {size}", Contents.at_most(size)
    planned: float

    def kept(contents: Contents) -> float:
        return bytes_of_form(contents, game.num_players) + bytes_of_solver(contents)

    def check_as_it_grows(found: Contents) -> None:
        """In case that the estimate fell short."""
        nonlocal planned
        if is_for_a_file:
            check_fits_a_file(found.information_states, found.sequences)
        if found.sequences > _MOST_SEQUENCES:
            raise ValueError(f"{what} is past the limit of {MOST_HISTORIES:,}")
        if kept(found) > planned:
            planned = kept(found) + _BYTES_BETWEEN_CHECKS
            check_fits(what, int(bytes_of_solver(found)) + _BYTES_BETWEEN_CHECKS)

    is_large = is_for_a_file and size.choices > _SURELY_IN_A_FILE
    if is_large or not fits(bytes_of_walks(tree, contents) + kept(contents)):
        contents = survey(tree, size, deals)
        if is_for_a_file:
            check_fits_a_file(contents.information_states / SAFETY, contents.sequences / SAFETY)
        check_fits(what, with_margin(bytes_of_walks(tree, contents) + kept(contents)))
    planned = with_margin(kept(contents))
    with progress_bar("Histories", int(size.histories), progress) as bar:
        return sequence_form(tree, deals, bar, check_as_it_grows)

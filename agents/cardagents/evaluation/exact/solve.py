"""An equilibrium of a small game, as an agent."""

from __future__ import annotations

import warnings

import numpy as np

from cardagents.agent.catalog import checked_game
from cardagents.evaluation.exact.cfr import Solver, bytes_of_solver
from cardagents.evaluation.exact.deals import all_deals
from cardagents.evaluation.exact.exploitability import exploitability
from cardagents.evaluation.exact.mccfr import SampledSolver
from cardagents.evaluation.exact.room import (
    SAFETY,
    Contents,
    bytes_of_walks,
    fits,
    survey,
    with_margin,
)
from cardagents.evaluation.exact.sequence_form import SequenceForm, bytes_of_form, sequence_form
from cardagents.evaluation.exact.size import checked_size, is_small
from cardagents.evaluation.exact.tree import Tree
from cardagents.networks.tabular import PolicyTable, TabularAgent, check_fits_a_file, fits_a_file
from cardagents.progress import progress_bar
from cardenvs import Game
from cardenvs.engine.chance import EVALUATION, checked_seed, stream_key
from cardenvs.support.checks import real_number, whole_number
from cardenvs.support.memory import check_fits

MAX_ITERATIONS = 100_000_000
MOST_HISTORIES = 2**31

_USUAL_ITERATIONS, _USUAL_MOVES = 1000, 50_000_000
_BETWEEN_CHECKS, _FIRST_SAMPLED_CHECK = 10, 1000  # iterations
_BYTES_BETWEEN_CHECKS = 100_000_000
_MOST_SEQUENCES = 2**31 - 2**26  # so that the next layer's numbers still fit into 32 bits
_SURELY_IN_A_FILE = 10_000_000  # choices


def solve(
    game: Game,
    iterations: int | None = None,
    seed: int | None = 0,
    *,
    method: str = "cfr",
    target: float | None = None,
    progress: bool = False,
) -> TabularAgent:
    """Solve a small game by discounted CFR, or a larger one by Monte Carlo CFR.

    With two seats and rewards that sum to zero, the exploitability goes to 0. With more seats
    nothing is guaranteed, though it is often small: read it from the agent.

    Args:
        game: The game, from `cardenvs.load`.
        iterations: How many to run, up to 100 million. By default it is 1,000, or for `"mccfr"` as
            many as 50 million moves take.
        seed: Fixes the lots that the agent draws in play, and the samples of `"mccfr"`.
        method: `"cfr"` holds all finished histories in memory. `"mccfr"` holds only the information
            states that it meets, and stops early with a warning if those fill the memory.
        target: An exploitability at which to stop early. It is checked every ten iterations, or
            for `"mccfr"` whenever they have doubled, and missing it gets a warning.
        progress: Whether to show a bar on standard error, if that is a terminal.

    Returns:
        An agent that plays the average policy, and that can be saved.

    Raises:
        ValueError: If the game is too large, the method is unknown, or a number is out of range.
        TypeError: If `game` is no `Game`, or a number has the wrong type.
        MemoryError: If the game would not fit, which is estimated at the start.
    """
    return solved(game, iterations, seed, method, target, progress, is_for_a_file=False)


def solved(
    game: Game,
    iterations: int | None,
    seed: int | None,
    method: str,
    target: float | None,
    progress: bool,
    *,
    is_for_a_file: bool,
) -> TabularAgent:
    """As `solve`. A policy that is for a file is refused at the start if none could hold it."""
    if method not in _SOLVERS:
        raise ValueError(f"method accepts {', '.join(_SOLVERS)}, not {method!r}")
    if iterations is not None:
        iterations = whole_number("iterations", iterations, 1, MAX_ITERATIONS)
    target = None if target is None else real_number("target", target, 0)
    given = checked_game(game), iterations, checked_seed(seed), target, progress, is_for_a_file
    agent = _SOLVERS[method](*given)
    if target is not None and (reached := agent.exploitability or 0) > target:
        warnings.warn(
            f"the exploitability is {reached:.3g} and not {target:g}: allow more than "
            f"{agent.iterations:,} iterations",
            stacklevel=3,
        )
    return agent


def _by_sampling(
    game: Game,
    iterations: int | None,
    seed: int,
    target: float | None,
    progress: bool,
    is_for_a_file: bool,
) -> TabularAgent:
    def agent(is_measured: bool) -> TabularAgent:
        made = TabularAgent("solved", solver.average(), game, seed, solver.iterations, None, True)
        made.exploitability = exploitability(game, made).exploitability if is_measured else None
        return made

    def done() -> int:
        return solver.iterations if iterations else solver.moves

    if target is not None:
        checked_size(Tree(game))
    solver, end = SampledSolver(game, stream_key(seed, EVALUATION)), iterations or _USUAL_MOVES
    next_check = _FIRST_SAMPLED_CHECK if target is not None else MAX_ITERATIONS
    with progress_bar("Iterations" if iterations else "Moves", end, progress) as bar:
        while done() < end and solver.iterations < MAX_ITERATIONS:
            try:
                solver.go_on(min(iterations or MAX_ITERATIONS, next_check))
                if is_for_a_file and not fits_a_file(*(1.1 * each for each in solver.size)):
                    raise MemoryError("a larger policy would not fit its file")
            except MemoryError as error:
                warnings.warn(
                    f"stopped after {solver.iterations:,} iterations: {error}", stacklevel=4
                )
                break
            bar.show(min(done(), end))
            if target is not None and solver.iterations == next_check:
                if ((found := agent(True)).exploitability or 0) <= target:
                    return found
                next_check *= 2
    return agent(target is not None or is_small(game))


def _by_the_whole_tree(
    game: Game,
    iterations: int | None,
    seed: int,
    target: float | None,
    progress: bool,
    is_for_a_file: bool,
) -> TabularAgent:
    form, iterations = _checked_form(game, progress, is_for_a_file), iterations or _USUAL_ITERATIONS
    solver = Solver(form)
    with progress_bar("Iterations", iterations, progress) as bar:
        for done in range(1, iterations + 1):
            solver.iterate()
            bar.show(done)
            is_due = done % _BETWEEN_CHECKS == 0
            if target is not None and is_due and solver.exploitability() <= target:
                break
    reached, chances = solver.exploitability(), solver.average()[0][1:]
    keys, counts = form.keys, np.diff(form.ends)
    del form, solver  # whose room the table needs
    return TabularAgent("solved", PolicyTable.of(keys, counts, chances), game, seed, done, reached)


_SOLVERS = {"cfr": _by_the_whole_tree, "mccfr": _by_sampling}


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

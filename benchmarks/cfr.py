"""The time to solve Leduc, beside OpenSpiel's C++ CFR+ and, if it is installed, LiteEFG's DCFR.

python -m benchmarks.cfr [--sampled]

With `--sampled` it is Monte Carlo CFR, beside OpenSpiel's by external sampling.

The peers are timed for their iterations alone. Ours also builds the game, and checks the
exploitability as it goes.
"""

import contextlib
import importlib.util
import io
import time
from collections.abc import Callable
from statistics import median
from typing import Annotated

import pyspiel
import typer

import cardagents
import cardenvs
from benchmarks.report import table
from benchmarks.timing import Repeats, rounded

_BETWEEN_CHECKS, _BETWEEN_SAMPLED_CHECKS = 10, 5000


def ours(target: float) -> tuple[int, float]:
    start = time.perf_counter()
    agent = cardagents.solve(cardenvs.load("leduc"), 100_000, target=target)
    return agent.iterations, time.perf_counter() - start


def openspiel(target: float) -> tuple[int, float]:
    game = pyspiel.load_game("leduc_poker")
    solver = pyspiel.CFRPlusSolver(game)
    return _until(
        solver.evaluate_and_update_policy,
        lambda: pyspiel.exploitability(game, solver.average_policy()) <= target,
    )


def ours_sampled(target: float) -> tuple[int, float]:
    start = time.perf_counter()
    agent = cardagents.solve(cardenvs.load("leduc"), 10**8, method="mccfr", target=target)
    return agent.iterations, time.perf_counter() - start


def openspiel_sampled(target: float) -> tuple[int, float]:
    game = pyspiel.load_game("leduc_poker")
    solver = pyspiel.ExternalSamplingMCCFRSolver(game)
    return _until(
        solver.run_iteration,
        lambda: pyspiel.exploitability(game, solver.average_policy()) <= target,
        _BETWEEN_SAMPLED_CHECKS,
    )


def liteefg(target: float) -> tuple[int, float]:
    import LiteEFG

    with contextlib.redirect_stdout(io.StringIO()):
        game, graph = (
            LiteEFG.OpenSpielEnv(pyspiel.load_game("leduc_poker")),
            LiteEFG.baselines.DCFR.graph(),
        )
    game.set_graph(graph)
    average = graph.current_strategy("average-iterate")
    return _until(
        lambda: graph.update_graph(game), lambda: sum(game.exploitability(average)) / 2 <= target
    )


def _until(
    iterate: Callable[[], None], is_done: Callable[[], bool], at_a_time: int = _BETWEEN_CHECKS
) -> tuple[int, float]:
    iterations, seconds = 0, 0.0
    while not (iterations and is_done()):
        start = time.perf_counter()
        for _ in range(at_a_time):
            iterate()
        iterations, seconds = iterations + at_a_time, seconds + time.perf_counter() - start
    return iterations, seconds


def main(
    target: Annotated[float, typer.Option(min=1e-6, help="The exploitability to reach.")] = 0.001,
    repeats: Repeats = 3,
    sampled: Annotated[bool, typer.Option("--sampled", help="Time Monte Carlo CFR.")] = False,
) -> None:
    solvers = {"cardenvs": ours, "OpenSpiel, CFR+ in C++": openspiel}
    if sampled:
        solvers = {"cardenvs": ours_sampled, "OpenSpiel, MCCFR in C++": openspiel_sampled}
    elif importlib.util.find_spec("LiteEFG"):
        solvers["LiteEFG, DCFR"] = liteefg
    solvers["cardenvs"](1)  # compiles
    runs = [[solve(target) for solve in solvers.values()] for _ in range(repeats)]
    seconds = [median(time for _, time in each) for each in zip(*runs, strict=True)]
    rows = (
        [name, f"{iterations:,}", rounded(time), rounded(time / seconds[0])]
        for name, (iterations, _), time in zip(solvers, runs[0], seconds, strict=True)
    )
    print(table(("solver", "iterations", "seconds", "times ours"), rows))


if __name__ == "__main__":
    typer.run(main)

"""The ladder of small games: their sizes, the time for exact answers, and those answers.

python -m benchmarks.exact
"""

import resource
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Annotated, Any, TypeVar

import typer

import cardagents
import cardenvs
from benchmarks.report import table
from benchmarks.timing import rounded

Result = TypeVar("Result")

_FOR_TWO = {"players": 2, "rounds": 1, "surplus": "remove_hidden"}
_SAUSPIEL = {"contracts": ["sauspiel"], "kontra": False}
LADDER: dict[str, tuple[str, dict[str, Any]]] = {
    "President, 5 cards": ("president", _FOR_TWO | {"deck": (1, 2, 2)}),
    "President, 7 cards": ("president", _FOR_TWO | {"deck": (2, 2, 3)}),
    "Leduc": ("leduc", {}),
    "Schafkopf, 8 cards": ("schafkopf", _SAUSPIEL | {"ranks": "AT"}),
    "Durak, 8 cards, hands of 1, 4 bouts": ("durak", {"ranks": 2, "hand_size": 1, "max_bouts": 4}),
    "Leduc, 13 ranks": ("leduc", {"ranks": 13}),
    "President, 20 cards, hands of 4": ("president", _FOR_TWO | {"deck": (4,) * 5, "hand_size": 4}),
    "Durak, 8 cards, hands of 2, 3 bouts": ("durak", {"ranks": 2, "hand_size": 2, "max_bouts": 3}),
    "Durak, 8 cards, hands of 3, 4 bouts": ("durak", {"ranks": 2, "hand_size": 3, "max_bouts": 4}),
    "President, 20 cards, hands of 5": ("president", _FOR_TWO | {"deck": (4,) * 5, "hand_size": 5}),
    "Durak, 8 cards, hands of 1": ("durak", {"ranks": 2, "hand_size": 1}),
    "Schafkopf, 12 cards": ("schafkopf", _SAUSPIEL | {"ranks": "ATO"}),
}
_LARGE = 10_000_000  # histories, from which the solver gets fewer iterations
_SIZES = "deals", "histories", "information states", "seconds", "with two threads", "peak MB"
_ANSWERS = "`random`", "`heuristic`", "solved", "iterations", "seconds to solve", "peak MB"


def timed(work: Callable[[], Result]) -> tuple[Result, str]:
    start, result = time.perf_counter(), work()
    return result, rounded(time.perf_counter() - start)


def measure(rung: str) -> tuple[list[str], list[str]]:
    name, options = LADDER[rung]
    tiny = cardenvs.load(name, **next(each for other, each in LADDER.values() if other == name))
    for agent in ("random", "heuristic", cardagents.solve(tiny, 1)):  # compiles
        cardagents.exploitability(tiny, agent)
    game = cardenvs.load(name, **options)
    found, one = timed(lambda: cardagents.exploitability(game, "random"))
    peak = _peak_megabytes()
    _, two = timed(lambda: cardagents.exploitability(game, "random", threads=2))
    heuristic = cardagents.exploitability(game, "heuristic", threads=2)
    counts = found.deals, found.histories, found.information_states
    answers = (f"{each.exploitability:.3g}" for each in (found, heuristic))
    return (
        [rung, *(f"{count:,}" for count in counts), one, two, peak],
        [rung, *answers, *_solving(game, 1000 if found.histories < _LARGE else 50)],
    )


def _solving(game: cardenvs.Game, iterations: int) -> list[str]:
    try:
        solved, seconds = timed(lambda: cardagents.solve(game, iterations))
    except MemoryError:
        return ["does not fit", "", "", ""]
    return [f"{solved.exploitability:.3g}", f"{iterations:,}", seconds, _peak_megabytes()]


def _peak_megabytes() -> str:
    return rounded(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)


def main(
    first: Annotated[int, typer.Option(min=1, help="The first game to measure.")] = 1,
    last: Annotated[int, typer.Option(min=1, help="The last one.")] = len(LADDER),
) -> None:
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:  # for a peak of its own
        rows = list(pool.map(measure, list(LADDER)[first - 1 : last]))
    print(table(("game", *_SIZES), (sizes for sizes, _ in rows)))
    print(table(("game", *_ANSWERS), (answers for _, answers in rows)))


if __name__ == "__main__":
    typer.run(main)

"""The ladder of small games: their sizes and exact answers, or the time that those take.

python -m benchmarks.exact [--times]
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
from benchmarks.timing import rounded, without_collections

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
_ANSWERS = "histories", "information states", "`random`", "`heuristic`", "solved"
_TIMES = "exploitability, s", "with two threads", "solving, s", "peak MB"


def answers(rung: str) -> list[str]:
    game = _loaded(rung)
    found, heuristic = (
        cardagents.exploitability(game, agent, threads=2) for agent in ("random", "heuristic")
    )
    try:
        solved = f"{_solved(game, found):.3g}"
    except MemoryError:
        solved = "does not fit"
    counts = f"{found.histories:,}", f"{found.information_states:,}"
    return [rung, *counts, *(f"{each.exploitability:.3g}" for each in (found, heuristic)), solved]


def times(rung: str) -> list[str]:
    tiny = _loaded(next(each for each in LADDER if LADDER[each][0] == LADDER[rung][0]))
    cardagents.exploitability(tiny, "random")  # these two compile
    cardagents.solve(tiny, 1)
    game = _loaded(rung)
    found, one = _timed(lambda: cardagents.exploitability(game, "random"))
    _, two = _timed(lambda: cardagents.exploitability(game, "random", threads=2))
    _, solving = _timed(lambda: _solved(game, found))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return [rung, *map(rounded, (one, two, solving, peak))]


def _loaded(rung: str) -> cardenvs.Game:
    name, options = LADDER[rung]
    return cardenvs.load(name, **options)


def _solved(game: cardenvs.Game, size: cardagents.Exploitability) -> float | None:
    """The exploitability that the solver reaches."""
    return cardagents.solve(game, 1000 if size.histories < _LARGE else 50).exploitability


def _timed(work: Callable[[], Result]) -> tuple[Result, float]:
    work()  # the first run also gets its memory from the system
    with without_collections():
        start, result = time.perf_counter(), work()
        return result, time.perf_counter() - start


def main(
    first: Annotated[int, typer.Option(min=1, help="The first game to measure.")] = 1,
    last: Annotated[int, typer.Option(min=1, help="The last one.")] = len(LADDER),
    timed: Annotated[bool, typer.Option("--times", help="In place of the answers.")] = False,
) -> None:
    head, measure = (_TIMES, times) if timed else (_ANSWERS, answers)
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:  # for a peak of its own
        print(table(("game", *head), pool.map(measure, list(LADDER)[first - 1 : last])))


if __name__ == "__main__":
    typer.run(main)

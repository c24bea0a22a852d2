"""How long a new process takes to its first result, with an empty cache and with a full one.

python -m benchmarks.startup [GAME ...]
"""

import os
import subprocess
import sys
import time
from statistics import median
from tempfile import TemporaryDirectory

import typer

from benchmarks.report import by_game
from benchmarks.timing import Games, Repeats, chosen

_JOBS = {
    "first step": "import cardenvs; b = cardenvs.load({!r}).batch(64); b.step(b.random_actions())",
    "first arena": (
        "import cardagents, cardenvs; "
        "cardagents.arena(cardenvs.load({!r}), 'heuristic', 'random', deals=10)"
    ),
}


def startup_times(name: str, repeats: int) -> dict[str, float]:
    """In seconds, Python's own start and all imports included."""
    times: dict[str, float] = {}
    for job, code in _JOBS.items():
        with TemporaryDirectory() as cache:
            cold, *warm = (_run(code.format(name), cache) for _ in range(1 + repeats))
        times |= {f"{job}, cold": round(cold, 1), f"{job}, warm": round(median(warm), 1)}
    return times


def _run(code: str, cache: str) -> float:
    start = time.perf_counter()
    subprocess.run(
        [sys.executable, "-c", code], env=os.environ | {"NUMBA_CACHE_DIR": cache}, check=True
    )
    return time.perf_counter() - start


def main(games: Games = None, repeats: Repeats = 3) -> None:
    print(by_game("seconds", {name: startup_times(name, repeats) for name in chosen(games)}))


if __name__ == "__main__":
    typer.run(main)

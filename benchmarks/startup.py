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
_READMES = "arena durak expert heuristic --deals 50"


def startup_times(name: str, repeats: int) -> dict[str, float]:
    """In seconds, Python's own start and all imports included."""
    times: dict[str, float] = {}
    for job, code in _JOBS.items():
        with TemporaryDirectory() as cache:
            cold, *warm = (_run(cache, "-c", code.format(name)) for _ in range(1 + repeats))
        times |= {f"{job}, cold": round(cold, 1), f"{job}, warm": round(median(warm), 1)}
    return times


def _run(cache: str, *arguments: str) -> float:
    start = time.perf_counter()
    # With bytecode, as an installed package has it.
    environment = os.environ | {"NUMBA_CACHE_DIR": cache, "PYTHONDONTWRITEBYTECODE": ""}
    subprocess.run([sys.executable, *arguments], env=environment, check=True, capture_output=True)
    return time.perf_counter() - start


def main(games: Games = None, repeats: Repeats = 3) -> None:
    _run("", "-c", "import cardagents.cli")  # writes any bytecode that is missing
    print(by_game("seconds", {name: startup_times(name, repeats) for name in chosen(games)}))
    if "durak" in chosen(games):
        with TemporaryDirectory() as cache:
            cold, warm = (_run(cache, "-m", "cardagents", *_READMES.split()) for _ in range(2))
        print(f"\n`cardenvs {_READMES}` takes {cold:.0f} s cold, and {warm:.0f} s warm.")


if __name__ == "__main__":
    typer.run(main)

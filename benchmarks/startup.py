"""How long a new process takes to its first result, with an empty cache and with a full one."""

import os
import subprocess
import sys
import time
from statistics import median
from tempfile import TemporaryDirectory

_JOBS = {
    "first step": "import cardenvs; b = cardenvs.load({!r}).batch(64); b.step(b.random_actions())",
    "first arena": (
        "import cardagents, cardenvs; "
        "cardagents.arena(cardenvs.load({!r}), 'heuristic', 'random', deals=10)"
    ),
}


def startup_times(name: str) -> dict[str, dict[str, float]]:
    """In seconds, Python's own start and all imports included."""
    times = {}
    for job, code in _JOBS.items():
        with TemporaryDirectory() as cache:
            cold, *warm = (_run(code.format(name), cache) for _ in range(6))
        times[job] = {"cold": cold, "warm": median(warm)}
    return times


def _run(code: str, cache: str) -> float:
    start = time.perf_counter()
    subprocess.run(
        [sys.executable, "-c", code], env=os.environ | {"NUMBA_CACHE_DIR": cache}, check=True
    )
    return time.perf_counter() - start

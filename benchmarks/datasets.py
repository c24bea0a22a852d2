"""How large a dataset is, and how fast it is written and read.

python -m benchmarks.datasets
"""

import tempfile
import time
from pathlib import Path
from statistics import median
from typing import Annotated

import typer

import cardagents
import cardenvs
from benchmarks.report import table
from benchmarks.timing import OPTIONS, rounded, title

_HEAD = (
    "game",
    "decisions a round",
    "bytes a round",
    "recording, games a second",
    "batches of 4,096, decisions a second",
    "batches of 256",
)


def measure(name: str, games: int, repeats: int, path: Path) -> list[str]:
    game, writing = cardenvs.load(name), []
    next(cardagents.record(game, "heuristic", 1, path).batches(1))  # compiles
    for _ in range(repeats):
        start = time.perf_counter()
        dataset = cardagents.record(game, "heuristic", games, path)
        writing.append(games / (time.perf_counter() - start))
    rates = []
    for size in (4096, 256):
        reading = []
        for seed in range(repeats):
            start = time.perf_counter()
            decisions = sum(map(len, dataset.batches(size, seed)))
            reading.append(decisions / (time.perf_counter() - start))
        rates.append(median(reading))
    rounds = games * game.num_rounds
    figures = decisions / rounds, path.stat().st_size / rounds, median(writing), *rates
    return [title(name), *map(rounded, figures)]


def main(
    games: Annotated[int, typer.Option(min=1, help="In each file.")] = 50_000,
    repeats: Annotated[int, typer.Option(min=1, help="Runs to take the median of.")] = 3,
) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "games.parquet")
        print(table(_HEAD, (measure(name, games, repeats, path) for name in OPTIONS)))


if __name__ == "__main__":
    typer.run(main)

"""How large a dataset is, and how fast it is written and read.

python -m benchmarks.datasets [GAME ...]
"""

import tempfile
import time
from pathlib import Path
from statistics import median
from typing import Annotated

import typer

import cardagents
import cardenvs
from benchmarks.report import by_game
from benchmarks.timing import Games, Repeats, chosen


def measure(name: str, games: int, repeats: int, path: Path) -> dict[str, float]:
    game, writing, reading = cardenvs.load(name), [], []
    next(cardagents.record(game, "heuristic", 1, path).batches(1))  # compiles
    for seed in range(repeats):
        start = time.perf_counter()
        dataset = cardagents.record(game, "heuristic", games, path)
        written = time.perf_counter()
        decisions = sum(map(len, dataset.batches(4096, seed)))
        reading.append(time.perf_counter() - written)
        writing.append(written - start)
    rounds = games * game.num_rounds
    return {
        "decisions a round": decisions / rounds,
        "bytes a round": path.stat().st_size / rounds,
        "games recorded a second": games / median(writing),
        "decisions read a second": decisions / median(reading),
    }


def main(
    names: Games = None,
    games: Annotated[int, typer.Option(min=1, help="In each file.")] = 10_000,
    repeats: Repeats = 3,
) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "games.parquet")
        figures = {name: measure(name, games, repeats, path) for name in chosen(names)}
    print(by_game("dataset", figures))


if __name__ == "__main__":
    typer.run(main)

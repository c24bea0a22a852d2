"""How long `open_values` takes at the first card of recorded Schafkopf games.

python -m benchmarks.open_cards FILE
"""

import random
import time
from collections import defaultdict
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer

import cardagents
import cardenvs
from benchmarks import recorded_games
from benchmarks.report import table
from benchmarks.timing import rounded


def at_the_first_card(record: dict[str, Any]) -> cardenvs.Table:
    position = cardenvs.load("schafkopf", **record["rules"]).table(0, deals=[record["deal"]])
    for action in recorded_games.actions(record, position):
        if action in record["deal"]:
            break
        position.play(action)
    return position


def main(
    file: Annotated[
        Path,
        typer.Argument(
            envvar="CARDENVS_SCHAFKOPF_GAMES", help="As benchmarks/recorded_games.py describes it."
        ),
    ],
    games: Annotated[int, typer.Option(min=1, help="How many to draw from the file.")] = 500,
) -> None:
    records = [record for record in recorded_games.read(file) if record["bid"]]
    records = random.Random(0).sample(records, min(games, len(records)))
    cardagents.open_values(at_the_first_card(records[0]))  # compiles
    times = defaultdict(list)
    for record in records:
        position, start = at_the_first_card(record), time.perf_counter()
        cardagents.open_values(position)
        contract = "Sauspiel" if record["bid"] == "sauspiel" else "lone games"
        times[contract].append(1000 * (time.perf_counter() - start))
    rows = (
        [name, f"{len(each):,}", *map(rounded, np.quantile(each, [0.5, 0.99, 1]))]
        for name, each in sorted(times.items())
    )
    print(table(("contract", "games", "median, ms", "99th percentile", "worst"), rows))


if __name__ == "__main__":
    typer.run(main)

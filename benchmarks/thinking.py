"""How long `search` and `expert` think about a decision that has more than one legal action.

python -m benchmarks.thinking [GAME ...]
"""

import time
from collections.abc import Iterator
from itertools import count, islice
from typing import Annotated

import numpy as np
import typer

import cardagents
import cardenvs
from benchmarks.report import by_game
from benchmarks.timing import Games, chosen
from cardagents.searching.expert import strongest


def milliseconds(game: cardenvs.Game, name: str) -> Iterator[float]:
    """For each choice in games that the agent plays against itself."""
    agent = cardagents.make(name, game, seed=0)
    for table in map(game.table, count()):
        while not table.done:
            start, action = time.perf_counter(), agent.act(table)
            if len(table.legal_actions()) > 1:
                yield 1000 * (time.perf_counter() - start)
            table.play(action)


def measure(game: cardenvs.Game, decisions: int) -> dict[str, float]:
    figures = {}
    for name in dict.fromkeys(("search", strongest(game))):
        times = list(islice(milliseconds(game, name), 1, decisions + 1))  # the first compiles
        figures[f"`{name}`, mean"] = float(np.mean(times))
        figures[f"`{name}`, 99th percentile"] = float(np.percentile(times, 99))
    return figures


def main(
    games: Games = None,
    decisions: Annotated[int, typer.Option(min=1, help="For each agent and game.")] = 400,
) -> None:
    figures = {name: measure(cardenvs.load(name), decisions) for name in chosen(games)}
    print(by_game("milliseconds", figures))


if __name__ == "__main__":
    typer.run(main)

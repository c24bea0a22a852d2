"""The time that the replay page of 5,000 moves takes to write, and its size.

python -m benchmarks.replay_page
"""

import time
from typing import Any

import typer

import cardagents
import cardenvs
from cardenvs.render.page import MAX_MOVES, replay_page

# The usual table, and the largest.
_GAMES: list[tuple[str, dict[str, Any]]] = [
    ("schafkopf", {}),
    ("schafkopf", {"players": 5}),
    ("president", {}),
    ("president", {"players": 8, "deck": "poker", "decks": 2}),
    ("shithead", {}),
    ("shithead", {"players": 8, "decks": 2}),
]


def main(moves: int = MAX_MOVES, agent: str = "random") -> None:
    for name, options in _GAMES:
        game = cardenvs.load(name, rounds=1000, **options)
        table, player = game.table(0), cardagents.make(agent, game, 0)
        for _ in range(moves):
            table.play(player.act(table))
        start, page = time.perf_counter(), replay_page(table, None)
        seconds, size = time.perf_counter() - start, len(page.encode()) / 1e6
        print(f"| {name} | {game.num_players} | {seconds:.1f} s | {size:.2f} MB |")


if __name__ == "__main__":
    typer.run(main)

"""The time that the replay page of 5,000 moves takes to write, its size, and an analysis's time.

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
    ("durak", {}),
    ("dalmuti", {"players": 8}),
    ("maumau", {}),
]
_WITH_AN_EXPERT = "schafkopf", "president", "shithead", "durak"


def seconds_to_analyse(name: str, agent: str, games: int) -> float:
    """For each move, of some games between heuristics."""
    game, seconds, moves = cardenvs.load(name), 0.0, 0
    player = cardagents.make("heuristic", game)
    for table in map(game.table, range(games)):
        while not table.done:
            table.play(player.act(table))
        cardagents.analyse(table, agent, round=1, worlds=2)  # which compiles
        start = time.perf_counter()
        moves += len(cardagents.analyse(table, agent).decisions)
        seconds += time.perf_counter() - start
    return seconds / moves


def main(moves: int = MAX_MOVES, games: int = 2) -> None:
    for name, options in _GAMES:
        game = cardenvs.load(name, rounds=1000, **options)
        table, player = game.table(0), cardagents.make("random", game, 0)
        for _ in range(moves):
            table.play(player.act(table))
        start, page = time.perf_counter(), replay_page(table, None)
        seconds, size = time.perf_counter() - start, len(page.encode()) / 1e6
        print(f"| {name} | {game.num_players} | {seconds:.1f} s | {size:.2f} MB |")
    for agent in ("heuristic", "pretrained-v1", "expert") if games else ():
        times = (seconds_to_analyse(name, agent, games) for name in _WITH_AN_EXPERT)
        print(f"| {agent} | {' | '.join(f'{each:.2f} s' for each in times)} |")


if __name__ == "__main__":
    typer.run(main)

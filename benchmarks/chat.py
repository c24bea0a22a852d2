"""The library's share of an arena's time with `chat`, against a server that only waits.

python -m benchmarks.chat [GAME ...]
"""

import math
import multiprocessing
import time
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.connection import Connection
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import typer

import cardagents
import cardenvs
from benchmarks.report import by_game
from benchmarks.timing import Games, chosen
from tools.stand_in_server import serving

IN_FLIGHT = 32


class Counting:
    """It notes how often each turn fills the requests in flight, which nobody can beat."""

    def __init__(self, agent: cardagents.Agent) -> None:
        self.agent, self.needs, self.waves = agent, agent.needs, 0

    def act_batch(self, turn: cardenvs.Turn) -> Any:
        self.waves += math.ceil(len(turn) / IN_FLIGHT)
        return self.agent.act_batch(turn)


def _serve(pipe: Connection, seconds: float) -> None:
    with serving(seconds=seconds) as server:
        pipe.send(server.url)
        pipe.recv()


@contextmanager
def _server(seconds: float) -> Iterator[str]:
    """In a process of its own, as a real one is."""
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.Process(target=_serve, args=[theirs, seconds], daemon=True)
    process.start()
    yield ours.recv()
    ours.send("stop")
    process.join()


def shares(name: str, fast: str, slow: str, seconds: float, moves: int) -> dict[str, float]:
    game = cardenvs.load(name, rounds=1)
    deals = math.ceil(IN_FLIGHT / (len(game.teams) if game.teams else game.num_players))
    # So many of the last moves of heuristics' games, where the prompts are longest.
    starts = [_near_the_end(game.table(seed), moves) for seed in range(deals)]
    found = {}
    with TemporaryDirectory() as folder:
        for label, url, cache in ("", fast, None), ("without", slow, None), ("with", slow, folder):
            agent = Counting(cardagents.make("chat", game, model="none", url=url, cache=cache))
            start, cpu = time.perf_counter(), time.process_time()
            result = cardagents.arena(game, agent, "heuristic", starts=starts)
            elapsed, cpu = time.perf_counter() - start, time.process_time() - cpu
            if label:
                share = 1 - agent.waves * seconds / elapsed
                found[f"percent of the time that is not the server's, {label} a cache"] = (
                    100 * share
                )
                found[f"milliseconds of CPU a request, {label} a cache"] = (
                    1000 * cpu / result.usage.requests
                )
    return found


def _near_the_end(table: cardenvs.Table, moves: int) -> cardenvs.Table:
    agent, positions = cardagents.make("heuristic", table.game), []
    while not table.done:
        positions.append(table.copy())
        table.play(agent.act(table))
    return positions[-moves:][0]


def main(
    games: Games = None,
    seconds: Annotated[float, typer.Option(min=0.001, help="For each answer.")] = 1,
    moves: Annotated[int, typer.Option(min=1, help="From the end, where the games begin.")] = 16,
) -> None:
    with _server(0) as fast, _server(seconds) as slow:
        found = {name: shares(name, fast, slow, seconds, moves) for name in chosen(games)}
    print(by_game(f"{IN_FLIGHT} requests in flight", found))


if __name__ == "__main__":
    typer.run(main)

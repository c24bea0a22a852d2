"""The other ways to play, ask and load, each as a multiple of the time that it is held to.

python -m benchmarks.doors [GAME ...]
"""

import random
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count, cycle
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any, cast

import gymnasium
import numpy as np
import typer

import cardagents
import cardenvs
from benchmarks import workloads
from benchmarks.report import by_game
from benchmarks.timing import OPTIONS, Games, Repeats, Seconds, Timer, chosen, under_other_rules
from benchmarks.workloads import Lap
from cardenvs import Game, Table, Turn

_DEALS, _MOST_MOVES = 16, 100
_SMALL_FILE, _LARGE_FILE = 10_000, 100_000  # rounds
_READINGS: dict[str, Callable[[Turn], object]] = {
    "`turn.text`": lambda turn: turn.text(0),
    "`turn.table`": lambda turn: turn.table(0, 0),
}


def asking(game: Game, reading: Callable[[Table], object]) -> Lap:
    """An agent with `act(table)` in an arena, against heuristics."""

    class Asked:
        decisions = 0

        def act(self, table: Table) -> int:
            self.decisions += 1
            reading(table)
            return random.choice(table.legal_actions())

    def lap() -> int:
        cardagents.arena(
            game, agent := Asked(), "heuristic", deals=max(_DEALS // game.num_rounds, 2)
        )
        return agent.decisions

    return lap


def playing(game: Game, reading: Callable[[Table], object] = id) -> Lap:
    """One table, which is read before each move."""
    seeds = count()

    def lap() -> int:
        table, moves = game.table(next(seeds)), 0
        while not table.done and moves < _MOST_MOVES:
            reading(table)
            table.play(random.choice(table.legal_actions()))
            moves += 1
        return moves

    return lap


def one_seat(game: Game) -> Lap:
    """Gymnasium's single environment, against heuristics. Only the learner's steps count."""
    env = gymnasium.make(f"cardenvs/{game.id.capitalize()}", opponents="heuristic", **game.rules)

    def lap() -> int:
        (_, info), steps, is_over = env.reset(), 0, False
        while not is_over:
            *_, is_over, _, info = env.step(random.choice(np.flatnonzero(info["action_mask"])))
            steps += 1
        return steps

    return lap


def late_to_early(game: Game, reading: Callable[[Turn], object], episodes: int) -> float:
    """An agent reads each of its turns. This is its median time in round 50, over that in 5."""
    seconds = defaultdict[int, list[float]](list)
    game = cardenvs.load(game.id, **{**game.rules, "rounds": 50})
    batch, heuristic = game.batch(episodes, 0, events=1), cardagents.make("heuristic", game)
    while True:
        turn = batch.turn()
        for index, number in enumerate(batch.records["round"].tolist()):
            if number + 1 in (5, 50):
                part, start = turn.part(index, index + 1), perf_counter()
                reading(part)
                seconds[number + 1].append(perf_counter() - start)
        if (ended := batch.step(heuristic.act_batch(turn)).terminated).all():
            return median(seconds[50]) / median(seconds[5])
        if ended.any():
            batch = batch.take(~ended)


def recalling(spiel: Any) -> Lap:
    """OpenSpiel's information state tensor in mid-game. It counts the entries."""
    state, decisions = spiel.new_initial_state(), 0
    while state.is_chance_node() or decisions < 1:
        decisions += not state.is_chance_node()
        state.apply_action(state.legal_actions()[-1])
    return lambda: len(state.information_state_tensor())


def writing(game: Game) -> Lap:
    """Stepping, which counts the bytes that it writes."""
    step = workloads.stepping(game)
    size = sum(array.nbytes for array in vars(game.batch(1).reset()).values())
    return lambda: size * cast(int, step())


def seeking(game: Game, rounds: int, folder: Path) -> Lap:
    """Random rows of a dataset that pandas has saved."""
    import pandas

    cardagents.record(game, "heuristic", 1000 // game.num_rounds, path := folder / "games.parquet")
    games = pandas.read_parquet(path)
    games.sample(rounds // game.num_rounds, replace=True).to_parquet(copy := folder / f"{rounds}")
    dataset = cardagents.Dataset(copy)
    rows = cycle([-1, *random.sample(range(len(dataset)), 100)])
    return lambda: bool(dataset.table(next(rows)))


@contextmanager
def one_core_taken() -> Iterator[None]:
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as other:
        try:
            yield
        finally:
            other.kill()


def in_plain_steps(game: Game) -> dict[str, Lap]:
    def information_state(table: Table) -> str:
        return table.information_state(table.player)

    return {
        "PettingZoo with `events=64`": workloads.agent_iter(
            cardenvs.env(game.id, events=64, **game.rules)
        ),
        "Gymnasium's single environment": one_seat(game),
        "`table.play`": playing(game),
        "`table.resample`": playing(game, lambda table: table.resample(0, 0)),
        "the same, and the world's `history`": playing(game, lambda it: it.resample(0, 0).history),
        "`table.information_state`": playing(game, information_state),
        "`table.render`": playing(game, lambda table: table.render(0)),
        "`act(table)` in the arena": asking(game, id),
        "the same, reading its information state": asking(game, information_state),
    }


def against_floors(game: Game, folder: Path) -> dict[str, tuple[Lap, Lap]]:
    import pyspiel

    from cardenvs.interfaces.openspiel import in_openspiel

    return {
        "a byte stepped under other rules, to one under the defaults": (
            writing(under_other_rules(game.spec.name)),
            writing(game),
        ),
        "an entry of OpenSpiel's information state tensor, to Hearts'": (
            recalling(in_openspiel(game)),
            recalling(pyspiel.load_game("hearts")),
        ),
        "`dataset.table` in a file of pandas', to one a tenth as long": (
            seeking(game, _LARGE_FILE, folder),
            seeking(game, _SMALL_FILE, folder),
        ),
    }


def main(games: Games = None, repeats: Repeats = 5, seconds: Seconds = 0.05) -> None:
    timer, steps, floors = Timer(repeats, seconds), {}, {}
    for name in chosen(games):
        game = cardenvs.load(name, **OPTIONS[name])
        plain = workloads.agent_iter(cardenvs.env(name, **OPTIONS[name]))
        runs = timer.runs({"": plain} | in_plain_steps(game))
        steps[name] = {"a plain step, in microseconds": 1e6 / float(np.median(runs[""]))}
        steps[name] |= {door: float(np.median(runs[""] / runs[door])) for door in runs if door}
        with TemporaryDirectory() as folder:
            pairs = against_floors(game, Path(folder)).items()
            floors[name] = {door: 1 / timer.ratio(*laps)["ratio"] for door, laps in pairs}
        for door, reading in _READINGS.items():
            floors[name][f"{door} in round 50, to round 5"] = late_to_early(game, reading, repeats)
        two, one = (workloads.stepping(game, threads=threads) for threads in (2, 1))
        with one_core_taken():
            ratio = Timer(repeats, 4 * seconds).ratio(one, two)["ratio"]
        floors[name]["stepping on 2 threads while a core is taken, to 1 thread"] = ratio
    print(by_game("plain steps a decision", steps), by_game("times as long", floors), sep="\n\n")


if __name__ == "__main__":
    typer.run(main)

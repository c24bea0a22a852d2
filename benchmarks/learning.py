"""The seconds of training until a network earns so much against the heuristic, beside two PPOs.

python -m benchmarks.learning [GAME ...]
"""

import tempfile
import time
from collections.abc import Iterator
from statistics import median
from typing import Annotated

import torch
import typer

import cardagents
import cardenvs
from benchmarks.peer_trainers import Knobs, Policy, maskable_ppo, plain_ppo
from benchmarks.report import table
from benchmarks.timing import rounded, title
from cardagents.agent.protocols import AgentLike
from cardagents.training import Recipe, train
from cardenvs.support.threads import usable_cores

TARGETS = {"durak": 0.35, "president": 0.05}
PEERS = {"MaskablePPO": maskable_ppo, "plain PPO": plain_ppo}
KNOBS = {"durak": Knobs(), "president": Knobs()}
_GROWTH = 1.25  # from one length of time that is tried to the next
_FIRST_SECONDS = 2.0


def earns(game: cardenvs.Game, agent: AgentLike, deals: int) -> float:
    return cardagents.arena(game, agent, "heuristic", deals, outcomes=False).mean


def ours(game: cardenvs.Game, target: float, limit: float, deals: int, seed: int) -> float:
    """The shortest whole run that gets there, with its reports. It plays only itself."""
    seconds = _FIRST_SECONDS
    while seconds < limit:
        with tempfile.TemporaryDirectory() as folder:
            reports: list[dict[str, float]] = []
            recipe = Recipe.for_game(game, seed=seed)
            train(game, folder, recipe, minutes=seconds / 60, callback=reports.append)
            if earns(game, folder, deals) >= target:
                return reports[-1]["seconds"]
        seconds *= _GROWTH
    return float("inf")


def theirs(
    game: cardenvs.Game, updates: Iterator[Policy], target: float, limit: float, deals: int
) -> float:
    """Until it first gets there. Neither its first update nor the arenas count."""
    next(updates)
    seconds, due = 0.0, _FIRST_SECONDS
    while seconds < limit:
        began, policy = time.perf_counter(), next(updates)
        seconds += time.perf_counter() - began
        if seconds >= min(due, limit):
            due = seconds * _GROWTH
            if earns(game, policy, deals) >= target:
                return seconds
    return float("inf")


def measure(name: str, limit: float, deals: int, seeds: int) -> list[str]:
    game, target = cardenvs.load(name), TARGETS[name]
    own = median(ours(game, target, limit, deals, seed) for seed in range(seeds))
    torch.set_num_threads(usable_cores())
    others = [
        median(theirs(game, peer(game, KNOBS[name], n), target, limit, deals) for n in range(seeds))
        for peer in PEERS.values()
    ]
    shown = [rounded(each) if each < float("inf") else f"over {limit:g}" for each in (own, *others)]
    best = min(others)
    ratio = rounded(best / own) if best < float("inf") else f"over {rounded(limit / own)}"
    return [title(name), f"{target:+.2f}", *shown, ratio if own < float("inf") else ""]


def main(
    games: Annotated[list[str] | None, typer.Argument(help="All of them by default.")] = None,
    limit: Annotated[float, typer.Option(min=0, help="The most seconds for a run.")] = 200,
    deals: Annotated[int, typer.Option(min=2, help="Deals in each arena.")] = 3000,
    seeds: Annotated[int, typer.Option(min=1, help="Runs to take the median of.")] = 1,
) -> None:
    if unknown := set(games or []) - set(TARGETS):
        raise typer.BadParameter(f"unknown {', '.join(unknown)}; choose from {', '.join(TARGETS)}")
    head = "game", "target", "`cardenvs train`", *PEERS, "ratio to the better"
    print(table(head, (measure(name, limit, deals, seeds) for name in games or TARGETS)))


if __name__ == "__main__":
    typer.run(main)

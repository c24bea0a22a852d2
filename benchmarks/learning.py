"""The seconds of training until a network earns so much against the heuristic, beside two PPOs.

python -m benchmarks.learning [GAME ...]
"""

import math
import tempfile
import time
from collections.abc import Callable, Iterator
from statistics import median
from typing import Annotated, Any

import torch
import typer

import cardagents
import cardenvs
from benchmarks.peer_trainers import Knobs, Policy, maskable_ppo, plain_ppo
from benchmarks.report import table
from benchmarks.timing import rounded, title
from cardagents.agent.protocols import AgentLike
from cardagents.training import train
from cardagents.training.log import Row
from cardenvs.support.threads import usable_cores

TARGETS = {"durak": 0.35, "president": 0.05}
PEERS = {"MaskablePPO": maskable_ppo, "plain PPO": plain_ppo}
KNOBS = {"durak": Knobs(rate=1e-3, epochs=2, batch=512), "president": Knobs(rate=3e-3, epochs=1)}
_GROWTH = 1.25  # from one length of time that is tried to the next
_FIRST_SECONDS = 2.0


def earns(game: cardenvs.Game, agent: AgentLike, deals: int) -> float:
    return cardagents.arena(game, agent, "heuristic", deals, outcomes=False).mean


def shortest_run(
    game: cardenvs.Game,
    method: str,
    seed: int,
    limit: float,
    is_enough: Callable[[str, Row], bool],
) -> float | None:
    """The seconds of the shortest whole run, with its reports, whose folder and last report do."""
    seconds = _FIRST_SECONDS
    while seconds < limit:
        with tempfile.TemporaryDirectory() as folder:
            reports = list[Row]()
            how: dict[str, Any] = {"minutes": seconds / 60, "callback": reports.append}
            train(game, folder, {"seed": seed}, method=method, **how)
            if is_enough(folder, reports[-1]):
                return float(reports[-1]["seconds"])
        seconds *= _GROWTH
    return None


def theirs(
    game: cardenvs.Game, updates: Iterator[Policy], target: float, limit: float, deals: int
) -> tuple[float, float]:
    """Until it first gets there, and the most that it earned. Its first update is not timed."""
    next(updates)
    seconds, due, most = 0.0, _FIRST_SECONDS, -math.inf
    while seconds < limit:
        began, policy = time.perf_counter(), next(updates)
        seconds += time.perf_counter() - began
        if seconds >= min(due, limit):
            due, most = seconds * _GROWTH, max(most, earns(game, policy, deals))
            if most >= target:
                return seconds, most
    return math.inf, most


def measure(name: str, limit: float, deals: int, seeds: int) -> list[str]:
    game, target = cardenvs.load(name), TARGETS[name]

    def is_enough(folder: str, last: Row) -> bool:
        return earns(game, folder, deals) >= target

    own = median(
        shortest_run(game, "phased", n, limit, is_enough) or math.inf for n in range(seeds)
    )
    torch.set_num_threads(usable_cores())
    cells, best = [rounded(own) if own < math.inf else f"over {limit:g}"], math.inf
    for peer in PEERS.values():
        runs = [
            theirs(game, peer(game, KNOBS[name], n), target, limit, deals) for n in range(seeds)
        ]
        seconds, most = map(median, zip(*runs, strict=True))
        cells.append(rounded(seconds) if seconds < math.inf else f"over {limit:g}, at {most:+.2f}")
        best = min(best, seconds)
    ratio = rounded(best / own) if best < math.inf else f"over {rounded(limit / own)}"
    return [title(name), f"{target:+.2f}", *cells, ratio if own < math.inf else ""]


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

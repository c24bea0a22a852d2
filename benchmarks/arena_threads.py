"""How much faster the arena is with several threads than with one.

python -m benchmarks.arena_threads
"""

from typing import Annotated

import typer

import cardagents
import cardenvs
from benchmarks import report
from benchmarks.timing import OPTIONS, Timer, rounded, title
from benchmarks.workloads import Lap
from cardagents.networks.weights import has_pretrained

# The arena's default, but for the search, which needs far longer.
DEALS = {"heuristic": 10_000, "pretrained": 10_000, "search": 50}


def arena(name: str, agent: str, deals: int, threads: int) -> Lap:
    game = cardenvs.load(name)
    return lambda: cardagents.arena(game, agent, "heuristic", deals, threads=threads).deals


def main(
    threads: Annotated[int, typer.Option(min=2, help="To compare with one.")] = 2,
    repeats: Annotated[int, typer.Option(min=1, help="Runs to take the median of.")] = 5,
    most_deals: Annotated[int, typer.Option(min=1, help="For a shorter run.")] = 10_000,
) -> None:
    timer, rows = Timer(repeats, seconds=0.1), []
    for name in OPTIONS:
        for agent, wanted in DEALS.items():
            if agent == "pretrained" and not has_pretrained(cardenvs.load(name)):
                continue
            deals = min(wanted, most_deals)
            row = timer.ratio(*(arena(name, agent, deals, count) for count in (threads, 1)))
            seconds = rounded(deals / row["other"])
            rows.append((title(name), agent, f"{deals:,}", seconds, report.ratio(row)))
    head = "game", "against heuristics", "deals", "seconds, one thread", f"gain with {threads}"
    print(report.table(head, rows))


if __name__ == "__main__":
    typer.run(main)

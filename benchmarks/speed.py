"""Decisions per second, ours and the peers', measured in turns in one process.

python -m benchmarks.speed [GAME ...]
"""

import platform
import time
from dataclasses import dataclass, field
from functools import partial
from importlib.metadata import version
from os import cpu_count
from statistics import median
from typing import Annotated, Any

import cpuinfo
import typer
from rich import box
from rich.console import Console
from rich.table import Table

import cardenvs
from benchmarks import workloads
from benchmarks.workloads import Lap


@dataclass(frozen=True)
class Matchup:
    openspiel: str
    rlcard: str
    options: dict[str, Any] = field(default_factory=dict)


MATCHUPS = {
    # Random bidders otherwise end most games after one trick, with a lost Tout.
    "schafkopf": Matchup("skat", "bridge", {"tout": False}),
    "president": Matchup("dou_dizhu", "doudizhu"),
    "shithead": Matchup("crazy_eights", "uno"),
}
PACKAGES = ("cardenvs", "numba", "numpy", "open-spiel", "pettingzoo", "pgx", "jax", "rlcard")


def rate(lap: Lap, seconds: float) -> float:
    counts = []
    start = time.perf_counter()
    while (elapsed := time.perf_counter() - start) < seconds:
        counts.append(lap())
    return sum(count() if callable(count) else count for count in counts) / elapsed


def compare(name: str, repeats: int, seconds: float) -> Table:
    matchup = MATCHUPS[name]
    game = cardenvs.load(name, **matchup.options)
    ours = {
        "stepping": workloads.stepping(game),
        "playouts": workloads.playouts(game),
        "playouts, 2 threads": workloads.playouts(game, threads=2),
        "agent_iter": workloads.agent_iter(cardenvs.env(name, **matchup.options)),
    }
    spiel = matchup.openspiel
    pairs = [
        ("stepping", f"OpenSpiel {spiel}, Python", workloads.openspiel_from_python(spiel)),
        ("stepping", f"RLCard {matchup.rlcard}", workloads.rlcard_from_python(matchup.rlcard)),
        ("stepping", "Pgx leduc_holdem", workloads.pgx_stepping("leduc_holdem")),
        ("playouts", f"OpenSpiel {spiel}, C++", workloads.openspiel_in_cpp(spiel)),
        ("playouts, 2 threads", "playouts", ours["playouts"]),
        ("agent_iter", "PettingZoo leduc_holdem", workloads.pettingzoo_leduc()),
    ]
    laps = ours | {peer: lap for _, peer, lap in pairs}
    for lap in laps.values():
        lap()  # compiles
    measure = partial(rate, seconds=seconds)
    runs = [{label: measure(lap) for label, lap in laps.items()} for _ in range(repeats)]
    medians = {label: median(run[label] for run in runs) for label in laps}

    table = Table("work", title=repr(game), box=box.MARKDOWN)
    table.add_column("decisions/s", justify="right")
    table.add_column("against")
    table.add_column("decisions/s", justify="right")
    table.add_column("ratio", justify="right")
    for work, peer, _ in pairs:
        own, other = medians[work], medians[peer]
        table.add_row(work, _rounded(own), peer, _rounded(other), f"{own / other:,.1f}")
    return table


def _rounded(number: float) -> str:
    return f"{float(f'{number:.3g}'):,.0f}"


def main(
    games: Annotated[list[str] | None, typer.Argument(help="All of them by default.")] = None,
    repeats: Annotated[int, typer.Option(min=1, help="Runs to take the median of.")] = 7,
    seconds: Annotated[float, typer.Option(min=0.01, help="The length of a run.")] = 0.5,
) -> None:
    if unknown := set(games or []) - set(MATCHUPS):
        raise typer.BadParameter(f"unknown {', '.join(unknown)}; choose from {', '.join(MATCHUPS)}")
    console = Console(markup=False, highlight=False, width=100)
    console.print(
        f"{cpuinfo.get_cpu_info()['brand_raw']}, {cpu_count()} cores, {platform.system()}"
    )
    versions = ", ".join(f"{package} {version(package)}" for package in PACKAGES)
    console.print(f"Python {platform.python_version()}, {versions}")
    console.print(f"Medians of {repeats} runs of {seconds} s; batches of {workloads.TABLES:,}\n")
    for name in games or MATCHUPS:
        console.print(compare(name, repeats, seconds))


if __name__ == "__main__":
    typer.run(main)

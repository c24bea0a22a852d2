"""Decisions per second, ours and the peers', measured in turns in one process.

python -m benchmarks.speed [GAME ...]
"""

import platform
from importlib.metadata import version
from os import cpu_count

import cpuinfo
import numpy as np
import typer

import cardenvs
from benchmarks import peers, workloads
from benchmarks.report import by_game
from benchmarks.timing import (
    OPTIONS,
    Games,
    Repeats,
    Seconds,
    Timer,
    chosen,
    rounded,
    title,
    under_other_rules,
)
from benchmarks.workloads import TABLES, Lap

_PEERS = "open-spiel", "pgx", "jax", "envpool", "rlcard", "pettingzoo"
PACKAGES = "cardenvs", "numba", "numpy", *_PEERS


def ours(name: str) -> dict[str, Lap]:
    options = OPTIONS[name]
    game = cardenvs.load(name, **options)
    return {
        "stepping": workloads.stepping(game),
        "stepping, 2 threads": workloads.stepping(game, threads=2),
        "stepping, 64 events": workloads.stepping_with_events(game),
        "stepping, other rules": workloads.stepping(under_other_rules(name)),
        "filling arrays": workloads.filling(game),
        "choosing actions": workloads.choosing(game),
        "playouts": workloads.playouts(game),
        "playouts, 2 threads": workloads.playouts(game, threads=2),
        "arena": workloads.self_play(game),
        "arena, 2 threads": workloads.self_play(game, threads=2),
        "`make_vec`": workloads.vector_env(game, "vector_entry_point"),
        "`agent_iter`": workloads.agent_iter(cardenvs.env(name, **options)),
        "`agent_iter`, idle": workloads.agent_iter(workloads.IdleEnv(cardenvs.env(name))),
    }


def shares_of_the_limit(rates: dict[str, float]) -> dict[str, float]:
    """A limit is the speed of the work that cannot be left out."""
    moving_and_filling = 1 / (1 / rates["playouts"] + 1 / rates["filling arrays"])
    return {
        "stepping, of playouts plus filling arrays": 100 * rates["stepping"] / moving_and_filling,
        "playouts, of choosing actions": 100 * rates["playouts"] / rates["choosing actions"],
        "`agent_iter`, of the idle loop": 100 * rates["`agent_iter`"] / rates["`agent_iter`, idle"],
    }


def theirs(name: str) -> dict[tuple[str, str], Lap]:
    """By the work of ours that each is compared with, and the peer."""
    game, (spiel, rlcard) = cardenvs.load(name, **OPTIONS[name]), peers.RELATED[name]
    return {
        ("stepping", "OpenSpiel from Python"): peers.openspiel_from_python(spiel),
        ("stepping", "Pgx's Leduc"): peers.pgx_stepping(peers.PGX_GAME, TABLES),
        ("stepping", "EnvPool's Leduc"): peers.envpool_leduc(TABLES),
        ("stepping", "RLCard"): peers.rlcard_from_python(rlcard),
        ("playouts", "OpenSpiel in C++"): peers.openspiel_in_cpp(spiel),
        ("`make_vec`", "`SyncVectorEnv`"): workloads.vector_env(game, "sync"),
        ("`agent_iter`", "PettingZoo's Leduc"): peers.pettingzoo_leduc(),
    }


def machine() -> str:
    processor = f"{cpuinfo.get_cpu_info()['brand_raw']} with {cpu_count()} cores"
    versions = ", ".join(f"{name} {version(name)}" for name in PACKAGES)
    return f"{processor}, {platform.system()}, Python {platform.python_version()}, {versions}"


def main(games: Games = None, repeats: Repeats = 11, seconds: Seconds = 0.1) -> None:
    timer, rates, spreads = Timer(repeats, seconds), {}, {}
    ratios: dict[str, dict[str, float]] = {}
    for name in chosen(games):
        own, others = ours(name), theirs(name)
        runs = timer.runs({**own, **others})
        rates[name] = {work: float(np.median(runs[work])) / 1e6 for work in own}
        ratios[name] = {}
        for work, peer in others:
            low, ratio, high = np.percentile(runs[work] / runs[work, peer], [25, 50, 75])
            ratios[name][f"{work}, as {peer}"] = ratio
            spreads[f"{work} in {name}, as {peer}"] = max(high - ratio, ratio - low) / ratio
    in_plays = [
        f"{title(name)} names a play card by card. Its stepping makes "
        f"{rounded(rates[name]['stepping'] * share)} million whole plays a second, and its "
        f"playouts {rounded(rates[name]['playouts'] * share)} million, passes not counted."
        for name in rates
        if (game := cardenvs.load(name)).spec.notation.endings
        for share in [workloads.plays_a_decision(game)]
    ]
    widest = max(spreads, key=spreads.__getitem__)
    print(
        by_game("million decisions a second", rates),
        by_game("times as fast", ratios),
        by_game("percent of the speed", {n: shares_of_the_limit(rates[n]) for n in rates}),
        *in_plays,
        f"Each figure is the median of {repeats} turns of {seconds} s, and the quartiles of a "
        f"ratio mostly lie within {np.percentile([*spreads.values()], 90):.0%} of it. The least "
        f"steady is {widest}, with {spreads[widest]:.0%}. The machine: {machine()}.",
        sep="\n\n",
    )


if __name__ == "__main__":
    typer.run(main)

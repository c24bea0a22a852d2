"""Stepping inside `lax.scan` on the CPU, beside Pgx's Leduc.

python -m benchmarks.with_jax [GAME ...]
"""

import os
import sys

import typer

from benchmarks import peers
from benchmarks.report import by_game, ratio, table
from benchmarks.timing import OPTIONS, Games, Repeats, Seconds, Timer, chosen, rounded
from benchmarks.workloads import TABLES

_WAYS = {"under Pgx's `auto_reset`": False, "with `autoreset=True`": True}


def main(games: Games = None, repeats: Repeats = 7, seconds: Seconds = 0.1) -> None:
    if sys.platform == "linux":  # or XLA hands parts of a step to a second core and back
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    peers.jax_device("cpu")
    import pgx

    from cardenvs.interfaces.jax import make

    timer, theirs = Timer(repeats, seconds), peers.scanning(pgx.make(peers.PGX_GAME), TABLES)
    rows = []
    for way, autoreset in _WAYS.items():
        ours = peers.scanning(make("leduc", autoreset=autoreset), TABLES, autoreset)
        found = timer.ratio(ours, theirs)
        rows.append((way, rounded(found["rate"]), rounded(found["other"]), ratio(found)))
    print(table(["Leduc", "decisions a second", "Pgx's", "ratio (quartiles)"], rows), end="\n\n")

    figures = {}
    for name in chosen(games):
        envs = {way: make(name, autoreset=each, **OPTIONS[name]) for way, each in _WAYS.items()}
        laps = {way: peers.scanning(env, TABLES, env.autoreset, True) for way, env in envs.items()}
        figures[name] = {way: rate / 1e6 for way, rate in timer.rates(laps).items()}
    print(by_game("million decisions a second, with one draw", figures))


if __name__ == "__main__":
    typer.run(main)

"""Decisions per second on the GPU, beside Pgx on the same GPU and one core of the same machine.

python -m benchmarks.gpu [TABLES ...]
"""

import time
from typing import Annotated

import typer

import cardenvs
from benchmarks import peers, report, workloads
from benchmarks.timing import OPTIONS, Repeats, Seconds, Timer, rounded, title

SIZES = (4096, 65_536, 1_048_576)
WORK = {"stepping": workloads.stepping, "playouts": workloads.playouts}


def main(
    tables: Annotated[
        list[int] | None, typer.Argument(min=1, help="The sizes of the batches.")
    ] = None,
    repeats: Repeats = 7,
    seconds: Seconds = 0.1,
) -> None:
    timer, sizes = Timer(repeats, seconds), tables or SIZES

    def millions(*laps: workloads.Lap) -> list[str]:
        return [rounded(rate / 1e6) for rate in timer.rates(dict(enumerate(laps))).values()]

    rows = []
    for name, options in OPTIONS.items():
        game, start = cardenvs.load(name, **options), time.perf_counter()
        batch = game.batch(1, device="cuda")
        batch.step(batch.random_actions())
        print(f"{name}: {time.perf_counter() - start:.1f} s to the first step")
        for work, set_up in WORK.items():
            on_gpu = (set_up(game, size, device="cuda") for size in sizes)
            rows.append((title(name), work, *millions(set_up(game), *on_gpu)))
    pgx = (peers.pgx_stepping(peers.PGX_GAME, size, "cuda") for size in sizes)
    rows.append((f"Pgx {peers.PGX_GAME}", "stepping", "", *millions(*pgx)))
    print(f"\nMillion decisions a second on {peers.jax_device('cuda').device_kind}\n")
    head = ("game", "work", "one core, 4,096 tables", *(f"GPU, {size:,}" for size in sizes))
    print(report.table(head, rows))


if __name__ == "__main__":
    typer.run(main)

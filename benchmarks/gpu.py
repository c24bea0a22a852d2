"""Decisions per second on the GPU, beside one core of the same machine.

python -m benchmarks.gpu
"""

import time

from numba import cuda

import cardenvs
from benchmarks import report, workloads
from benchmarks.timing import OPTIONS, Timer, rounded

SIZES = (4096, 65_536, 1_048_576)
WORK = {"stepping": workloads.stepping, "playouts": workloads.playouts}

if __name__ == "__main__":
    timer, rows = Timer(repeats=5, seconds=0.1), []
    for name, options in OPTIONS.items():
        game, start = cardenvs.load(name, **options), time.perf_counter()
        batch = game.batch(1, device="cuda")
        batch.step(batch.random_actions())
        print(f"{name}: {time.perf_counter() - start:.1f} s to the first step")
        for work, set_up in WORK.items():
            laps = [set_up(game), *(set_up(game, size, device="cuda") for size in SIZES)]
            rates = timer.rates(dict(enumerate(laps))).values()
            rows.append((name.title(), work, *(rounded(rate / 1e6) for rate in rates)))
    print(f"Million decisions a second on {cuda.current_context().device.name}\n")
    head = ("game", "work", "one core, 4,096 tables", *(f"GPU, {size:,}" for size in SIZES))
    print(report.table(head, rows))

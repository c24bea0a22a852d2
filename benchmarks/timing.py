"""How a workload is timed."""

import time
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from benchmarks.workloads import Lap
from cardenvs.play import registry
from cardenvs.support.arrays import Floats

Key = TypeVar("Key")

OPTIONS: dict[str, dict[str, Any]] = {
    # Random bidders otherwise end most games after one trick, with a lost Tout.
    "schafkopf": {"tout": False},
    "president": {},
    "shithead": {},
    "leduc": {},
    "durak": {},
    "dalmuti": {},
    "maumau": {},
}


@dataclass(frozen=True)
class Timer:
    """Workloads take short turns, so that a machine's changing speed hits them all alike."""

    repeats: int
    seconds: float

    def rates(self, laps: dict[Key, Lap]) -> dict[Key, float]:
        """Median decisions per second."""
        return dict(zip(laps, np.median(self._runs(*laps.values()), axis=0).tolist(), strict=True))

    def ratio(self, lap: Lap, other: Lap) -> dict[str, Any]:
        """Both rates, and the median and quartiles of their ratio in neighbouring turns."""
        runs = self._runs(lap, other)
        rate, other_rate = np.median(runs, axis=0).tolist()
        low, ratio, high = np.percentile(runs[:, 0] / runs[:, 1], [25, 50, 75]).tolist()
        return {"rate": rate, "other": other_rate, "ratio": ratio, "quartiles": [low, high]}

    def _runs(self, *laps: Lap) -> Floats:
        for lap in laps:
            lap()  # compiles
        return np.array([[self._rate(lap) for lap in laps] for _ in range(self.repeats)])

    def _rate(self, lap: Lap) -> float:
        counts = []
        start = time.perf_counter()
        while (elapsed := time.perf_counter() - start) < self.seconds:
            counts.append(lap())
        return sum(count() if callable(count) else count for count in counts) / elapsed


def title(name: str) -> str:
    return registry.find(name).title


def rounded(number: float) -> str:
    """To three digits."""
    return f"{float(f'{number:.3g}'):,.10g}"

"""How a workload is timed."""

import gc
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated, Any, TypeAlias, TypeVar

import numpy as np
import typer

from benchmarks.workloads import Lap
from cardenvs import Game, load
from cardenvs.play import registry
from cardenvs.support.arrays import Floats

Key = TypeVar("Key")

OPTIONS: dict[str, dict[str, Any]] = {
    # Random bidders otherwise end most games after one trick, with a lost Tout.
    "schafkopf": {"tout": False},
    "president": {},
    "shithead": {},
    "durak": {},
    "dalmuti": {},
    "tichu": {},
    "maumau": {},
    "leduc": {},
}

_OTHER_RULES: dict[str, dict[str, Any]] = {
    "leduc": {"ranks": 13},
    "dalmuti": {"players": 6},
    "tichu": {"out_of_turn": False},
}

Games: TypeAlias = Annotated[list[str] | None, typer.Argument(help="All of them by default.")]
Repeats: TypeAlias = Annotated[int, typer.Option(min=1, help="Runs to take the median of.")]
Seconds: TypeAlias = Annotated[float, typer.Option(min=0.01, help="The length of a run.")]


def chosen(games: list[str] | None) -> list[str]:
    if unknown := set(games or []) - set(OPTIONS):
        raise typer.BadParameter(f"unknown {', '.join(unknown)}; choose from {', '.join(OPTIONS)}")
    return games or list(OPTIONS)


def under_other_rules(name: str) -> Game:
    return load(name, **OPTIONS[name], **_OTHER_RULES.get(name, {"players": 5}))


@contextmanager
def without_collections() -> Iterator[None]:
    """As in `timeit`. One walks through all that is imported, and would hit whoever is timed."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@dataclass(frozen=True)
class Timer:
    """Workloads take short turns, so that a machine's changing speed hits them all alike."""

    repeats: int
    seconds: float

    def rates(self, laps: dict[Key, Lap]) -> dict[Key, float]:
        """Median decisions per second."""
        return {key: float(np.median(runs)) for key, runs in self.runs(laps).items()}

    def ratio(self, lap: Lap, other: Lap) -> dict[str, Any]:
        """Both rates, and the median and quartiles of their ratio in neighbouring turns."""
        ours, others = self.runs(dict(enumerate((lap, other)))).values()
        rate, other_rate = np.median([ours, others], axis=1).tolist()
        low, ratio, high = np.percentile(ours / others, [25, 50, 75]).tolist()
        return {"rate": rate, "other": other_rate, "ratio": ratio, "quartiles": [low, high]}

    def runs(self, laps: dict[Key, Lap]) -> dict[Key, Floats]:
        """Decisions per second in each turn."""
        for lap in laps.values():
            lap()  # compiles
        turns = [[self._rate(lap) for lap in laps.values()] for _ in range(self.repeats)]
        return dict(zip(laps, np.transpose(turns), strict=True))

    def _rate(self, lap: Lap) -> float:
        counts = []
        with without_collections():
            start = time.perf_counter()
            while (elapsed := time.perf_counter() - start) < self.seconds:
                counts.append(lap())
        return sum(count() if callable(count) else count for count in counts) / elapsed


def title(name: str) -> str:
    return registry.find(name).title


def rounded(number: float) -> str:
    """To three digits."""
    return f"{float(f'{number:.3g}'):,.10g}"

"""Decisions per second, ours and the peers', measured in turns in one process.

python -m benchmarks.speed [GAME ...]
"""

import json
import platform
from importlib.metadata import version
from os import cpu_count
from pathlib import Path
from typing import Annotated, Any

import cpuinfo
import typer

import cardenvs
from benchmarks import peers, report, workloads
from benchmarks.chart import draw
from benchmarks.peers import PGX_GAME
from benchmarks.startup import startup_times
from benchmarks.timing import OPTIONS, Timer
from benchmarks.workloads import TABLES

FORMAT_VERSION = 1
# The same game, or else a related one, of OpenSpiel and of RLCard.
RELATED = {
    "schafkopf": ("skat", "bridge"),
    "president": ("dou_dizhu", "doudizhu"),
    "shithead": ("crazy_eights", "uno"),
    "leduc": ("leduc_poker", "leduc-holdem"),
    "durak": ("crazy_eights", "uno"),
    "dalmuti": ("dou_dizhu", "doudizhu"),
    "maumau": ("crazy_eights", "uno"),
}
OTHER_RULES = {"leduc": ("ranks", 13), "dalmuti": ("players", 6)}  # otherwise five players
SIZES = (1, 16, 256, 1024, TABLES, 8192, 16_384, 65_536, 100_000, 1_000_000)
PACKAGES = (
    "cardenvs",
    "numba",
    "numpy",
    "open-spiel",
    "gymnasium",
    "pettingzoo",
    "pgx",
    "jax",
    "rlcard",
)


def compare(name: str, timer: Timer, sizes: tuple[int, ...]) -> dict[str, Any]:
    game, (spiel, rlcard) = cardenvs.load(name, **OPTIONS[name]), RELATED[name]
    stepping, playouts = workloads.stepping(game), workloads.playouts(game)
    option, value = OTHER_RULES.get(name, ("players", 5))
    other_rules = cardenvs.load(name, **OPTIONS[name], **{option: value})
    loop = workloads.agent_iter(cardenvs.env(name, **OPTIONS[name]))
    in_python = peers.openspiel_from_python(spiel)
    native = workloads.vector_env(game, "vector_entry_point", "heuristic")
    pairs = [
        ("stepping", stepping, f"OpenSpiel {spiel}, Python", in_python),
        ("stepping", stepping, f"Pgx {PGX_GAME}", peers.pgx_stepping(PGX_GAME, TABLES)),
        ("stepping", stepping, f"RLCard {rlcard}", peers.rlcard_from_python(rlcard)),
        (f"stepping, {value} {option}", workloads.stepping(other_rules), "stepping", stepping),
        ("stepping, 64 events", workloads.stepping_with_events(game), "stepping", stepping),
        ("playouts", playouts, f"OpenSpiel {spiel}, C++", peers.openspiel_in_cpp(spiel)),
        ("playouts, 2 threads", workloads.playouts(game, threads=2), "playouts", playouts),
        ("arena", workloads.self_play(game), "playouts", playouts),
        ("agent_iter", loop, "PettingZoo leduc_holdem", peers.pettingzoo_leduc()),
        ("make_vec", native, "SyncVectorEnv", workloads.vector_env(game, "sync", "heuristic")),
    ]
    parts = {"stepping": stepping, **workloads.parts_of_a_step(game)}
    return {
        "game": repr(game),
        "state_bytes": game._spec.state_dtype.itemsize,
        "observation_bytes": game.observation_size,
        "openspiel_observation_floats": peers.openspiel_observation_size(spiel),
        "comparisons": [
            {"work": work, "against": against, **timer.ratio(ours, theirs)}
            for work, ours, against, theirs in pairs
        ],
        "parts_of_a_step": timer.rates(parts),
        "two_threads_by_size": {
            size: timer.ratio(*(workloads.stepping(game, size, threads=n) for n in (2, 1)))
            for size in sizes
        },
        "largest_against_next": timer.ratio(*(workloads.stepping(game, n) for n in sizes[:-3:-1])),
    }


def main(
    games: Annotated[list[str] | None, typer.Argument(help="All of them by default.")] = None,
    out: Annotated[Path, typer.Option(help="For speed.json and speed.svg.")] = Path("build"),
    repeats: Annotated[int, typer.Option(min=1, help="Runs to take the median of.")] = 21,
    seconds: Annotated[float, typer.Option(min=0.01, help="The length of a run.")] = 0.1,
    most_tables: Annotated[int, typer.Option(min=16, help="The largest batch.")] = SIZES[-1],
    startup: Annotated[bool, typer.Option(help="Time a first run and a warm start.")] = True,
) -> None:
    if unknown := set(games or []) - set(OPTIONS):
        raise typer.BadParameter(f"unknown {', '.join(unknown)}; choose from {', '.join(OPTIONS)}")
    out.mkdir(parents=True, exist_ok=True)
    timer, sizes = Timer(repeats, seconds), tuple(size for size in SIZES if size <= most_tables)
    processor = cpuinfo.get_cpu_info()["brand_raw"]
    results = {
        "format": FORMAT_VERSION,
        "machine": f"{processor}, {cpu_count()} cores, {platform.system()}",
        "versions": {"Python": platform.python_version()} | {p: version(p) for p in PACKAGES},
        "repeats": repeats,
        "seconds": seconds,
        "games": {name: compare(name, timer, sizes) for name in games or OPTIONS},
        "pgx_by_size": timer.rates({n: peers.pgx_stepping(PGX_GAME, n) for n in sizes[:-1]}),
        "startup": {name: startup_times(name) for name in games or OPTIONS if startup},
    }
    (out / "speed.json").write_text(json.dumps(results, indent=2) + "\n", encoding="utf-8")
    draw(results, out / "speed.svg")
    print(report.as_markdown(results))


if __name__ == "__main__":
    typer.run(main)

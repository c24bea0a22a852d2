"""Draw stepping speed against batch size, with the peers.

python -m benchmarks.chart [GAME ...]
"""

from pathlib import Path
from typing import Annotated

import matplotlib
import typer
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

import cardenvs
from benchmarks import peers, workloads
from benchmarks.timing import OPTIONS, Games, Repeats, Seconds, Timer, chosen, title

SIZES = 1, 16, 256, 1024, workloads.TABLES, 65_536, 1_000_000
_COLUMNS = 4


def draw_game(panel: Axes, name: str, sizes: list[int], timer: Timer) -> None:
    game, (spiel, rlcard) = cardenvs.load(name, **OPTIONS[name]), peers.RELATED[name]
    rates = [
        timer.rates({n: workloads.stepping(game, size, threads=n) for n in (1, 2)})
        for size in sizes
    ]
    for threads, line, label in (1, "o-", "cardenvs"), (2, "o:", "cardenvs, 2 threads"):
        heights = [each[threads] for each in rates]
        panel.loglog(sizes, heights, line, label=label, color="#0072b2", markersize=3)
    levels = {
        (f"OpenSpiel {spiel}, Python", "#d55e00"): peers.openspiel_from_python(spiel),
        (f"RLCard {rlcard}", "#cc79a7"): peers.rlcard_from_python(rlcard),
    }
    for (label, color), rate in timer.rates(levels).items():
        panel.axhline(rate, color=color, linewidth=1)
        panel.text(sizes[-1], 1.15 * rate, label, color=color, ha="right", size=8)
    panel.set(title=title(name), xlabel="tables in the batch")
    panel.grid(alpha=0.25)


def main(
    games: Games = None,
    out: Annotated[Path, typer.Option(help="The picture's file.")] = Path("build/speed.svg"),
    repeats: Repeats = 5,
    seconds: Seconds = 0.05,
    most_tables: Annotated[int, typer.Option(min=16, help="The largest batch.")] = SIZES[-1],
) -> None:
    names, timer = chosen(games), Timer(repeats, seconds)
    sizes = [size for size in SIZES if size <= most_tables]
    out.parent.mkdir(parents=True, exist_ok=True)
    pgx = timer.rates({size: peers.pgx_stepping(peers.PGX_GAME, size) for size in sizes[:-1]})
    columns, lines = min(len(names), _COLUMNS), -(-len(names) // _COLUMNS)
    figure = Figure(figsize=(3.4 * columns + 0.6, 3.3 * lines + 0.6), layout="constrained")
    panels = figure.subplots(lines, columns, sharey=True, squeeze=False).ravel()
    for spare in panels[len(names) :]:
        spare.remove()
    for panel, name in zip(panels, names, strict=False):
        draw_game(panel, name, sizes, timer)
        panel.loglog(list(pgx), list(pgx.values()), label=f"Pgx {peers.PGX_GAME}", color="#009e73")
        for axis in panel.xaxis, panel.yaxis:
            axis.set_major_formatter(EngFormatter())
    figure.supylabel("decisions a second, with observations")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    with matplotlib.rc_context({"svg.hashsalt": "cardenvs"}):
        figure.savefig(out, metadata={"Date": None})
    print(f"![Stepping speed against batch size]({out.name})")


if __name__ == "__main__":
    typer.run(main)

"""Stepping speed against batch size, with the peers."""

from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from benchmarks.timing import title

_COLUMNS = 4
_LEVELS = {"OpenSpiel": "#d55e00", "RLCard": "#cc79a7"}


def draw(results: dict[str, Any], path: Path) -> None:
    games = results["games"]
    columns, lines = min(len(games), _COLUMNS), -(-len(games) // _COLUMNS)
    figure = Figure(figsize=(3.4 * columns + 0.6, 3.3 * lines + 0.6), layout="constrained")
    panels = figure.subplots(lines, columns, sharey=True, squeeze=False).ravel()
    for spare in panels[len(games) :]:
        spare.remove()
    for panel, (name, game) in zip(panels, games.items(), strict=False):
        sizes, rows = list(game["two_threads_by_size"]), game["two_threads_by_size"].values()
        ours = {"color": "#0072b2", "marker": "o", "markersize": 3}
        panel.loglog(sizes, [row["other"] for row in rows], label="cardenvs", **ours)
        panel.loglog(sizes, [row["rate"] for row in rows], ":", label="cardenvs, 2 threads", **ours)
        pgx = results["pgx_by_size"]
        panel.loglog(list(pgx), list(pgx.values()), label="Pgx leduc_holdem", color="#009e73")
        for row in game["comparisons"]:
            color = _LEVELS.get(row["against"].split()[0])
            if row["work"] == "stepping" and color:
                panel.axhline(row["other"], color=color, linewidth=1)
                style: dict[str, Any] = {"color": color, "ha": "right", "size": 8}
                panel.text(sizes[-1], 1.15 * row["other"], row["against"], **style)
        panel.set(title=title(name), xlabel="tables in the batch")
        for axis in (panel.xaxis, panel.yaxis):
            axis.set_major_formatter(EngFormatter())
        panel.grid(alpha=0.25)
    figure.supylabel("decisions a second, with observations")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    with matplotlib.rc_context({"svg.hashsalt": "cardenvs"}):
        figure.savefig(path, metadata={"Date": None})

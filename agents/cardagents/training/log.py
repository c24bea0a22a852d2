"""A run's reports, as lines, as CSV and as a curve."""

from pathlib import Path
from typing import Any, TypeAlias

from matplotlib.figure import Figure

from cardagents.exports import write_csv, write_figure
from cardenvs import Game

Row: TypeAlias = dict[str, Any]

_ARENA = ("against", "mean", "low", "high")
_COLUMNS = ("decisions", "seconds", "phase", *_ARENA, "entropy", "value_loss", "kl")


def as_line(row: Row) -> str:
    return (
        "{decisions:>12,} decisions, {seconds:5.0f} s, {phase}: {mean:+.3f} per round against "
        "{against} ({low:+.3f} to {high:+.3f})".format_map(row)
    )


def write_log(folder: Path, game: Game, log: list[Row]) -> None:
    write_csv(folder / "log.csv", _COLUMNS, log)
    write_figure(folder / "curve.png", _curve(game, log))


def _curve(game: Game, log: list[Row]) -> Figure:
    figure = Figure((7, 4), layout="constrained")
    axes = figure.subplots()
    millions = [row["decisions"] / 1e6 for row in log]
    mean, low, high = ([row[name] for row in log] for name in ("mean", "low", "high"))
    if imitated := [row["decisions"] / 1e6 for row in log if row["phase"] == "imitation"]:
        axes.axvspan(0, imitated[-1], color="0.93", label="imitation")
    axes.axhline(0, color="0.4", linewidth=0.8)
    axes.plot(millions, mean, marker=".", label="mean")
    axes.fill_between(millions, low, high, alpha=0.25, label="95% interval")
    axes.set_title(f"{game.id}, alone against {log[-1]['against']}", parse_math=False)
    axes.set(xlabel="million decisions", ylabel="reward per round", xlim=(0, None))
    axes.legend(loc="lower right")
    return figure

"""A run's reports, as lines, as CSV and as a curve."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias

from matplotlib.figure import Figure

from cardagents.evaluation.exports import write_csv, write_figure
from cardenvs import Game

Row: TypeAlias = dict[str, Any]

PHASES = ("imitation", "playouts", "ppo", "predictions")
_ARENA = ("against", "mean", "low", "high")
_COLUMNS = ("decisions", "seconds", "phase", *_ARENA, "entropy", "value_loss", "kl")
_IF_MEASURED = ("value_head_loss", "belief_loss", "exploitability")
_TYPES = {"decisions": (int,), "phase": (str,), "against": (str,)}


def is_finished(row: Row) -> bool:
    """A checkpoint is first written before its arena has been played."""
    return "mean" in row


def is_log(log: Any) -> bool:
    """Whether something that was read from a file can be continued and written out."""
    if not (isinstance(log, list) and log and all(isinstance(row, dict) for row in log)):
        return False
    for row in log:
        needed = {"decisions", "seconds", "phase"}
        needed |= set(_ARENA) if is_finished(row) or row is not log[-1] else set()
        if not needed <= row.keys() <= {*_COLUMNS, *_IF_MEASURED}:
            return False
        if any(type(value) not in _TYPES.get(name, (int, float)) for name, value in row.items()):
            return False
        if any(type(value) is int and abs(value) >= 2**63 for value in row.values()):
            return False
        if not (row["decisions"] >= 0 and 0 <= row["seconds"] < 2**63 and row["phase"] in PHASES):
            return False
    return True


def as_line(row: Row) -> str:
    exact = ", exploitability {exploitability:.4f}" * ("exploitability" in row)
    return (
        "{decisions:>12,} decisions, {seconds:5.0f} s, {phase}: {mean:+.3f} per round against "
        "{against} ({low:+.3f} to {high:+.3f})" + exact
    ).format_map(row)


def write_log(folder: Path, game: Game, log: list[Row]) -> None:
    more = [name for name in _IF_MEASURED if any(name in row for row in log)]
    with _unless_in_use():
        write_csv(folder / "log.csv", [*_COLUMNS, *more], log)
    with _unless_in_use():
        write_figure(folder / "curve.png", _curve(game, log))


@contextmanager
def _unless_in_use() -> Iterator[None]:
    """On Windows, a file that is open in a spreadsheet or a viewer cannot be replaced."""
    try:
        yield
    except PermissionError as error:
        warnings.warn(
            f"cannot write {error.filename}; is it open in another program? Training goes on, "
            "and the next report or resume writes all of it",
            stacklevel=1,
        )


def _curve(game: Game, log: list[Row]) -> Figure:
    exact = [
        (row["decisions"] / 1e6, row["exploitability"]) for row in log if "exploitability" in row
    ]
    figure = Figure((7, 7 if exact else 4), layout="constrained")
    axes, *below = figure.subplots(1 + bool(exact), squeeze=False)[:, 0]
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
    for lower in below:
        lower.plot(*zip(*exact, strict=True), marker=".", color="C3")
        lower.set_title("exact exploitability, at temperature 1")
        lower.set(xlabel="million decisions", ylabel="reward per episode", xlim=axes.get_xlim())
        lower.set_yscale("log" if min(value for _, value in exact) > 0 else "linear")
    return figure

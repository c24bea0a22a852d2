"""A run's reports, as lines, as CSV and as a curve."""

import csv
import io
import warnings
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias

from matplotlib.figure import Figure

from cardagents.evaluation.exports import write_csv
from cardenvs import Game
from cardenvs.support.files import write_whole

Row: TypeAlias = dict[str, Any]

CSV_IN_A_RUN, CURVE_IN_A_RUN = "log.csv", "curve.png"
PHASES = ("imitation", "playouts", "ppo", "predictions")
_ARENA = ("against", "mean", "low", "high")
_COLUMNS = ("decisions", "seconds", "phase", *_ARENA, "entropy", "value_loss", "kl")
_IF_MEASURED = ("value_head_loss", "belief_loss", "exploitability")
_TYPES = {"decisions": (int,), "phase": (str,), "against": (str,)}
_AT_150_DPI = b"pHYs\0\0\x17\x12"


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


def write_log(folder: Path, game: Game, log: list[Row], may_be_unsigned: bool = False) -> None:
    more = [name for name in _IF_MEASURED if any(name in row for row in log)]
    picture, is_ours = io.BytesIO(), partial(shows_only, log=log, may_be_unsigned=may_be_unsigned)
    maker = {"Software": _signature(log)}
    _curve(game, log).savefig(picture, format="png", dpi=150, metadata=maker)
    as_csv = partial(write_csv, columns=[*_COLUMNS, *more], rows=log)
    as_curve = partial(write_whole, content=picture.getvalue())
    _write_if_free(folder / CSV_IN_A_RUN, is_ours, as_csv)
    _write_if_free(folder / CURVE_IN_A_RUN, is_ours, as_curve)


def shows_only(path: Path, log: list[Row], may_be_unsigned: bool) -> bool:
    """Whether the CSV or the curve is as one of these reports left it, so that it may go.

    Beside a checkpoint of format 1 or 2, a curve has only matplotlib's own signature.
    """
    if not (log and path.is_file()):
        return False
    if path.name == CSV_IN_A_RUN:
        return _has_first_rows(path, log)
    with path.open("rb") as file:
        start = file.read(256)
    is_unsigned = b"Software\0Matplotlib" in start and _AT_150_DPI in start
    return f"Software\0{_signature(log)}".encode() in start or (may_be_unsigned and is_unsigned)


def _signature(log: list[Row]) -> str:
    """What a curve names as its maker. No two runs share the time of their first report."""
    return f"cardenvs train ({log[0]['seconds']})"


def _has_first_rows(path: Path, log: list[Row]) -> bool:
    try:
        with path.open(encoding="utf-8", newline="") as file:
            columns, *rows = islice(csv.reader(file), len(log) + 2)
    except (csv.Error, ValueError):
        return False
    expected = [[str(row.get(name, "")).lstrip("'") for name in columns] for row in log]
    found = [[cell.lstrip("'") for cell in row] for row in rows]  # which guards against formulas
    is_known = {*_COLUMNS} <= {*columns} <= {*_COLUMNS, *_IF_MEASURED}
    return is_known and found == expected[: len(found)]


def _write_if_free(
    path: Path, is_ours: Callable[[Path], bool], write: Callable[[Path], None]
) -> None:
    """The checkpoint holds all that is in it, so it is no reason to end a run."""
    try:
        if not path.exists() or is_ours(path):
            return write(path)
        trouble = f"{path} has been written by another program, and stays until you move it away."
    except PermissionError:  # on Windows, while a spreadsheet or a viewer has it open
        trouble = f"cannot write {path}; is it open in another program?"
    warnings.warn(
        f"{trouble} Training goes on, and the next report or resume writes all of it", stacklevel=1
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
        lower.set_title("exact exploitability")
        lower.set(xlabel="million decisions", ylabel="reward per episode", xlim=axes.get_xlim())
        lower.set_yscale("log" if min(value for _, value in exact) > 0 else "linear")
    return figure

"""A run's reports, as lines, as a table in CSV and as a curve."""

import csv
import io
from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from matplotlib.figure import Figure

from cardagents.evaluation.exports import write_csv
from cardenvs import Game
from cardenvs.support.files import write_whole

Row: TypeAlias = dict[str, Any]

_CLOCK, _ARENA = ("decisions", "seconds", "phase"), ("against", "mean", "low", "high")
_IF_KNOWN = "steps", "exploitability"
_TYPES = {"decisions": (int,), "steps": (int,), "phase": (str,), "against": (str,)}
_AT_150_DPI = b"pHYs\0\0\x17\x12"


class Outline(NamedTuple):
    """What a method's log and checkpoints hold, besides its tensors."""

    phases: Sequence[str]  # the curve shades the first of several, as a warm-up
    figures: Sequence[str] = ()  # for `Run.note`; each has a column
    rare_figures: Sequence[str] = ()  # each has a column once it has been noted
    notes: Mapping[str, float] = {}  # the first values of `Run.notes`, which are never negative
    may_change: Sequence[str] = ()  # settings that a resumed run may give other values
    later_settings: Mapping[str, Any] = {}  # what runs had before there was such a setting


def is_finished(row: Row) -> bool:
    """A checkpoint is first written before its arena has been played."""
    return "mean" in row


def is_log(log: Any, outline: Outline) -> bool:
    """Whether something that was read from a file can be continued and written out."""
    if not (isinstance(log, list) and log and all(isinstance(row, dict) for row in log)):
        return False
    known = set().union(*_columns(outline))
    for row in log:
        needed = {*_CLOCK, *(_ARENA if is_finished(row) or row is not log[-1] else ())}
        if not (
            needed <= row.keys() <= known
            and all(type(value) in _TYPES.get(name, (int, float)) for name, value in row.items())
            and all(abs(value) < 2**63 for value in row.values() if type(value) is int)
            and row["decisions"] >= 0
            and 0 <= row["seconds"] < 2**63
            and row["phase"] in outline.phases
        ):
            return False
    return True


def as_line(row: Row) -> str:
    exact = ", exploitability {exploitability:.4f}" * ("exploitability" in row)
    return (
        "{decisions:>12,} decisions, {seconds:5.0f} s, {phase}: {mean:+.3f} per round against "
        "{against} ({low:+.3f} to {high:+.3f})" + exact
    ).format_map(row)


def write_table(path: Path, log: list[Row], outline: Outline) -> None:
    usual, rare = _columns(outline)
    write_csv(path, usual + [name for name in rare if any(name in row for row in log)], log)


def is_our_table(path: Path, log: list[Row], outline: Outline) -> bool:
    """Whether it has the first rows of this log, and nothing else."""
    try:
        with path.open(encoding="utf-8", newline="") as file:
            columns, *rows = islice(csv.reader(file), len(log) + 2)
    except (csv.Error, ValueError):
        return False
    expected = [[str(row.get(name, "")).lstrip("'") for name in columns] for row in log]
    found = [[cell.lstrip("'") for cell in row] for row in rows]  # which guards against formulas
    usual, rare = _columns(outline)
    return {*usual} <= {*columns} <= {*usual, *rare} and found == expected[: len(found)]


def write_curve(path: Path, log: list[Row], outline: Outline, game: Game) -> None:
    def points(name: str) -> tuple[list[float], list[Any]]:
        rows = [row for row in log if name in row]
        return [row["decisions"] / 1e6 for row in rows], [row[name] for row in rows]

    (millions, mean), (measured, exact) = points("mean"), points("exploitability")
    figure = Figure((7, 7 if exact else 4), layout="constrained")
    axes, *below = figure.subplots(1 + bool(exact), squeeze=False)[:, 0]
    first, *later = outline.phases
    if later and (warm_up := [row["decisions"] for row in log if row["phase"] == first]):
        axes.axvspan(0, warm_up[-1] / 1e6, color="0.93", label=first)
    axes.axhline(0, color="0.4", linewidth=0.8)
    axes.plot(millions, mean, marker=".", label="mean")
    axes.fill_between(*points("low"), points("high")[1], alpha=0.25, label="95% interval")
    axes.set_title(f"{game.id}, alone against {log[-1]['against']}", parse_math=False)
    axes.set(xlabel="million decisions", ylabel="reward per round", xlim=(0, None))
    axes.legend(loc="lower right")
    for lower in below:
        lower.plot(measured, exact, marker=".", color="C3")
        lower.set_title("exact exploitability")
        lower.set(xlabel="million decisions", ylabel="reward per episode", xlim=axes.get_xlim())
        lower.set_yscale("log" if min(exact) > 0 else "linear")
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=150, metadata={"Software": _signature(log)})
    write_whole(path, picture.getvalue())


def is_our_curve(path: Path, log: list[Row], may_be_unsigned: bool) -> bool:
    """An unsigned one names matplotlib as its maker."""
    with path.open("rb") as file:
        start = file.read(256)
    is_unsigned = b"Software\0Matplotlib" in start and _AT_150_DPI in start
    return f"Software\0{_signature(log)}".encode() in start or (may_be_unsigned and is_unsigned)


def _columns(outline: Outline) -> tuple[list[str], list[str]]:
    """Those of every table, and those that it has only if they were measured."""
    return [*_CLOCK, *_ARENA, *outline.figures], [*outline.rare_figures, *_IF_KNOWN]


def _signature(log: list[Row]) -> str:
    """What a curve names as its maker. No two runs share the time of their first report."""
    return f"cardenvs train ({log[0]['seconds']})"

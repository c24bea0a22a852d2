"""What a study found: as a table, as CSV and as curves."""

from __future__ import annotations

import csv
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure

from cardagents.evaluation.arena_result import ArenaResult, deals_in_words
from cardagents.evaluation.exports import aligned, as_html, pandas, write_csv, write_figure
from cardagents.evaluation.league_result import rules_in_words
from cardagents.intervals import student_margin
from cardagents.training.log import Row
from cardenvs.support.file_kinds import FileKind
from cardenvs.support.files import PathLike

if TYPE_CHECKING:
    from pandas import DataFrame

FORMAT_VERSION = 1
STUDY_CSV = FileKind.beginning_with("a study's results", b"method,seed,decisions,")

_POINTS = 50  # of a curve


def check_drops_no_run(path: Path, runs: set[tuple[str, int]]) -> None:
    """Those of an earlier study's table, by method and seed, must all be among these."""
    STUDY_CSV.check_may_replace(path)
    lines = path.read_text("utf-8-sig", "replace").splitlines() if path.is_file() else []
    named = {(label, str(seed)) for label, seed in runs}
    for method, seed, *_ in (row for row in [*csv.reader(lines)][1:] if len(row) > 1):
        if (method.removeprefix("'"), seed) not in named:
            raise ValueError(
                f"{path} has {method} with seed {seed}, which this study leaves out: name all "
                "its methods and seeds again, or move that file away"
            )


class Finished(NamedTuple):
    method: str
    seed: int
    log: list[Row]


class StudyResult:
    """The last figures of a study's runs. Made by `study`, and printing it gives a table.

    Attributes:
        methods (list[str]): Their names, in the order given.
        rows (list[dict]): For each run its `method`, `seed`, `decisions`, `steps` and `seconds`,
            its `reward` per round against the field, and in a small game its `exploitability`.
    """

    def __init__(self, runs: Sequence[Finished], arenas: Sequence[ArenaResult]) -> None:
        self._runs, self._arena = runs, arenas[0]
        self.methods = list(dict.fromkeys(run.method for run in runs))
        self._seeds = len(runs) // len(self.methods)
        self._is_exact = all("exploitability" in row for run in runs for row in run.log)
        self.rows = [
            {"method": run.method, "seed": run.seed}
            | {name: run.log[-1].get(name) for name in ("decisions", "steps", "seconds")}
            | {"reward": arena.mean}
            | ({"exploitability": run.log[-1]["exploitability"]} if self._is_exact else {})
            for run, arena in zip(runs, arenas, strict=True)
        ]

    def mean(self, method: str, figure: str) -> tuple[float, float]:
        """Return a `figure` of the `rows` over a `method`'s seeds, and half its 95% interval.

        Raises:
            KeyError: If there is no such method or figure.
        """
        if method not in self.methods:
            raise KeyError(f"there is no method {method!r}, only {', '.join(self.methods)}")
        values = np.array([row[figure] for row in self.rows if row["method"] == method], float)
        return float(values.mean()), student_margin(values)

    def to_pandas(self) -> DataFrame:
        """Return the `rows`. It needs the extra `data`."""
        return pandas().DataFrame(self.rows)

    def save_csv(self, path: PathLike) -> None:
        """Write the `rows` with the game, the rules and the arena's terms to `path`.

        Raises:
            ValueError: If the file holds something else than a study's results.
            OSError: If it cannot be written.
        """
        arena = self._arena
        terms = {"game": arena.game, "rules": rules_in_words(arena.rules)}
        terms |= {"field": arena.opponents[0], "deals": str(arena.deals), "version": arena.version}
        rows = [row | terms | {"format": FORMAT_VERSION} for row in self.rows]
        STUDY_CSV.check_may_replace(path)
        write_csv(path, list(rows[0]), rows)

    def save_curves(self, path: PathLike) -> None:
        """Draw the reports by time and by steps to `path`, which ends in .png, .svg or .pdf.

        Raises:
            ValueError: If it has another ending, or holds something other than a picture.
            OSError: If it cannot be written.
        """
        figure, first = Figure((11, 4.5), layout="constrained"), self._runs[0].log[0]
        panels = figure.subplots(1, 2, sharey=True)
        counts = "steps" if all("steps" in r for it in self._runs for r in it.log) else "decisions"
        for axes, along, unit in (panels[0], "seconds", 1), (panels[1], counts, 1e6):
            lowest = min(self._draw(axes, method, along, unit) for method in self.methods)
            axes.set(xlabel=f"{'million ' * (unit > 1)}{along}", xlim=(0, None))
        if self._is_exact and lowest > 0:  # an interval that reaches 0 runs off the bottom
            panels[0].set_yscale("log")
            panels[0].set_ylim(bottom=lowest / 3)
        earned = f"reward per round against {first['against']}"
        panels[0].set_ylabel("exploitability" if self._is_exact else earned, parse_math=False)
        for text in panels[1].legend(panels[1].lines, self.methods).get_texts():
            text.set_parse_math(False)
        figure.suptitle(self._title(), parse_math=False)
        write_figure(path, figure)

    def __repr__(self) -> str:
        return "\n".join([self._title(), "", *aligned(self._grid()), "", self._remark()])

    def _repr_html_(self) -> str:
        return as_html([self._title()], self._grid(), [self._remark()])

    def _title(self) -> str:
        over = f"means and 95% intervals over {self._seeds} seeds"
        return f"{self._arena.game}: {over if self._seeds > 1 else 'one seed, so no intervals'}"

    def _remark(self) -> str:
        arena = self._arena
        return f"The reward is per round against {arena.opponents[0]}, {deals_in_words(arena)}."

    def _grid(self) -> list[list[str]]:
        forms = {"decisions": "{:,.0f}", "steps": "{:,.0f}", "seconds": "{:.0f}"}
        margin = " ±{:.3f}" if self._seeds > 1 else ""
        forms |= {"reward": "{:+.3f}" + margin}
        forms |= {"exploitability": "{:.3f}" + margin} if self._is_exact else {}
        return [["method", *forms]] + [
            [method, *(form.format(*self.mean(method, name)) for name, form in forms.items())]
            for method in self.methods
        ]

    def _draw(self, axes: Any, method: str, along: str, unit: float) -> float:
        """It returns its lowest mean. Each seed is read off the line between its reports."""
        logs = [run.log for run in self._runs if run.method == method]
        figure = "exploitability" if self._is_exact else "mean"
        lines = [np.array([(row[along] / unit, row[figure]) for row in log]).T for log in logs]
        begin, end = max(x[0] for x, _ in lines), min(x[-1] for x, _ in lines)
        points = np.linspace(min(begin, end), end, _POINTS)
        values = np.array([np.interp(points, *line) for line in lines])
        means, margins = values.mean(axis=0), [*map(student_margin, values.T)]
        (line,) = axes.plot(points, means, marker="o", markevery=[-1])
        if len(logs) > 1:
            band = means - margins, means + margins
            axes.fill_between(points, *band, color=line.get_color(), alpha=0.15, lw=0)
        return float(means.min())

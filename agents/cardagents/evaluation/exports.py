"""Tables and figures, as text and as files."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rich.cells import cell_len

from cardenvs.support.file_kinds import PICTURE
from cardenvs.support.files import PathLike, write_whole

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_STARTS_A_FORMULA = ("=", "+", "-", "@", "\t", "\r")


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """The first column to the left and the others to the right. Nothing is cut or wrapped."""
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        first, *gaps = (" " * (w - cell_len(cell)) for cell, w in zip(row, widths, strict=True))
        rest = (gap + cell for gap, cell in zip(gaps, row[1:], strict=True))
        lines.append("  ".join([row[0] + first, *rest]).rstrip())
    return lines


def write_csv(path: PathLike, columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> None:
    text = io.StringIO()
    writer = csv.DictWriter(text, columns)
    writer.writeheader()
    writer.writerows({name: _cell(value) for name, value in row.items()} for row in rows)
    write_whole(path, text.getvalue())


def write_figure(path: PathLike, figure: "Figure") -> None:
    content = io.BytesIO()
    figure.savefig(content, format=figure_format(path), dpi=150)
    PICTURE.check_may_replace(path)
    write_whole(path, content.getvalue())


def figure_format(path: PathLike) -> str:
    if (ending := Path(path).suffix.lower()) not in (".png", ".svg", ".pdf"):
        raise ValueError(f"a picture's name must end in .png, .svg or .pdf, unlike {path}")
    return ending[1:]


def _cell(value: Any) -> Any:
    """An agent's name stays text in a spreadsheet."""
    return f"'{value}" if isinstance(value, str) and value.startswith(_STARTS_A_FORMULA) else value

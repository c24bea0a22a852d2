"""Tables and figures: as text, for notebooks, for pandas and as files."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rich.cells import cell_len

from cardenvs.errors import missing_extra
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


def as_html(
    above: Sequence[str] = (), grid: Sequence[Sequence[str]] = (), below: Sequence[str] = ()
) -> str:
    """Lines of text around a table, whose first row and column are its heads."""

    def paragraphs(lines: Sequence[str]) -> str:
        return "".join(f"<p>{escape(line)}</p>" for line in lines if line)

    def row(cells: Sequence[str], tag: str) -> str:
        rest = "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells[1:])
        return f'<tr><th style="text-align: left">{escape(cells[0])}</th>{rest}</tr>'

    body = "".join(row(cells, "td") for cells in grid[1:])
    table = (
        f"<table><thead>{row(grid[0], 'th')}</thead><tbody>{body}</tbody></table>" if grid else ""
    )
    # The classes keep Jupyter from reading a name with dollar signs as a formula.
    parts = paragraphs(above), table, paragraphs(below)
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def pandas() -> Any:
    with missing_extra("pandas", "data"):
        import pandas
    return pandas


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

"""The parts of the docs that a program writes.

Each stands between a mark such as `<!-- options durak -->` and `<!-- end -->`.
"""

import re
from collections.abc import Callable, Mapping
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

_BLOCK = re.compile(r"<!-- (?!end )([^\n]+?) -->\n(.*?)<!-- end -->", re.DOTALL)

# By a mark's first word. A writer gets the other words, and returns None to keep what is there.
Writers = Mapping[str, Callable[..., str | None]]


def rewritten(page: str, writers: Writers) -> str:
    def fresh(block: re.Match[str]) -> str:
        kind, *words = block[1].split()
        text = writers[kind](*words) if kind in writers else None
        return block[0] if text is None else f"<!-- {block[1]} -->\n{text}\n<!-- end -->"

    return _BLOCK.sub(fresh, page)


def rewrite_pages(writers: Writers) -> None:
    for path in PAGES:
        path.write_text(rewritten(path.read_text("utf-8"), writers), "utf-8")

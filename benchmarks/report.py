"""Results as Markdown."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from benchmarks.timing import rounded, title


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *rows))


def by_game(unit: str, figures: Mapping[str, Mapping[str, float]]) -> str:
    """A column for each game, and a row for each figure that any of them has."""
    labels = dict.fromkeys(label for each in figures.values() for label in each)
    rows = (
        (label, *(rounded(each[label]) if label in each else "" for each in figures.values()))
        for label in labels
    )
    return table((unit, *map(title, figures)), rows)


def ratio(row: dict[str, Any]) -> str:
    low, high = map(rounded, row["quartiles"])
    return f"{rounded(row['ratio'])} ({low} to {high})"

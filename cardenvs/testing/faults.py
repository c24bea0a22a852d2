"""How a check says what is wrong and where, or why it cannot apply."""

from collections.abc import Callable
from itertools import zip_longest
from unittest import SkipTest

import numpy as np

from cardenvs.engine.layout import Layout
from cardenvs.play.table import Table
from cardenvs.support.arrays import Bytes

_MOST_MOVES_SHOWN = 40


class Skipped(SkipTest):
    """A check cannot apply to this game. pytest and unittest report it as a skip."""


class Fault(AssertionError):
    """What is wrong, with the position at which it showed."""

    def __init__(self, what: str, table: Table | None = None, seat: int | None = None) -> None:
        super().__init__(what if table is None else _placed(what, table, seat))


def _placed(what: str, table: Table, seat: int | None) -> str:
    moves = [table.game.action_names[action] for *_, action in table._history.moves]
    place = f"seed {table._seed}, after {len(moves)} move{'s' * (len(moves) != 1)}"
    place += "" if seat is None else f", seat {seat}"
    shown = ["..."] * (len(moves) > _MOST_MOVES_SHOWN) + moves[-_MOST_MOVES_SHOWN:]
    return f"{what}\n  at: {place}\n  deal: {deal_of(table)}\n  moves: {', '.join(shown) or 'none'}"


def deal_of(table: Table) -> str:
    """The deck order of the round in play."""
    decks = table._history.decks
    return " ".join(table.game._card_names[card] for card in decks[-1]) if decks else "none"


def field_at(layout: Layout, index: int) -> str:
    name = next(name for name, where in layout.items() if index < where.stop)
    return f"field {name!r} at index {index - layout[name].start}"


def array_difference(layout: Layout, one: Bytes, other: Bytes) -> str | None:
    if one.tobytes() == other.tobytes():
        return None
    index = int(np.flatnonzero(one != other)[0])
    return f"in the {field_at(layout, index)}: {one[index]} against {other[index]}"


def text_difference(one: str, other: str, tidy: Callable[[str], object] = str) -> str | None:
    """The first pair of lines that differ once they are tidied, cut to the part that matters."""
    if one != other:
        for mine, theirs in zip_longest(one.split("\n"), other.split("\n"), fillvalue=""):
            if tidy(mine) != tidy(theirs):
                pairs = enumerate(zip_longest(mine, theirs))
                start = max(next(n for n, (one, two) in pairs if one != two) - 60, 0)
                return f"in {mine[start : start + 120]!r} against {theirs[start : start + 120]!r}"
    return None


def value_difference(one: object, other: object) -> str | None:
    return None if one == other else f"as {one} against {other}"


def first_of(differences: dict[str, str | None]) -> str | None:
    """Of these things by name, the first that differs, as a sentence."""
    return next((f"{name} differs {how}" for name, how in differences.items() if how), None)

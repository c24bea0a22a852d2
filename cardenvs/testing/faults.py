"""How a check says what is wrong and where, or why it cannot apply."""

from unittest import SkipTest

from cardenvs.engine.layout import Layout
from cardenvs.play.table import Table

_MOST_MOVES_SHOWN = 40


class Skipped(SkipTest):
    """A check cannot apply to this game. pytest and unittest report it as a skip."""


class Fault(AssertionError):
    """What is wrong, with the position at which it showed."""

    def __init__(self, what: str, table: Table | None = None, seat: int | None = None) -> None:
        super().__init__(what if table is None else _placed(what, table, seat))


def _placed(what: str, table: Table, seat: int | None) -> str:
    moves = [table.game.action_names[action] for *_, action in table._history.moves]
    place = f"seed {table.seed}, after {len(moves)} move{'s' * (len(moves) != 1)}"
    place += "" if seat is None else f", seat {seat}"
    shown = ["..."] * (len(moves) > _MOST_MOVES_SHOWN) + moves[-_MOST_MOVES_SHOWN:]
    return f"{what}\n  at: {place}\n  deal: {deal_of(table)}\n  moves: {', '.join(shown) or 'none'}"


def deal_of(table: Table) -> str:
    """The deck order of the round in play."""
    decks = table._history.decks
    return " ".join(table.game.card_names[card] for card in decks[-1]) if decks else "none"


def field_at(layout: Layout, index: int) -> str:
    name = next(name for name, where in layout.items() if index < where.stop)
    return f"field {name!r} at index {index - layout[name].start}"

"""Going through a table's game again, also with other guesses at the cards of a typed deal."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from cardenvs.engine.rolls import Rolls
from cardenvs.errors import IllegalAction
from cardenvs.play.table import Table


def decisions(table: Table) -> Iterator[tuple[Table, int]]:
    """The position before each move, and that move's action.

    It is one table, which moves on when the next is asked for.
    """
    names = table.game._card_names
    again = _dealt(table, [[names[card] for card in deck] for deck in table._history.decks])
    for action in _following(table, again, {}):
        yield again, action


def twins(table: Table) -> list[Table]:
    """The same moves with other guesses at the cards written as ?. Most tables have none."""
    found = []
    for deals, shuffles in table._other_guesses() if table._other_guesses else ():
        with suppress(IllegalAction):  # the table was played on, with cards that this guess lacks
            deque(_following(table, twin := _dealt(table, deals), shuffles), 0)
            found.append(twin)
    return found


def is_view_guessed(table: Table, twins: Sequence[Table]) -> bool:
    """Whether the seat to act has seen cards in which the twins differ."""
    seat = max(table.player, 0)
    return any(twin.information_state(seat) != table.information_state(seat) for twin in twins)


def _dealt(table: Table, deals: Sequence[Sequence[str]]) -> Table:
    table._history.require_whole()
    again = Table(table.game, table._seed, deals, table._row, table._episode)
    again._names = table._names
    return again


def _following(table: Table, again: Table, shuffles: Mapping[int, Rolls]) -> Iterator[int]:
    """Each of the table's actions, which is then made at the other one."""
    rolls = {**table._history.all_rolls(), **shuffles}
    for number, (_, _, action) in enumerate(table._history.moves):
        yield action
        again._play_with_rolls(action, rolls.get(number, ()))

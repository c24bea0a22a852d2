"""Going through a table's game again, also with other guesses at the cards of a typed deal."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from cardenvs.errors import IllegalAction
from cardenvs.play.table import Table


def decisions(table: Table) -> Iterator[tuple[Table, int]]:
    """The position before each move, and that move's action.

    It is one table, which moves on when the next is asked for.
    """
    history, again = table._history, _from_the_start(table, None)
    for number, (_, _, action) in enumerate(history.moves):
        yield again, action
        again._play_with_roll(action, history.rolls.get(number))


def twins(table: Table) -> list[Table]:
    """The same moves with other guesses at the cards written as ?. Most tables have none."""
    found = []
    for deals in table._other_deals() if table._other_deals else ():
        twin, history = _from_the_start(table, deals), table._history
        with suppress(IllegalAction):  # the table was played on, with cards that this guess lacks
            for number, (_, _, action) in enumerate(history.moves):
                twin._play_with_roll(action, history.rolls.get(number))
            found.append(twin)
    return found


def is_view_guessed(table: Table, twins: Sequence[Table]) -> bool:
    """Whether the seat to act has seen cards in which the twins differ."""
    seat = max(table.player, 0)
    return any(twin.information_state(seat) != table.information_state(seat) for twin in twins)


def _from_the_start(table: Table, deals: Sequence[Sequence[str]] | None) -> Table:
    table._history.require_whole()
    again = Table(table.game, table._seed, deals, table._row, table._episode)
    again._names = table._names
    return again._with_deals([deck.tolist() for deck in table._history.decks] * (deals is None))

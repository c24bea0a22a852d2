"""Going through a table's game again, also with other guesses at the cards of a typed deal."""

from collections.abc import Iterator, Sequence

from cardenvs.play.table import Table


def decisions(table: Table) -> Iterator[tuple[Table, int]]:
    """The position before each move, and that move's action.

    It is one table, which moves on when the next is asked for.
    """
    table._history.require_whole()
    names, rolls = table.game._card_names, table._history.all_rolls()
    deals = [[names[card] for card in deck] for deck in table._history.decks]
    again = Table(table.game, table._seed, deals, table._row, table._episode)
    again._names = table._names
    for number, (_, _, action) in enumerate(table._history.moves):
        yield again, action
        again._play_with_rolls(action, rolls.get(number, ()))


def twins(table: Table) -> list[Table]:
    """The same moves with other guesses at the cards written as ?. Most tables have none.

    Where a table was played on with guessed cards, some stop at a move that they do not allow.
    """
    guesses = table._other_guesses
    return [*guesses.twins(table), *guesses.strays(table)] if guesses else []


def is_view_guessed(table: Table, twins: Sequence[Table]) -> bool:
    """Whether the seat to act has seen cards in which the twins differ that got as far."""
    seat, moves = max(table.player, 0), len(table._history.moves)
    abreast = (twin for twin in twins if len(twin._history.moves) == moves)
    return any(twin.information_state(seat) != table.information_state(seat) for twin in abreast)

"""What each action pays if all cards are known."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

import numpy as np

from cardagents.agent.kit import kit_of
from cardagents.searching.solver import Solver
from cardenvs import Game, Table
from cardenvs.support.arrays import Bytes

MOST_MOVES = 30_000_000
_MOVES_IN_AN_ANALYSIS = 50_000  # which asks at every move, and mostly in vain


def open_values(table: Table) -> dict[int, float]:
    """Solve the rest of a round with open cards, for each action that is legal now.

    Every seat knows all cards and the order of any pile, and each side plays for its own payout.
    The values use the table's true cards, so an agent that looks at them cheats.

    The seats that still get a choice must form two sides, whose rewards rise and fall against each
    other. A roll that is to come counts with its mean. Unless the game's `Kit` has a solver of its
    own, the search gives up after 30 million moves, and takes at most about 100 MB.

    Args:
        table: A table whose episode is not over. It does not change.

    Returns:
        For the id of each legal action, what the round then pays the seat to act.

    Raises:
        ValueError: If the position has no two sides, is too large, depends on a shuffle that is to
            come, or is refused by the kit's solver, or if a typed game leaves it open who holds a
            card of this round.
        TypeError: If `table` is no `Table`.
    """
    if not isinstance(table, Table):
        raise TypeError(f"table must be a Table, not {table!r}")
    if table.done:
        raise ValueError("the episode is over, so no card is to be played")
    if not _is_round_known(table, table.twins()):
        raise ValueError(
            "solving with open cards needs all the cards, but some are written as ?, "
            "and the typed moves do not tell who holds them: write them in"
        )
    return _solved(table, MOST_MOVES)


def open_values_if_any(table: Table, twins: Sequence[Table]) -> dict[int, float]:
    """Where they come cheap. `twins` are other guesses at a typed game's open cards."""
    if _is_round_known(table, twins):
        with suppress(ValueError):
            return _solved(table, _MOVES_IN_AN_ANALYSIS)
    return {}


def have_same_cards(game: Game, state: Bytes, others: Iterable[Bytes]) -> bool:
    """By their `state()`. That proves nothing if it has only the seats' views, and so no pile."""
    shows_all = "other_seats" not in game.state_layout
    return all(shows_all and np.array_equal(other, state) for other in others)


def _is_round_known(table: Table, twins: Sequence[Table]) -> bool:
    return have_same_cards(table.game, table.state(), (twin.state() for twin in twins))


def _solved(table: Table, most_moves: int) -> dict[int, float]:
    if solver := kit_of(table.game).solver:
        return solver(table)
    return Solver(table.game, table.records, table.legal_actions(), most_moves).values()

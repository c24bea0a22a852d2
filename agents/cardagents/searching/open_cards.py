"""What each action pays if all cards are known, by the solver of the game's kit."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from cardagents.agent.kit import kit_of, kits
from cardenvs import Table


def open_values(table: Table) -> dict[int, float]:
    """Solve a round with open cards, for each card that may be played now.

    Every seat knows all cards, and each side plays for its own payout. That includes any doubling
    that is still to come. The values use the table's true hands, so an agent that looks at them
    cheats. The game's `Kit` must have a solver.

    Args:
        table: A table at which a card is to be played. It does not change.

    Returns:
        For the action id of each legal card, what the round then pays the seat to act.

    Raises:
        ValueError: If the game has no solver, no card is to be played, the round has no two sides,
            or a typed game leaves it open who holds a card of this round.
        TypeError: If `table` is no `Table`.
    """
    if not isinstance(table, Table):
        raise TypeError(f"table must be a Table, not {table!r}")
    if not (solver := kit_of(table.game).solver):
        games = ", ".join(kit.spec.name.title() for kit in kits() if kit.solver)
        raise ValueError(f"only {games} can be solved with open cards, not {table.game.id}")
    if table.done:
        raise ValueError("the episode is over, so no card is to be played")
    if not _is_round_known(table, table.twins()):
        raise ValueError(
            "solving with open cards needs all the cards, but some are written as ?, "
            "and the typed moves do not tell who holds them: write them in"
        )
    return solver(table)


def open_values_if_any(table: Table, twins: Sequence[Table]) -> dict[int, float]:
    """`twins` are other guesses at a typed game's open cards."""
    if kit_of(table.game).solver and _is_round_known(table, twins):
        with suppress(ValueError):
            return open_values(table)
    return {}


def _is_round_known(table: Table, twins: Sequence[Table]) -> bool:
    return all(np.array_equal(twin.state(), table.state()) for twin in twins)

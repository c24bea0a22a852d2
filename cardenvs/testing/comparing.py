"""How two tables differ: as a whole, for one seat, or as they are played on."""

import re
from itertools import islice

from cardenvs.play.table import Table
from cardenvs.render import narration
from cardenvs.testing.faults import (
    Fault,
    array_difference,
    first_of,
    text_difference,
    value_difference,
)
from cardenvs.testing.trial import LONGEST_EPISODE, positions


def words(text: str) -> list[str]:
    """A line without regard to order, as a hand may be shown in the order of the deal."""
    return sorted(re.findall(r"\w+|\S", text))


def view_difference(table: Table, twin: Table, seat: int, in_order: bool = True) -> str | None:
    """In what the seat is shown now, apart from the picture."""
    game, tidy = table.game, str if in_order else words
    masks = (_legal_names(each) if seat == each.player else [] for each in (table, twin))
    told = (
        "\n".join(narration.last_move(game, each._latest_scene(seat))) for each in (table, twin)
    )
    return first_of(
        {
            "the seat to act": value_difference(table.player, twin.player),
            "the observation": array_difference(
                game.layout, table.observe(seat), twin.observe(seat)
            ),
            "the action mask": value_difference(*masks),
            "the text": text_difference(table.render(seat), twin.render(seat), tidy),
            "the telling of the last move": text_difference(next(told), next(told), tidy),
        }
    )


def table_difference(table: Table, twin: Table) -> str | None:
    """In the state, the legal actions and the rewards."""
    return first_of(
        {
            "the seat to act": value_difference(table.player, twin.player),
            "the state": array_difference(table.game.state_layout, table.state(), twin.state()),
            "the list of legal actions": value_difference(_legal_names(table), _legal_names(twin)),
            "the score": value_difference(table.returns.tolist(), twin.returns.tolist()),
        }
    )


def play_on_alike(
    table: Table, twin: Table, what: str, seed: int = 0, moves: int = LONGEST_EPISODE
) -> int:
    """Make the same random moves at both. Returns the number of positions compared."""
    compared = 0
    for _ in islice(zip(positions(table, seed), positions(twin, seed), strict=False), moves + 1):
        if difference := table_difference(table, twin):
            raise Fault(f"{what}: {difference}", table)
        compared += 1
    if difference := text_difference(table.render(), twin.render()):
        raise Fault(f"{what}: the text differs {difference}", table)
    return compared


def _legal_names(table: Table) -> list[str]:
    return [table.game.action_names[action] for action in table.legal_actions()]

"""What an agent would do at a table, beside the search's value of each action."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

from cardagents.intervals import margin
from cardagents.policies.agent import AgentLike
from cardagents.policies.catalog import make
from cardagents.searching.lookahead import outcomes_in_worlds
from cardenvs import Table
from cardenvs.engine.chance import checked_seed
from cardenvs.support.checks import whole_number

FORMAT_VERSION = 1
MAX_WORLDS = 100_000


class ActionValue(NamedTuple):
    """What one legal action is worth, as an entry of `Advice.values`.

    Attributes:
        action: The action's name.
        value: The seat's mean reward for this round if it takes that action.
        margin: Half the width of the 95% interval of its distance from the best value. A distance
            below this may be chance.
    """

    action: str
    value: float
    margin: float


@dataclass(frozen=True)
class Advice:
    """What an agent would do at a table, beside what each action is worth. Made by `advise`.

    Attributes:
        seat: The seat to act.
        agent: The agent's name.
        choice: The name of the action that it chose, which need not have the best value.
        values: An `ActionValue` for each legal action, from the best.
    """

    seat: int
    agent: str
    choice: str
    values: tuple[ActionValue, ...]

    def to_dict(self) -> dict[str, Any]:
        """Return the advice as values that JSON can hold."""
        values = [value._asdict() for value in self.values]
        return {"format": FORMAT_VERSION, **vars(self), "values": values}


def advise(
    table: Table, agent: "AgentLike" = "search", *, worlds: int = 2000, seed: int | None = 0
) -> Advice:
    """Ask an agent for its move, and estimate what each legal action is worth.

    The estimates use only what the seat to act knows. Each action is tried in the same worlds,
    which are ways that the hidden cards could lie. The heuristic then plays the round out in all
    seats, whichever agent was asked, so the values hold for such players. A game without a
    heuristic is played out at random.

    Args:
        table: A table whose episode is not over. It does not change.
        agent: The agent to ask, as `make` takes it.
        worlds: How many worlds to draw, from 2 to 100,000.
        seed: Fixes the worlds, and the chance of an agent given by name. `None` draws one.

    Returns:
        The agent's choice and the values.

    Raises:
        ValueError: If the episode is over, `worlds` is out of range, the agent is unknown, or the
            game cannot resample.
        TypeError: If `table` is no `Table`.
        IllegalAction: If the agent chooses an illegal action.
    """
    if not isinstance(table, Table):
        raise TypeError(f"table must be a Table, not {table!r}")
    worlds, seed = whole_number("worlds", worlds, 2, MAX_WORLDS), checked_seed(seed)
    adviser, names, legal = (
        make(agent, table.game, seed),
        table.game.action_names,
        table.legal_actions(),
    )
    choice = adviser.act(table)
    table.copy().play(choice)  # which refuses an illegal one
    outcomes = outcomes_in_worlds(table, worlds, seed)[:, legal].T.astype(float)
    best = outcomes[outcomes.mean(axis=1).argmax()]
    values = [
        ActionValue(names[action], math.fsum(row) / worlds, margin(row - best))
        for action, row in zip(legal, outcomes, strict=True)
    ]
    values.sort(key=lambda each: -each.value)
    return Advice(table.player, adviser.name, names[choice], tuple(values))

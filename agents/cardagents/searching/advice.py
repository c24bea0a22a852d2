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
    action: str
    value: float  # the seat's mean reward for this round
    margin: float  # of the 95% interval of its distance from the best value


@dataclass(frozen=True)
class Advice:
    seat: int
    agent: str
    choice: str
    values: tuple[ActionValue, ...]  # of the legal actions, from the best

    def to_dict(self) -> dict[str, Any]:
        values = [value._asdict() for value in self.values]
        return {"format": FORMAT_VERSION, **vars(self), "values": values}


def advise(
    table: Table, agent: AgentLike = "search", *, worlds: int = 2000, seed: int | None = 0
) -> Advice:
    """The values use only what the seat to act knows: each action meets the same `worlds`."""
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

"""What an agent would do at a table, beside the value of each action."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from cardagents.agent.base import Agent, act_fairly
from cardagents.agent.catalog import make
from cardagents.agent.protocols import AgentLike
from cardagents.intervals import margin
from cardagents.searching.expert import strongest
from cardagents.searching.lookahead import tried_in_worlds
from cardagents.searching.parts import Tried, TriesActions
from cardenvs import Table
from cardenvs.engine.chance import RESAMPLING, checked_seed, stream_key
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
    table: Table, agent: "AgentLike | None" = None, *, worlds: int = 2000, seed: int | None = 0
) -> Advice:
    """Ask an agent for its move, and estimate what each legal action is worth.

    The estimates use only what the seat to act knows. Each action is tried in the same worlds,
    which are ways that the hidden cards could lie, and the round is played out. The expert and any
    other `GuidedSearch` do this with their own belief and policy. For all other agents the
    heuristic plays all seats, or chance does in a game that has none.

    Args:
        table: A table whose episode is not over. It does not change.
        agent: The agent to ask, as `make` takes it. By default it is the strongest that fits the
            game's options: `expert`, or else `search`.
        worlds: How many worlds to draw, from 2 to 100,000.
        seed: Fixes the worlds, and the chance of an agent given by name. `None` draws one.

    Returns:
        The agent's choice and the values.

    Raises:
        ValueError: If the episode is over, `worlds` is out of range, the agent is unknown, the
            game cannot resample, or the seat has seen a card that a typed game leaves open.
        TypeError: If `table` is no `Table`.
        IllegalAction: If the agent chooses an illegal action.
    """
    if not isinstance(table, Table):
        raise TypeError(f"table must be a Table, not {table!r}")
    worlds, seed = whole_number("worlds", worlds, 2, MAX_WORLDS), checked_seed(seed)
    if not table.done and table.is_view_guessed(table.twins()):
        raise ValueError(
            f"seat {table.player} is to act, and has seen some of the cards written as ?: "
            "fill those in"
        )
    adviser = make(strongest(table.game) if agent is None else agent, table.game, seed)
    choice = act_fairly(adviser, table)
    table.copy().play(choice)  # which refuses an illegal one
    names, legal = table.game.action_names, table.legal_actions()
    tried = tried_out(table, legal, adviser, worlds, seed)
    values = action_values([names[action] for action in legal], tried)
    return Advice(table.player, adviser.name, names[choice], values)


def tried_out(table: Table, actions: list[int], adviser: Agent, worlds: int, seed: int) -> Tried:
    if not isinstance(adviser, TriesActions):
        return tried_in_worlds(table, actions, worlds, seed)
    tried = adviser.try_out(table, actions, worlds, stream_key(seed, RESAMPLING))
    if not tried.weights.any():
        raise ValueError(f"the belief of {adviser.name!r} gave no weight to any of {worlds} worlds")
    return tried


def action_values(names: list[str], tried: Tried) -> tuple[ActionValue, ...]:
    """From the best."""
    outcomes, weights = tried.outcomes, tried.weights / tried.weights.mean()
    means = [math.fsum(row * weights) / len(weights) for row in outcomes.T]
    best, span = int(np.argmax(means)), float(np.ptp(outcomes))
    behind = outcomes - means - (outcomes - means)[:, [best]]
    values = [
        ActionValue(name, mean, margin(row * weights, span * (name != names[best])))
        for name, mean, row in zip(names, means, behind.T, strict=True)
    ]
    return tuple(sorted(values, key=lambda each: -each.value))

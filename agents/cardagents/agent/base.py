"""What an agent is, and how it is asked."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from inspect import isfunction
from typing import Any

import numpy as np

from cardagents.agent.answers import action_ids, refusal
from cardagents.agent.needs import CAUTIOUS, Needs, derived, needs_of
from cardagents.agent.protocols import Extras, Tempered
from cardenvs import Table, Turn
from cardenvs.support.arrays import Floats, Ints

RAISED_IN_USERS_CODE = "Raised in the"


class Agent(ABC):
    """Something that chooses actions, as `cardagents.make` returns it.

    A subclass writes `act_batch`, and gets `act` from it. You need not subclass it: wherever an
    agent is wanted, any object with `act_batch(turn)` or `act(table)` will do, as will a function
    of observations and action masks.

    Attributes:
        needs: What it needs of whoever asks it. A subclass keeps those of its parent as long as it
            replaces none of the parent's methods, so an empty one is just as fast.
    """

    needs: Needs = CAUTIOUS

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        declarer = next(base for base in cls.__mro__ if "needs" in vars(base))
        if declarer is not Agent and _replaces_a_method(cls, declarer):
            cls.needs = derived(partial(_doubted, cls))

    @property
    def name(self) -> str:
        """What results call this agent. By default it is the name of its class."""
        return type(self).__name__

    @abstractmethod
    def act_batch(self, turn: Turn) -> Ints:
        """Choose an action at each of several tables.

        Args:
            turn: The pending decisions, as from `Batch.turn`.

        Returns:
            A legal action id for each of the turn's tables. An agent of your own may give names.
        """

    def act(self, table: Table) -> int:
        """Choose an action at one table, without playing it.

        Args:
            table: A table whose episode is not over.

        Returns:
            An action id for the seat to act. It is not checked to be legal.

        Raises:
            ValueError: If the episode is over, or `act_batch` does not give exactly one action.
            TypeError: If `act_batch` gives something other than integers or names.
            IllegalAction: If it gives a name that is no action's.
        """
        if (action := _compiled_choice(self, table)) is not None:
            return action
        return int(decide(self, table.turn(needs_of(self).window))[0][0])

    def probabilities(self, turn: Turn) -> Floats:
        """Give the chance with which it plays each action.

        The built-in agents and networks give their true policy. An agent of your own that has no
        such method gets a 1 for the action that it chooses, which is right if it never draws lots.

        Args:
            turn: The pending decisions, as from `Batch.turn`.

        Returns:
            A float64 array with a row for each table and a column for each action. A row sums to 1.

        Raises:
            IllegalAction: If the choice that gets the 1 is no action of the game.
        """
        return certain(turn, decide(self, turn)[0])


class Wrapper(Agent):
    """An agent whose `answer` comes from a user's `actor`, and is yet to be checked."""

    actor: Any

    @abstractmethod
    def answer(self, turn: Turn) -> Any: ...

    def act_batch(self, turn: Turn) -> Ints:
        return decide(self, turn)[0]


def _replaces_a_method(subclass: type, parent: type) -> bool:
    return any(
        isfunction(method := getattr(parent, name)) and getattr(subclass, name) is not method
        for name in dir(parent)
        if not name.startswith("__")
    )


def _doubted(subclass: Any, agent: Any) -> Needs:
    """What still holds of its parent's needs, whatever the new method does."""
    needs = super(subclass, agent).needs
    return Needs(events=needs.events, tables=needs.tables) if isinstance(needs, Needs) else needs


def decide(agent: Agent, turn: Turn, nonsense: dict[int, str] | None = None) -> tuple[Ints, Extras]:
    """With `nonsense`, answers that are no action go there by their index, and do not raise."""
    actions: Any = agent.answer(turn) if isinstance(agent, Wrapper) else agent.act_batch(turn)
    extras = None
    if isinstance(actions, tuple | list) and actions and np.ndim(actions[0]):
        if len(actions) != 2 or not isinstance(actions[1], Mapping | None):
            raise TypeError(
                f"agent {agent.name!r} must return its actions, or its actions and a dict of "
                f"extras, not a {type(actions).__name__} of {len(actions)} arrays"
            )
        actions, extras = actions
    return action_ids(agent.name, actions, turn, nonsense), extras or {}


def act_fairly(agent: Agent, table: Table, row: int = 0) -> int:
    """As `act`, where the agent is judged or is an opponent, and so must not get the true table."""
    if (action := _compiled_choice(agent, table)) is not None:
        return action
    turn = fair_turn(agent, table)
    turn.row += row
    return int(decide(agent, turn)[0][0])


def _compiled_choice(agent: Any, table: Table) -> int | None:
    """A shortcut for the agents that choose on records, which spares making a turn."""
    if not hasattr(agent, "choose_on_records") or needs_of(agent).python or table.done:
        return None
    agent.check_game(game := table.game)
    return int(agent.choose_on_records(game, table.records).item())


def fair_turn(agent: Agent, table: Table) -> Turn:
    return table.turn(needs_of(agent).window).veil()


def actor_of(agent: Agent) -> object:
    """What the user gave, which each `make` wraps anew."""
    return agent.actor if isinstance(agent, Wrapper) else agent


def at_temperature(agent: Agent, temperature: float) -> Agent:
    """A network that plays its likeliest action, as one that samples. Others stay the same."""
    return agent.at_temperature(temperature) if isinstance(agent, Tempered) else agent


@contextmanager
def users_code(what: str) -> Iterator[None]:
    """An error in it gets a note that says so, and the command then shows its traceback."""
    try:
        yield
    except Exception as error:
        error.add_note(f"{RAISED_IN_USERS_CODE} {what}")
        raise


def certain(turn: Turn, actions: Ints) -> Floats:
    """The probabilities of an agent that is sure to play these."""
    names = turn.game.action_names
    for index in np.flatnonzero((actions < 0) | (actions >= len(names)))[:1].tolist():
        raise refusal(turn, index, int(actions[index]))
    return np.asarray(np.arange(len(names)) == actions[:, None], np.float64)

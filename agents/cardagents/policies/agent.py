"""What an agent is."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, Protocol, TypeAlias, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike

from cardenvs import Table, Turn
from cardenvs.support.arrays import Bytes, Ints
from cardenvs.support.checks import integers
from cardenvs.support.files import PathLike

RAISED_IN_AGENT = "Raised in the agent"

Extras: TypeAlias = Mapping[str, ArrayLike]
# The actions, alone or with arrays of the agent's own that a `Collector` is to keep.
Decisions: TypeAlias = ArrayLike | tuple[ArrayLike, Extras | None]


@runtime_checkable
class BatchActor(Protocol):
    def act_batch(self, turn: Turn, /) -> Decisions: ...


PolicyFunction: TypeAlias = Callable[[Bytes, Bytes], Decisions]
AgentLike: TypeAlias = PathLike | BatchActor | PolicyFunction
"""All that `make` takes: a name or a path, an object with `act_batch`, or a function."""


class Agent(ABC):
    """Something that chooses actions, as `cardagents.make` returns it.

    A subclass writes `act_batch`, and gets `act` from it. You need not subclass it: wherever an
    agent is wanted, any object with `act_batch` will do, as will a function of observations and
    action masks.
    """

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
            A legal action id for each of the turn's tables.
        """

    def act(self, table: Table) -> int:
        """Choose an action at one table, without playing it.

        Args:
            table: A table whose episode is not over.

        Returns:
            An action id for the seat to act. It is not checked to be legal.

        Raises:
            ValueError: If the episode is over, or `act_batch` does not give exactly one action.
            TypeError: If `act_batch` gives something other than integers.
        """
        return int(self._decide(table.turn())[0][0])

    def _answer(self, turn: Turn) -> Decisions:
        return self.act_batch(turn)

    def _decide(self, turn: Turn) -> tuple[Ints, Extras]:
        actions: Any = self._answer(turn)
        extras = None
        if isinstance(actions, tuple | list) and actions and np.ndim(actions[0]):
            if len(actions) != 2 or not isinstance(actions[1], Mapping | None):
                raise TypeError(
                    f"agent {self.name!r} must return its actions, or its actions and a dict of "
                    f"extras, not a {type(actions).__name__} of {len(actions)} arrays"
                )
            actions, extras = actions
        return integers(f"the actions of agent {self.name!r}", actions, len(turn)), extras or {}


class UsersAgent(Agent):
    """An object with `act_batch`, or a function of observations and masks, as an `Agent`."""

    def __init__(self, actor: BatchActor | PolicyFunction, name: str | None = None) -> None:
        self._actor = actor
        self._name = name or getattr(
            actor, "name", getattr(actor, "__name__", type(actor).__name__)
        )

    @property
    def name(self) -> str:
        return str(self._name)

    def act_batch(self, turn: Turn) -> Ints:
        return self._decide(turn)[0]

    def _answer(self, turn: Turn) -> Decisions:
        try:
            if isinstance(self._actor, BatchActor):
                return self._actor.act_batch(turn)
            return self._actor(turn.observation, turn.action_mask)
        except Exception as error:
            error.add_note(f"{RAISED_IN_AGENT} {self.name!r}")
            raise

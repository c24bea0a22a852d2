"""What an agent is."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Protocol, TypeAlias, runtime_checkable

from numpy.typing import ArrayLike

from cardenvs import Table, Turn
from cardenvs.core.checks import integers
from cardenvs.core.struct import Bytes, Ints


@runtime_checkable
class BatchActor(Protocol):
    def act_batch(self, turn: Turn, /) -> ArrayLike: ...


PolicyFunction: TypeAlias = Callable[[Bytes, Bytes], ArrayLike]
AgentLike: TypeAlias = str | BatchActor | PolicyFunction


class Agent(ABC):
    """Chooses actions. A subclass writes `act_batch` and gets `act` from it."""

    @property
    def name(self) -> str:
        """What results call this agent."""
        return type(self).__name__

    @abstractmethod
    def act_batch(self, turn: Turn) -> Ints:
        """An action id for each of the turn's tables."""

    def act(self, table: Table) -> int:
        """An action id for the seat to act."""
        return int(self.act_batch(table.turn())[0])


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
        if isinstance(self._actor, BatchActor):
            actions = self._actor.act_batch(turn)
        else:
            actions = self._actor(turn.observation, turn.action_mask)
        return integers(f"the actions of agent {self.name!r}", actions, len(turn))

"""The ways to be an agent, and what else an agent may offer. None needs to be inherited."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol, Self, SupportsIndex, TypeAlias, runtime_checkable

from numpy.typing import ArrayLike

from cardenvs import Table, Turn
from cardenvs.support.arrays import Bytes
from cardenvs.support.files import PathLike

Extras: TypeAlias = Mapping[str, ArrayLike]
# The actions, alone or with arrays of the agent's own that a `Collector` is to keep.
Decisions: TypeAlias = ArrayLike | tuple[ArrayLike, Extras | None]


@runtime_checkable
class BatchActor(Protocol):
    def act_batch(self, turn: Turn, /) -> Decisions: ...


@runtime_checkable
class TableActor(Protocol):
    def act(self, table: Table, /) -> SupportsIndex | str: ...


class ViewActor(Protocol):
    def act(self, observations: Bytes, action_masks: Bytes, /) -> Decisions: ...


@runtime_checkable
class MixedActor(Protocol):
    def probabilities(self, turn: Turn, /) -> ArrayLike: ...


@runtime_checkable
class OpenSpielPolicy(Protocol):
    def action_probabilities(self, state: Any, /) -> Any: ...


PolicyFunction: TypeAlias = Callable[[Bytes, Bytes], Decisions]
AgentLike: TypeAlias = (
    PathLike | BatchActor | TableActor | ViewActor | MixedActor | OpenSpielPolicy | PolicyFunction
)
"""All that `make` takes: a name or a path, an object with a method that it knows, or a function."""


@runtime_checkable
class Tempered(Protocol):
    def at_temperature(self, temperature: float, /) -> Self:
        """A twin that samples its actions, if this agent would play its likeliest."""


@runtime_checkable
class Digested(Protocol):
    def digest(self) -> dict[str, str]:
        """By what each is of, texts that change whenever its play does."""


@runtime_checkable
class MadeOfParts(Protocol):
    @property
    def search_parts(self) -> Sequence[object]:
        """The agents and estimates on which its play depends."""

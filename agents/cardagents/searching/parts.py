"""What a search takes from outside and what it gives. A part answers for many tables at once."""

import os
import reprlib
from typing import NamedTuple, Protocol, TypeAlias, TypeGuard, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike

from cardagents.agent.base import Agent
from cardagents.agent.catalog import make
from cardagents.agent.needs import needs_of
from cardagents.networks.rounded_agents import Roundable
from cardenvs import Batch, Game, Table, Turn
from cardenvs.support.arrays import Floats, Ints, Records


@runtime_checkable
class Value(Protocol):
    def value(self, turn: Turn, /) -> ArrayLike:
        """For each table, the reward that the seat to act expects until the episode ends."""


@runtime_checkable
class DrawsWorlds(Protocol):
    def worlds(self, turn: Turn, repeats: int, seed: int, /) -> Batch:
        """As `Turn.worlds`, but each world as often as it is likely."""


@runtime_checkable
class WeightsWorlds(Protocol):
    def weights(self, worlds: Turn, /) -> ArrayLike:
        """For each of some uniform worlds of one decision, how likely it is, on one scale."""


@runtime_checkable
class PredictsCards(Protocol):
    def belief(self, turn: Turn, /) -> ArrayLike:
        """As a network's belief head: the chance of each count of each hidden entry."""


Belief: TypeAlias = DrawsWorlds | WeightsWorlds | PredictsCards


class Tried(NamedTuple):
    """Some actions of a decision, played out in some worlds."""

    worlds: Records
    weights: Floats
    outcomes: Floats  # (worlds, actions): what the round pays


class Searched(NamedTuple):
    """What a search makes of a turn, with a row for each table."""

    actions: Ints
    # By action: what it is expected to earn more than the choice of the search's heuristic or
    # policy. It is NaN for one that was not tried, such as an illegal one.
    gains: Floats

    @classmethod
    def blank(cls, tables: int, game: Game) -> "Searched":
        return cls(np.empty(tables, np.int64), np.full((tables, game.num_actions), np.nan))


@runtime_checkable
class TriesActions(Protocol):
    """A search whose own worlds and trials give the values in advice and analyses."""

    def try_out(self, table: Table, actions: list[int], worlds: int, key: int, /) -> Tried: ...


def if_named(part: object, game: Game, seed: int) -> object:
    """A name or a path gives that agent. Any other part stays as it is."""
    return make(part, game, seed) if isinstance(part, str | os.PathLike) else part


def is_network(part: object) -> TypeGuard[Roundable]:
    """One whose layers the library may run in place of its methods."""
    return not needs_of(part).python and isinstance(part, Roundable)


def rounded(agent: Agent, game: Game) -> Agent:
    """Any other agent than such a network stays as it is."""
    if not is_network(agent):
        return agent
    agent.check_game(game)
    return agent.rounded()


def value_of(part: object, game: Game, *, may_see_all: bool) -> Value:
    if is_network(part):
        part.check_game(game)
        return part.rounded_value(may_see_all)
    if not isinstance(part, Value):
        raise TypeError(
            f"a value is a network or an object with value(turn), not {shown_part(part)}"
        )
    return part


def shown_part(part: object) -> str:
    return f"the agent {part.name!r}" if isinstance(part, Agent) else reprlib.repr(part)


def chances_of(agent: Agent, turn: Turn) -> Floats:
    """Its `probabilities`, which a user's subclass may give in any form."""
    shape = len(turn), turn.game.num_actions
    return checked_answer("probabilities", agent.probabilities(turn), shape, least=0)


def checked_answer(
    method: str, answer: ArrayLike, shape: tuple[int, ...], least: float = -np.inf
) -> Floats:
    numbers = np.array(answer, np.float64, order="C")  # a copy, as compiled code takes no other
    if numbers.shape != shape:
        raise ValueError(f"{method} must give an array of shape {shape}, not {numbers.shape}")
    if (is_bad := ~np.isfinite(numbers) | (numbers < least)).any():
        floor = f" of at least {least:g}" * (least > -np.inf)
        raise ValueError(f"{method} must give finite numbers{floor}, not {numbers[is_bad][0]:g}")
    return numbers

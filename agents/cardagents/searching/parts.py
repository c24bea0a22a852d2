"""What a guided search takes from outside. Each part answers for many tables at once."""

import os
import reprlib
from typing import NamedTuple, Protocol, TypeAlias, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike

from cardagents.agent.base import Agent
from cardagents.agent.catalog import make
from cardenvs import Batch, Game, Turn
from cardenvs.support.arrays import Floats, Records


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


def if_named(part: object, game: Game, seed: int) -> object:
    """A name or a path gives that agent. Any other part stays as it is."""
    return make(part, game, seed) if isinstance(part, str | os.PathLike) else part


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

"""What an agent is."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from typing import Any, Protocol, Self, SupportsIndex, TypeAlias, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike

from cardagents.agent.answers import action_ids, check_probabilities, refusal
from cardenvs import Game, Table, Turn
from cardenvs.engine import chance
from cardenvs.play import access
from cardenvs.support.arrays import Bytes, Floats, Ints
from cardenvs.support.files import PathLike

RAISED_IN_USERS_CODE = "Raised in the"
RAISED_IN_AGENT = f"{RAISED_IN_USERS_CODE} agent"

Extras: TypeAlias = Mapping[str, ArrayLike]
# The actions, alone or with arrays of the agent's own that a `Collector` is to keep.
Decisions: TypeAlias = ArrayLike | tuple[ArrayLike, Extras | None]


@runtime_checkable
class BatchActor(Protocol):
    def act_batch(self, turn: Turn, /) -> Decisions: ...


@runtime_checkable
class TableActor(Protocol):
    def act(self, table: Table, /) -> SupportsIndex | str: ...


@runtime_checkable
class MixedActor(Protocol):
    def probabilities(self, turn: Turn, /) -> ArrayLike: ...


@runtime_checkable
class OpenSpielPolicy(Protocol):
    def action_probabilities(self, state: Any, /) -> Any: ...


PolicyFunction: TypeAlias = Callable[[Bytes, Bytes], Decisions]
AgentLike: TypeAlias = (
    PathLike | BatchActor | TableActor | MixedActor | OpenSpielPolicy | PolicyFunction
)
"""All that `make` takes: a name or a path, an object with a method that it knows, or a function."""


class Agent(ABC):
    """Something that chooses actions, as `cardagents.make` returns it.

    A subclass writes `act_batch`, and gets `act` from it. You need not subclass it: wherever an
    agent is wanted, any object with `act_batch(turn)` or `act(table)` will do, as will a function
    of observations and action masks.
    """

    _events_needed = 0  # without which it cannot choose
    _is_built_in = False
    _reads_history = True  # or may

    @property
    def _is_shareable(self) -> bool:
        """Whether any thread may call it. A user's subclass may have added a memory."""
        return self._is_built_in and type(self).__module__.startswith("cardagents.")

    @property
    def _is_slow(self) -> bool:
        return self._fewest_for_a_thread == 1

    @property
    def _fewest_for_a_thread(self) -> int | None:
        """Of its decisions, so many take longer than it does to hand them to a thread."""
        return None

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
        return int(self._decide(table.turn())[0][0])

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
        actions = self._decide(turn)[0]
        return certain(turn, actions)

    def _at_temperature(self, temperature: float) -> Self:
        """A network that plays its likeliest action, as one that samples. Others stay the same."""
        return self

    def _act_fairly(self, table: Table, row: int = 0) -> int:
        """As `act`, where it is judged or is an opponent, and so must not get the true table."""
        if self._is_shareable:
            return self.act(table)
        turn = self._fair_turn(table)
        turn.row += row
        return int(self._decide(turn)[0][0])

    def _fair_turn(self, table: Table) -> Turn:
        return access.veiled(table.turn(max(self._events_needed, access.USUAL_WINDOW)))

    def _answer(self, turn: Turn) -> Decisions:
        return self.act_batch(turn)

    def _decide(self, turn: Turn, nonsense: dict[int, str] | None = None) -> tuple[Ints, Extras]:
        """With `nonsense`, answers that are no action go there by their index, and do not raise."""
        actions: Any = self._answer(turn)
        extras = None
        if isinstance(actions, tuple | list) and actions and np.ndim(actions[0]):
            if len(actions) != 2 or not isinstance(actions[1], Mapping | None):
                raise TypeError(
                    f"agent {self.name!r} must return its actions, or its actions and a dict of "
                    f"extras, not a {type(actions).__name__} of {len(actions)} arrays"
                )
            actions, extras = actions
        return action_ids(self.name, actions, turn, nonsense), extras or {}


class UsersAgent(Agent):
    """An object with `act_batch`, or a function of observations and masks, as an `Agent`."""

    def __init__(self, actor: Any, name: str | None = None) -> None:
        self._actor = actor
        self._name = name or getattr(
            actor, "name", getattr(actor, "__name__", type(actor).__name__)
        )
        self._reads_history = not self.is_function

    @property
    def name(self) -> str:
        return str(self._name)

    def act_batch(self, turn: Turn) -> Ints:
        return self._decide(turn)[0]

    @cached_property
    def is_function(self) -> bool:
        return type(self) is UsersAgent and not isinstance(self._actor, BatchActor)

    def probabilities(self, turn: Turn) -> Floats:
        if not callable(own := getattr(self._actor, "probabilities", None)):
            return super().probabilities(turn)
        with self._named_in_errors():
            chances = np.array(own(turn), np.float64)
        check_probabilities(self.name, chances, turn)
        return chances

    def _answer(self, turn: Turn) -> Any:
        with self._named_in_errors():
            if self.is_function:
                return self._actor(turn.observation, turn.action_mask)
            return self._actor.act_batch(turn)

    def _named_in_errors(self) -> AbstractContextManager[None]:
        return users_code(f"agent {self.name!r}")


class TableAgent(UsersAgent):
    """An object with `act(table)`. It gets a resampled table, so it cannot cheat.

    That world depends on the agent's seed, the episode and the move, and not on the batch.
    """

    def __init__(self, actor: TableActor, game: Game, seed: int, name: str | None = None) -> None:
        access.spec_of(game).require("resample", "retell")
        super().__init__(actor, name)
        self._seed = seed

    def _answer(self, turn: Turn) -> Any:
        # As objects, or a list that it answers with would be taken for several actions.
        answers = np.empty(len(turn), object)
        for index, move in enumerate(access.states_of(turn)[["key", "episode", "moves"]].tolist()):
            entropy = np.random.SeedSequence(
                [self._seed, chance.AGENTS, *(n % 2**64 for n in move)]
            )
            world = turn.table(index, int(entropy.generate_state(1, np.uint64)[0]))
            with self._named_in_errors():
                answers[index] = self._actor.act(world)
        return answers


def actor_of(agent: Agent) -> object:
    """What the user gave, which each `make` wraps anew."""
    return agent._actor if isinstance(agent, UsersAgent) else agent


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

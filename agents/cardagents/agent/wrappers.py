"""A user's object or function as an `Agent`, by the method that it has."""

from contextlib import AbstractContextManager
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from cardagents.agent.answers import check_probabilities
from cardagents.agent.base import Wrapper, users_code
from cardagents.agent.game_agent import key_of
from cardagents.agent.lots import draw
from cardagents.agent.needs import Needs, needs_of
from cardenvs import Game, Turn
from cardenvs.support.arrays import Floats, Ints


class UsersAgent(Wrapper):
    """An object with `act_batch`."""

    needs = Needs()  # unless the object declares its own

    def __init__(self, actor: Any, game: Game, seed: int, name: str | None = None) -> None:
        self.actor, self._seed = actor, seed
        self._name = name or getattr(
            actor, "name", getattr(actor, "__name__", type(actor).__name__)
        )
        usual = self.needs
        needs = needs_of(actor, usual)
        least = {"events": max(needs.events, usual.events), "tables": needs.tables or usual.tables}
        self.needs = replace(needs, **least, python=True, cpu=True)  # type: ignore[arg-type]
        if usual.tables:
            game.spec.require("resample", "retell")

    @property
    def name(self) -> str:
        return str(self._name)

    def answer(self, turn: Turn) -> Any:
        with self._named_in_errors():
            return self.actor.act_batch(turn)

    def probabilities(self, turn: Turn) -> Floats:
        if not callable(own := getattr(self.actor, "probabilities", None)):
            return super().probabilities(turn)
        with self._named_in_errors():
            chances = np.array(own(turn), np.float64)
        check_probabilities(self.name, chances, turn)
        return chances

    def _named_in_errors(self) -> AbstractContextManager[None]:
        return users_code(f"agent {self.name!r}")


class FunctionAgent(UsersAgent):
    """A function of observations and masks."""

    needs = Needs(history=False)

    def answer(self, turn: Turn) -> Any:
        with self._named_in_errors():
            return self.actor(turn.observation, turn.action_mask)


class ViewAgent(UsersAgent):
    """An object whose `act` is such a function."""

    needs = Needs(history=False)

    def answer(self, turn: Turn) -> Any:
        with self._named_in_errors():
            return self.actor.act(turn.observation, turn.action_mask)


class MixedAgent(UsersAgent):
    """An object that has `probabilities(turn)` and nothing else."""

    needs = Needs()

    @cached_property
    def _key(self) -> int:
        return key_of(self._seed)

    def answer(self, turn: Turn) -> Ints:
        return draw(turn, self.probabilities(turn), self._key)


class TableAgent(UsersAgent):
    """An object with `act(table)`. It gets a resampled table, so it cannot cheat.

    That world depends on the agent's seed, the episode and the move, and not on the batch.
    """

    needs = Needs(history=False, tables=True)

    def answer(self, turn: Turn) -> Any:
        # As objects, or a list that it answers with would be taken for several actions.
        answers = np.empty(len(turn), object)
        worlds = turn.tables(self._seed)
        with self._named_in_errors():
            for index, world in enumerate(worlds):
                answers[index] = self.actor.act(world)
        return answers

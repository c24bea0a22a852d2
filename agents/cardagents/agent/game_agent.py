"""What the built-in agents share: a name, a game and a seed."""

from __future__ import annotations

from abc import abstractmethod

from cardagents.agent.base import Agent, certain
from cardenvs import Game, Turn
from cardenvs.engine import chance
from cardenvs.play.turn import true_records
from cardenvs.support.arrays import Floats, Ints, Records


class GameAgent(Agent):
    """A built-in agent, which is made for one game.

    Its chance depends on its seed, the deal and the number of the move, and on nothing else.
    """

    def __init__(self, name: str, game: Game, seed: int | None) -> None:
        self._name, self._game, self._key = name, game, key_of(seed)

    @property
    def name(self) -> str:
        return self._name

    def check_game(self, game: Game) -> None:
        """Raise `ValueError` unless it can play this `game`, with its options."""
        if game != self._game:
            raise ValueError(f"agent {self.name!r} was made for {self._game!r}, not for {game!r}")

    def _checked(self, turn: Turn, method: str) -> Turn:
        self.check_game(checked_turn(turn, method).game)
        return turn


class RecordAgent(GameAgent):
    """It chooses from the tables' records, and so plays under any options of its game."""

    def act_batch(self, turn: Turn) -> Ints:
        return self.choose_on_records(self._checked(turn, "act_batch").game, true_records(turn))

    def probabilities(self, turn: Turn) -> Floats:
        return certain(turn, self.act_batch(self._checked(turn, "probabilities")))

    def check_game(self, game: Game) -> None:
        if game.id != self._game.id:
            raise ValueError(f"this agent was made for {self._game.id}, not for {game.id}")

    @abstractmethod
    def choose_on_records(self, game: Game, states: Records) -> Ints: ...


def checked_turn(turn: object, method: str) -> Turn:
    if not isinstance(turn, Turn):
        raise TypeError(f"{method} takes a Turn, such as batch.turn(), not {type(turn).__name__}")
    return turn


def key_of(seed: int | None) -> int:
    return chance.stream_key(chance.checked_seed(seed), chance.AGENTS)

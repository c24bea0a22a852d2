"""Agents whose choice is a kernel function of one table's record, and the lots of all agents."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, TypeAlias

import numpy as np

from cardagents.agent.base import Agent, certain
from cardagents.agent.needs import COMPILED, Needs, needs_of
from cardagents.agent.sampling import sample
from cardenvs import Game, Table, Turn
from cardenvs.compiler.cache import specialise
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.views import rules_at, state_at
from cardenvs.engine import chance, flow
from cardenvs.engine.chance import CHOICES, derive
from cardenvs.engine.contract import BaseRules, BaseState
from cardenvs.engine.rolls import episode_stream
from cardenvs.engine.spec import GameSpec
from cardenvs.play.turn import true_records
from cardenvs.support.arrays import Floats, Ints, Records

# (state, rules) -> a legal action of the seat to act
Heuristic: TypeAlias = Callable[[Any, Any], int]
# The same with a random number as a third argument, as the compiled loops call it.
Policy: TypeAlias = Callable[[Any, Any, int], int]

MOVES_A_CALL = 500_000  # of a compiled loop, so that Ctrl-C gets through
IN_PYTHON, AT_RANDOM, BY_POLICY = range(3)  # the ways for an agent to play in such a loop

_RANDOM = replace(COMPILED, lots="stated")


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
        return self._choose(self._checked(turn, "act_batch").game, true_records(turn))

    def act(self, table: Table) -> int:
        if table.done or needs_of(self).python:
            return super().act(table)
        self.check_game(table.game)
        return int(self._choose(table.game, table.records)[0])

    def probabilities(self, turn: Turn) -> Floats:
        return certain(turn, self.act_batch(self._checked(turn, "probabilities")))

    def check_game(self, game: Game) -> None:
        if game.id != self._game.id:
            raise ValueError(f"this agent was made for {self._game.id}, not for {game.id}")

    @abstractmethod
    def _choose(self, game: Game, states: Records) -> Ints: ...


class KernelAgent(RecordAgent):
    """It plays by a heuristic, or without one at random."""

    def __init__(self, name: str, heuristic: Heuristic | None, game: Game, seed: int) -> None:
        super().__init__(name, game, seed)
        self._heuristic = heuristic

    @property
    def needs(self) -> Needs:  # type: ignore[override]
        return COMPILED if self._heuristic else _RANDOM

    def probabilities(self, turn: Turn) -> Floats:
        if self._heuristic or needs_of(self).python:
            return super().probabilities(turn)
        mask = self._checked(turn, "probabilities").action_mask
        return np.asarray(mask / mask.sum(axis=1, keepdims=True))

    def kernel(self, game: Game) -> tuple[Policy, int]:
        """What a compiled loop is to run in its place, and the key of its chance."""
        self.check_game(game)
        return policy_of(self._heuristic), self._key

    def _choose(self, game: Game, states: Records) -> Ints:
        return _run(policy_of(self._heuristic), self._key, game, states)


def compiled_ways(agents: Sequence[Agent], game: Game) -> tuple[Policy, list[int], list[int]]:
    """The one policy that a compiled loop links for these agents; each one's way, and its key."""
    kernels = [
        each.kernel(game) if not needs_of(each).python and hasattr(each, "kernel") else (None, 0)
        for each in agents
    ]
    linked = next((each for each, _ in kernels if each not in (None, play_at_random)), None)
    ways = {linked: BY_POLICY, play_at_random: AT_RANDOM, None: IN_PYTHON}
    chosen = [ways.get(each, IN_PYTHON) for each, _ in kernels]
    return linked or play_at_random, chosen, [key for _, key in kernels]


def checked_turn(turn: object, method: str) -> Turn:
    if not isinstance(turn, Turn):
        raise TypeError(f"{method} takes a Turn, such as batch.turn(), not {type(turn).__name__}")
    return turn


def key_of(seed: int | None) -> int:
    return chance.stream_key(chance.checked_seed(seed), chance.AGENTS)


def lots(turn: Turn, key: int) -> Ints:
    """A random number for each table, the one that a compiled loop would take there."""
    return _run(_random_number, key, turn.game, true_records(turn))


def draw(turn: Turn, chances: Floats, key: int) -> Ints:
    """An action for each table, with these probabilities."""
    with np.errstate(divide="ignore"):
        logits = np.log(chances).astype(np.float32)
    return sample(logits, (chances > 0).view(np.int8), lots(turn, key))


@cache
def policy_of(heuristic: Heuristic | None) -> Policy:
    """A heuristic gets no random number, so that its probabilities are sure to be 0 and 1."""
    if heuristic is None:
        return play_at_random

    def play_by_rule(state: BaseState, rules: BaseRules, random: int) -> int:
        return heuristic(state, rules)

    return jitable(play_by_rule)


@jitable
def play_at_random(state: BaseState, rules: BaseRules, random: int) -> int:
    return flow.random_action(state, random)


@jitable
def _random_number(state: BaseState, rules: BaseRules, random: int) -> int:
    return random


@jitable
def chance_of_move(state: BaseState, agent_key: int) -> int:
    return derive(agent_key ^ episode_stream(state, CHOICES), state.moves)


def _run(policy: Policy, key: int, game: Game, states: Records) -> Ints:
    actions = np.empty(len(states), np.int64)
    _driver(game.spec, policy)(states, game.kernel.rules, key, actions)
    return actions


@cache
def _driver(spec: GameSpec[Any], policy: Policy) -> Any:
    def choose(states: Records, options: Records, key: int, actions: Ints) -> None:
        for row in range(len(states)):
            state = state_at(states, row)
            actions[row] = policy(state, rules_at(options, 0), chance_of_move(state, key))

    return specialise(choose, spec.id, *spec.sources, policy)

"""Agents whose choice is a kernel function of one table's record."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, TypeAlias

import numpy as np

from cardagents.agent.base import Agent
from cardagents.agent.game_agent import RecordAgent
from cardagents.agent.needs import COMPILED, Needs, needs_of
from cardenvs import Game, Turn
from cardenvs.compiler.cache import specialise
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.views import rules_at, state_at
from cardenvs.engine import flow
from cardenvs.engine.chance import CHOICES, derive
from cardenvs.engine.contract import BaseRules, BaseState
from cardenvs.engine.rolls import episode_stream
from cardenvs.engine.spec import GameSpec
from cardenvs.support.arrays import Floats, Ints, Records

# (state, rules) -> a legal action of the seat to act
Heuristic: TypeAlias = Callable[[Any, Any], int]
# The same with a random number as a third argument, as the compiled loops call it.
Policy: TypeAlias = Callable[[Any, Any, int], int]

MOVES_A_CALL = 500_000  # of a compiled loop, so that Ctrl-C gets through
IN_PYTHON, AT_RANDOM, BY_POLICY = range(3)  # the ways for an agent to play in such a loop

_RANDOM = replace(COMPILED, lots="stated")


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

    def choose_on_records(self, game: Game, states: Records) -> Ints:
        return run_policy(policy_of(self._heuristic), self._key, game, states)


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


@cache
def policy_of(heuristic: Heuristic | None, *, is_mended: bool = False) -> Policy:
    """A heuristic gets no random number, so that its probabilities are sure to be 0 and 1."""
    if heuristic is None:
        return play_at_random

    def play_by_rule(state: BaseState, rules: BaseRules, random: int) -> int:
        action = heuristic(state, rules)
        return legal_or_first(state, action) if is_mended else action

    return jitable(play_by_rule)


@jitable
def play_at_random(state: BaseState, rules: BaseRules, random: int) -> int:
    return flow.random_action(state, random)


@jitable
def legal_or_first(state: BaseState, action: int) -> int:
    """For a search's playouts, where a heuristic's rare slip must not derail the rules."""
    return action if flow.is_legal(state, action) else flow.random_action(state, 0)


@jitable
def chance_of_move(state: BaseState, agent_key: int) -> int:
    return derive(agent_key ^ episode_stream(state, CHOICES), state.moves)


def run_policy(policy: Policy, key: int, game: Game, states: Records) -> Ints:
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

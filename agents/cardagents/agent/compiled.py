"""Agents whose choice is a kernel function of one table's record."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeAlias

import numpy as np

from cardagents.agent.base import Agent, certain
from cardenvs import Game, Table, Turn
from cardenvs.compiler.cache import specialise
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.views import rules_at, state_at
from cardenvs.engine import chance, flow
from cardenvs.engine.chance import CHOICES, derive
from cardenvs.engine.contract import BaseRules, BaseState
from cardenvs.engine.spec import GameSpec
from cardenvs.play import access
from cardenvs.support.arrays import Floats, Ints, Records

# (state, rules, a random number) -> a legal action of the seat to act
Policy: TypeAlias = Callable[[Any, Any, int], int]

MOVES_A_CALL = 500_000  # of a compiled loop, so that Ctrl-C gets through
IN_PYTHON, AT_RANDOM, BY_POLICY = range(3)  # the ways for an agent to play in such a loop


class CompiledAgent(Agent):
    """Its chance depends on its seed, the deal and the number of the move, and on nothing else."""

    _is_built_in, _reads_history = True, False

    def __init__(self, name: str, policy: Policy, game: Game, seed: int | None) -> None:
        self._name, self._policy, self._game_id = name, policy, game.id
        self._key = chance.stream_key(chance.checked_seed(seed), chance.AGENTS)

    @property
    def name(self) -> str:
        return self._name

    def act_batch(self, turn: Turn) -> Ints:
        return self._actions(checked_turn(turn, "act_batch").game, access.states_of(turn))

    def probabilities(self, turn: Turn) -> Floats:
        actions = self.act_batch(checked_turn(turn, "probabilities"))
        if not self._draws_lots:
            return certain(turn, actions)
        return np.asarray(turn.action_mask / turn.action_mask.sum(axis=1, keepdims=True))

    @property
    def _draws_lots(self) -> bool:
        """The heuristics leave their random number unused."""
        return self._policy is play_at_random

    def act(self, table: Table) -> int:
        if table.done:
            return super().act(table)  # which says so
        return int(self._actions(table.game, access.states_of(table))[0])

    def _actions(self, game: Game, states: Records) -> Ints:
        if game.id != self._game_id:
            raise ValueError(f"this agent was made for {self._game_id}, not for {game.id}")
        actions = np.empty(len(states), np.int64)
        self._choose(game, states, actions)
        return actions

    def _choose(self, game: Game, states: Records, actions: Ints) -> None:
        _driver(access.spec_of(game), self._policy)(
            states, access.rules_of(game), self._key, actions
        )


def compiled_ways(agents: Sequence[Agent], game: Game) -> tuple[Policy, list[int]]:
    """The one policy that a compiled loop links for these agents, and the way that each plays."""
    policies = [
        agent._policy if type(agent) is CompiledAgent and agent._game_id == game.id else None
        for agent in agents
    ]
    linked = next((each for each in policies if each not in (None, play_at_random)), None)
    ways = {linked: BY_POLICY, play_at_random: AT_RANDOM, None: IN_PYTHON}
    return linked or play_at_random, [ways.get(each, IN_PYTHON) for each in policies]


def checked_turn(turn: object, method: str) -> Turn:
    if not isinstance(turn, Turn):
        raise TypeError(f"{method} takes a Turn, such as batch.turn(), not {type(turn).__name__}")
    return turn


@jitable
def play_at_random(state: BaseState, rules: BaseRules, random: int) -> int:
    return flow.random_action(state, random)


@jitable
def random_number(state: BaseState, rules: BaseRules, random: int) -> int:
    """In place of a policy, for an agent that makes its choice from that number elsewhere."""
    return random


@jitable
def chance_of_move(state: BaseState, agent_key: int) -> int:
    return derive(agent_key ^ flow.episode_stream(state, CHOICES), state.moves)


@cache
def _driver(spec: GameSpec[Any], policy: Policy) -> Any:
    def choose(states: Records, options: Records, key: int, actions: Ints) -> None:
        for row in range(len(states)):
            state = state_at(states, row)
            actions[row] = policy(state, rules_at(options, 0), chance_of_move(state, key))

    return specialise(choose, spec.id, *spec.sources, policy)

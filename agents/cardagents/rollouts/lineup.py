"""Agents that play a batch's tables on until an episode ends or the learner is to act."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from cardagents.policies.agent import Agent
from cardagents.policies.compiled import (
    MOVES_A_CALL,
    CompiledAgent,
    Policy,
    chance_of_move,
    play_at_random,
)
from cardagents.policies.stopping import check_not_stopped
from cardenvs import Batch, Game, IllegalAction
from cardenvs.compiler.cache import specialise
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.views import row_at, rules_at, state_at
from cardenvs.engine import flow
from cardenvs.engine.contract import NOBODY, usual
from cardenvs.engine.spec import GameSpec
from cardenvs.play import access
from cardenvs.support.arrays import Ints, Records

LEARNER = 0
_IN_PYTHON, _AT_RANDOM, _BY_POLICY, _IF_FORCED = range(4)


class Lineup:
    """The agents are numbered from 1. The built-in fast ones play in one compiled loop."""

    def __init__(self, game: Game, agents: Sequence[Agent], skip_forced: bool = False) -> None:
        self.agents = dict(enumerate(agents, LEARNER + 1))
        compiled = {
            number: agent
            for number, agent in self.agents.items()
            if type(agent) is CompiledAgent and agent._game_id == game.id
        }
        policies = [agent._policy for agent in compiled.values()]
        self._policy = next((p for p in policies if p is not play_at_random), play_at_random)
        ways = {self._policy: _BY_POLICY, play_at_random: _AT_RANDOM}
        self._ways, self._keys = np.zeros((2, len(agents) + 1), np.int64)
        self._ways[LEARNER] = _IF_FORCED if skip_forced else _IN_PYTHON
        for number, agent in compiled.items():
            self._ways[number], self._keys[number] = ways.get(agent._policy, _IN_PYTHON), agent._key

    def asks(self, number: int) -> bool:
        """Whether this agent plays outside the compiled loop."""
        return bool(self._ways[number] == _IN_PYTHON)

    def play(self, batch: Batch, seated: Ints, answers: list[Ints] | None = None) -> None:
        """`seated` has the number of the agent in each seat of each table, or LEARNER.

        `answers` gets the rows and actions of the agents that are asked.
        """
        in_python = list(filter(self.asks, self.agents))
        while True:
            check_not_stopped()
            self._play_compiled(batch, seated)
            if not (in_python and self._ask(batch, seated, in_python, answers)):
                return

    def compile(self, game: Game) -> None:
        """Call each driver that `play` needs, for a move at most."""
        for number in self.agents:
            batch = game.batch(1, seed=0)
            self._play_compiled(batch, np.full((1, game.num_players), LEARNER))
            if self.asks(number):
                self._ask(batch, np.full((1, game.num_players), number), [number], None)

    def _play_compiled(self, batch: Batch, seated: Ints) -> None:
        game, row = batch.game, 0
        while row < len(batch) and self._ways.any():
            check_not_stopped()
            cast = seated, self._ways, self._keys
            row = _driver(access.spec_of(game), self._policy)(
                row, access.states_of(batch), access.rules_of(game), cast
            )

    def _ask(
        self, batch: Batch, seated: Ints, numbers: list[int], answers: list[Ints] | None
    ) -> bool:
        """One move at each table where one of these agents is to act. Returns if there was any."""
        players = access.players(batch)
        to_act = np.where(players == NOBODY, LEARNER, seated[np.arange(len(batch)), players])
        actions, active = np.zeros(len(batch), np.int64), to_act != LEARNER
        for number in numbers:
            if len(rows := np.flatnonzero(to_act == number)):
                actions[rows] = self.agents[number]._decide(batch.turn(rows))[0]
        try:
            access.advance(batch, actions, active)
        except IllegalAction as error:
            culprit = self.agents[to_act[access.refused(batch, actions, active).argmax()]]
            raise blamed(error, culprit) from None
        if answers is not None:
            answers.append(np.stack([np.flatnonzero(active), actions[active]]))
        return bool(active.any())


def blamed(error: IllegalAction, agent: Agent) -> IllegalAction:
    return IllegalAction(f"{error} (chosen by agent {agent.name!r})")


@jitable
def _play_on(
    first: int, states: Records, rules: Any, cast: tuple[Ints, Ints, Ints], policy: Policy
) -> int:
    """Returns the row at which to go on."""
    moves, ways, keys = 0, row_at(cast[1], 0), row_at(cast[2], 0)
    for row in range(first, len(states)):
        state, seated = state_at(states, row), row_at(cast[0], row)
        while state.player != NOBODY and ways[seated[state.player]] != _IN_PYTHON:
            if moves == MOVES_A_CALL:
                return row
            agent = seated[state.player]
            if ways[agent] == _BY_POLICY:
                action = policy(state, rules, chance_of_move(state, keys[agent]))
            elif ways[agent] == _IF_FORCED and flow.count_legal(state) > 1:
                break
            else:
                action = flow.random_action(state, chance_of_move(state, keys[agent]))
            flow.move(state, rules, action)
            flow.carry_on(state, rules, False)
            moves += 1
    return len(states)


@cache
def _driver(spec: GameSpec[Any], policy: Policy) -> Any:
    def play_on(
        first: int, states: Records, options: Records, cast: tuple[Ints, Ints, Ints]
    ) -> int:
        rules = rules_at(options, 0)
        if rules.is_usual:
            return _play_on(first, states, usual(rules), cast, policy)
        return _play_on(first, states, rules, cast, policy)

    return specialise(play_on, spec.id, *spec.sources, policy)

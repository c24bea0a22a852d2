"""The moves of the built-in fast agents, many at each table in one compiled call."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from cardagents.agent import Agent
from cardagents.compiled import CompiledAgent, Policy, chance_of_move, play_at_random
from cardenvs import Batch, Game
from cardenvs.core import flow
from cardenvs.core.cache import specialise
from cardenvs.core.contract import NOBODY, GameSpec, usual
from cardenvs.core.jit import jitable
from cardenvs.core.struct import Ints, Records
from cardenvs.core.views import row_at, rules_at, state_at

_ELSEWHERE, _AT_RANDOM, _BY_POLICY = range(3)
_MOVES_A_CALL = 500_000  # so that Ctrl-C gets through


class Autoplay:
    """Plays for those of `agents` that are kernel functions. `seating[n % len(seating)]` has the
    number of the agent in each seat of table n."""

    def __init__(self, game: Game, agents: Sequence[Agent], seating: Ints) -> None:
        compiled = {
            number: agent
            for number, agent in enumerate(agents)
            if type(agent) is CompiledAgent and agent._game_id == game.id
        }
        policies = [agent._policy for agent in compiled.values()]
        self._policy = next((p for p in policies if p is not play_at_random), play_at_random)
        ways, keys = np.full(len(agents), _ELSEWHERE, np.int64), np.zeros(len(agents), np.int64)
        for number, agent in compiled.items():
            known = {self._policy: _BY_POLICY, play_at_random: _AT_RANDOM}
            ways[number], keys[number] = known.get(agent._policy, _ELSEWHERE), agent._key
        self._ways, self._keys = ways[seating], keys[seating]

    def __call__(self, batch: Batch) -> None:
        """Play on at each table until its episode ends or another agent is to act."""
        game, row = batch.game, 0
        while row < len(batch) and self._ways.any():
            driver = _driver(game._spec, self._policy)
            row = driver(row, batch._states, game._rules_record, self._ways, self._keys)


@jitable
def _play_on(
    first: int, states: Records, rules: Any, ways: Ints, keys: Ints, policy: Policy
) -> int:
    """Returns the row at which to go on."""
    moves = 0
    for row in range(first, len(states)):
        state, seating = state_at(states, row), row % len(ways)
        way, key = row_at(ways, seating), row_at(keys, seating)
        while state.player != NOBODY and way[state.player] != _ELSEWHERE:
            if moves == _MOVES_A_CALL:
                return row
            if way[state.player] == _BY_POLICY:
                action = policy(state, rules, chance_of_move(state, key[state.player]))
            else:
                action = flow.random_action(state, chance_of_move(state, key[state.player]))
            flow.move(state, rules, action)
            flow.carry_on(state, rules, False)
            moves += 1
    return len(states)


@cache
def _driver(spec: GameSpec[Any], policy: Policy) -> Any:
    def autoplay(first: int, states: Records, options: Records, ways: Ints, keys: Ints) -> int:
        rules = rules_at(options, 0)
        if rules.is_usual:
            return _play_on(first, states, usual(rules), ways, keys, policy)
        return _play_on(first, states, rules, ways, keys, policy)

    return specialise(autoplay, spec.id, *spec.sources, policy)

"""Targets for training, from the true cards. An agent that used them would cheat."""

from functools import cache
from typing import Any

import numpy as np

from cardagents.agent.compiled import Policy, chance_of_move
from cardagents.searching.playouts import (
    playout_policy,
    try_actions,
)
from cardenvs import Turn
from cardenvs.compiler.cache import specialise
from cardenvs.compiler.views import rules_at, state_at
from cardenvs.engine.spec import GameSpec
from cardenvs.play.turn import true_records
from cardenvs.support.arrays import Bools, Ints, Records, Singles


def look_ahead(turn: Turn) -> tuple[Ints, Singles, int]:
    """The heuristic's choices, each legal action's reward in the true world, and the moves made.

    That is as good a sample of the hidden cards as a drawn one, and costs nothing. A network that
    sees only its observation learns from it the mean over all worlds that look the same.
    """
    game = turn.game
    choices, rewards = np.empty(len(turn), np.int64), np.zeros(turn.action_mask.shape, np.float32)
    driver = _in_true_worlds(game.spec, playout_policy(game))
    tables = true_records(turn), game.kernel.rules, game.kernel.blank_records(1)
    moves = driver(*tables, turn.action_mask.astype(np.bool_), choices, rewards)
    return choices, rewards, moves


@cache
def _in_true_worlds(spec: GameSpec[Any], policy: Policy) -> Any:
    def look(
        states: Records, options: Records, spare: Records, legal: Bools, choices: Ints, out: Singles
    ) -> int:
        rules, moves = rules_at(options, 0), 0
        for row in range(len(states)):
            state = state_at(states, row)
            choices[row] = policy(state, rules, chance_of_move(state, 0))
            moves += try_actions(state, state_at(spare, 0), rules, policy, legal[row], out[row])
        return moves

    return specialise(look, spec.id, *spec.sources, policy)

"""What each action earns when the heuristic plays the round out: the search, without its cuts."""

from functools import cache
from typing import Any

import numpy as np

from cardagents.compiled import MOVES_A_CALL, Policy, chance_of_move
from cardagents.search import Plausibility, draw_world, plausibility_of, play_out, playout_policy
from cardenvs import Table, Turn
from cardenvs.core import chance, contract, flow
from cardenvs.core.cache import specialise
from cardenvs.core.chance import derive
from cardenvs.core.contract import GameSpec
from cardenvs.core.jit import jitable
from cardenvs.core.struct import Ints, Records, Singles
from cardenvs.core.views import rules_at, state_at
from cardenvs.core.wide import copy_state

_MOST_DRAWS = 1000  # for one world


def look_ahead(turn: Turn) -> tuple[Ints, Singles]:
    """The heuristic's choices, and each legal action's reward in the true world.

    That is as good a sample of the hidden cards as a drawn one, and costs nothing. A network that
    sees only its observation learns from it the mean over all worlds that look the same.
    """
    game = turn.game
    usual, rewards = np.empty(len(turn), np.int64), np.zeros(turn.action_mask.shape, np.float32)
    driver = _in_true_worlds(game._spec, playout_policy(game))
    driver(turn._states, game._rules_record, game._blank_states(1), usual, rewards)
    return usual, rewards


def outcomes_in_worlds(table: Table, worlds: int, seed: int) -> Singles:
    """(worlds, actions), in worlds that the seat to act cannot tell from the true one."""
    game, key = table.game, chance.stream_key(seed, chance.RESAMPLING)
    driver = _in_drawn_worlds(game._spec, playout_policy(game), plausibility_of(game))
    rewards, spares = np.zeros((worlds, game.num_actions), np.float32), game._blank_states(2)
    done, top = 0, 0.0
    while done < worlds:
        done, top = driver(done, top, table._states, game._rules_record, key, spares, rewards)
    return rewards


@jitable
def _try_each(world: Any, game: Any, rules: Any, policy: Policy, rewards: Singles) -> int:
    """Returns the moves that this took."""
    moves = 0
    for action in range(len(rewards)):
        if flow.is_legal(world, action):
            copy_state(game, world)
            play_out(game, rules, policy, action)
            rewards[action] = contract.reward(game, rules, world.player)
            moves += game.moves - world.moves
    return moves


@cache
def _in_true_worlds(spec: GameSpec[Any], policy: Policy) -> Any:
    def look(states: Records, options: Records, spare: Records, usual: Ints, out: Singles) -> None:
        rules = rules_at(options, 0)
        for row in range(len(states)):
            state = state_at(states, row)
            usual[row] = policy(state, rules, chance_of_move(state, 0))
            _try_each(state, state_at(spare, 0), rules, policy, out[row])

    return specialise(look, spec.id, *spec.sources, policy)


@cache
def _in_drawn_worlds(spec: GameSpec[Any], policy: Policy, plausibility: Plausibility) -> Any:
    def appraise(
        first: int,
        top: float,
        states: Records,
        options: Records,
        key: int,
        spares: Records,
        out: Singles,
    ) -> tuple[int, float]:
        """Returns the world at which to go on, and the top weight so far."""
        rules, state, world = rules_at(options, 0), state_at(states, 0), state_at(spares, 0)
        moves = 0
        for row in range(first, len(out)):
            if moves > MOVES_A_CALL:
                return row, top
            ticket = derive(key, row)
            draws, top = draw_world(state, rules, plausibility, ticket, world, top, _MOST_DRAWS)
            moves += draws + _try_each(world, state_at(spares, 1), rules, policy, out[row])
        return len(out), top

    return specialise(appraise, spec.id, *spec.sources, policy, plausibility)

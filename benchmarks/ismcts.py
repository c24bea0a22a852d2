"""Single-observer ISMCTS on the search agent's worlds and playouts, to compare the two."""

import math
from typing import Any

import numba
import numpy as np

import cardagents
from cardagents.searching.playouts import draw_world, plausibility_of, play_out, playout_policy
from cardenvs import Game, Turn
from cardenvs.compiler.simd import copy_state
from cardenvs.compiler.views import rules_at, state_at
from cardenvs.engine import contract, flow
from cardenvs.engine.chance import derive
from cardenvs.engine.contract import NOBODY
from cardenvs.support.arrays import Ints, Records

# About the spread of a round's reward.
EXPLORATION, USUAL_EXPLORATION = {"schafkopf-v0": 50.0, "leduc-v0": 4.0}, 0.7
# Plausible worlds are dear, and the search agent too uses each for several playouts.
_USES_OF_A_WORLD = 8


class Ismcts(cardagents.Agent):
    def __init__(self, game: Game, simulations: int) -> None:
        policy, plausibility = playout_policy(game), plausibility_of(game)
        exploration, actions = EXPLORATION.get(game.id, USUAL_EXPLORATION), game.num_actions

        def search(states: Records, row: int, options: Records, spares: Records) -> int:
            state, rules = state_at(states, row), rules_at(options, 0)
            drawn, position = state_at(spares, 0), state_at(spares, 1)
            children = np.zeros((simulations + 1, actions), np.int32)
            visits, offers = np.zeros(simulations + 1), np.zeros(simulations + 1)
            rewards, nodes, top = np.zeros(simulations + 1), 1, 0.0
            for number in range(simulations):
                key = derive(state.moves, number)
                if number % _USES_OF_A_WORLD == 0:
                    _, top = draw_world(state, rules, plausibility, key, drawn, top, 1000)
                copy_state(position, drawn)
                node, path = 0, [(0, 0)]
                while position.player != NOBODY:
                    usual, best, best_value = policy(position, rules, 0), 0, -math.inf
                    for action in range(actions):
                        if flow.is_legal(position, action):
                            child, value = children[node, action], 1e9 + (action == usual)
                            if child:
                                offers[child] += 1
                                doubt = math.sqrt(math.log(offers[child]) / visits[child])
                                value = rewards[child] / visits[child] + exploration * doubt
                            if value > best_value:
                                best, best_value = action, value
                    is_new = not children[node, best]
                    if is_new:
                        children[node, best], nodes = nodes, nodes + 1
                    node = children[node, best]
                    path.append((node + 0, position.player))
                    if is_new:
                        play_out(position, rules, policy, best)
                    else:
                        flow.move(position, rules, best)
                        flow.prepare_turn(position, rules)
                for node, seat in path[1:]:
                    visits[node] += 1
                    rewards[node] += contract.reward(position, rules, seat)
            return int(visits[children[0]].argmax())

        self._search: Any = numba.njit(search)

    def act_batch(self, turn: Turn) -> Ints:
        game, actions = turn.game, turn.action_mask.argmax(axis=1)
        scratch = game._rules_record, game._blank_states(2)
        for row in np.flatnonzero(turn.action_mask.sum(axis=1) > 1):
            actions[row] = self._search(turn._states, row, *scratch)
        return np.asarray(actions, np.int64)

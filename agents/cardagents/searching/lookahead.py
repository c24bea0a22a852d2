"""What each action earns when the heuristic plays the round out: the search, without its cuts."""

from functools import cache
from typing import Any

import numpy as np

from cardagents.agent.compiled import MOVES_A_CALL, Policy, chance_of_move
from cardagents.agent.kit import Plausibility
from cardagents.searching.parts import Tried
from cardagents.searching.playouts import (
    draw_world,
    plausibility_of,
    playout_policy,
    try_actions,
)
from cardenvs import Table, Turn
from cardenvs.compiler.cache import specialise
from cardenvs.compiler.views import rules_at, state_at
from cardenvs.engine import chance
from cardenvs.engine.chance import derive
from cardenvs.engine.spec import GameSpec
from cardenvs.play.turn import true_records
from cardenvs.support.arrays import Bools, Ints, Records, Singles

_MOST_DRAWS = 1000  # for one world


def look_ahead(turn: Turn) -> tuple[Ints, Singles]:
    """The heuristic's choices, and each legal action's reward in the true world.

    That is as good a sample of the hidden cards as a drawn one, and costs nothing. A network that
    sees only its observation learns from it the mean over all worlds that look the same.
    """
    game = turn.game
    choices, rewards = np.empty(len(turn), np.int64), np.zeros(turn.action_mask.shape, np.float32)
    driver = _in_true_worlds(game.spec, playout_policy(game))
    tables = true_records(turn), game.kernel.rules, game.kernel.blank_records(1)
    driver(*tables, turn.action_mask.astype(np.bool_), choices, rewards)
    return choices, rewards


def tried_in_worlds(table: Table, actions: list[int], worlds: int, seed: int) -> Tried:
    """In worlds that the seat to act cannot tell from the true one."""
    game, key = table.game, chance.stream_key(seed, chance.RESAMPLING)
    game.spec.require("resample")
    driver = _in_drawn_worlds(game.spec, playout_policy(game), plausibility_of(game))
    rewards = np.zeros((worlds, game.num_actions), np.float32)
    drawn, tried = game.kernel.blank_records(worlds), np.isin(range(game.num_actions), actions)
    done, top, scratch = 0, 0.0, (drawn, game.kernel.blank_records(1), tried, rewards)
    while done < worlds:
        done, top = driver(done, top, table.records, game.kernel.rules, key, *scratch)
    return Tried(drawn, np.ones(worlds), rewards[:, actions].astype(float))


@cache
def _in_true_worlds(spec: GameSpec[Any], policy: Policy) -> Any:
    def look(
        states: Records, options: Records, spare: Records, legal: Bools, choices: Ints, out: Singles
    ) -> None:
        rules = rules_at(options, 0)
        for row in range(len(states)):
            state = state_at(states, row)
            choices[row] = policy(state, rules, chance_of_move(state, 0))
            try_actions(state, state_at(spare, 0), rules, policy, legal[row], out[row])

    return specialise(look, spec.id, *spec.sources, policy)


@cache
def _in_drawn_worlds(spec: GameSpec[Any], policy: Policy, plausibility: Plausibility) -> Any:
    def appraise(
        first: int,
        top: float,
        states: Records,
        options: Records,
        key: int,
        worlds: Records,
        spare: Records,
        legal: Bools,
        out: Singles,
    ) -> tuple[int, float]:
        """Returns the world at which to go on, and the top weight so far."""
        rules, state, moves = rules_at(options, 0), state_at(states, 0), 0
        for row in range(first, len(out)):
            if moves > MOVES_A_CALL:
                return row, top
            world, ticket = state_at(worlds, row), derive(key, row)
            draws, top = draw_world(state, rules, plausibility, ticket, world, top, _MOST_DRAWS)
            moves += draws + try_actions(world, state_at(spare, 0), rules, policy, legal, out[row])
        return len(out), top

    return specialise(appraise, spec.id, *spec.sources, policy, plausibility)

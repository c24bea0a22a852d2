"""What each action earns when the heuristic plays the round out: the search, without its cuts."""

from functools import cache
from typing import Any

import numpy as np

from cardagents.agent.compiled import MOVES_A_CALL, Policy
from cardagents.agent.kit import Plausibility
from cardagents.searching.parts import Tried
from cardagents.searching.playouts import (
    draw_world,
    plausibility_of,
    playout_policy,
    try_actions,
)
from cardenvs import Table
from cardenvs.compiler.cache import specialise
from cardenvs.compiler.views import rules_at, state_at
from cardenvs.engine import chance
from cardenvs.engine.chance import derive
from cardenvs.engine.spec import GameSpec
from cardenvs.support.arrays import Bools, Records, Singles

_MOST_DRAWS = 1000  # for one world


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

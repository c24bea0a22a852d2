"""Trying a user's heuristic before its first game, as compiled code would not notice it cheat."""

from functools import cache

import numpy as np

from cardagents.agent.answers import blamed
from cardagents.agent.compiled import Heuristic, policy_of, run_policy
from cardagents.agent.kit import FROZEN, kit_of
from cardenvs import Game, IllegalAction
from cardenvs.engine.setup import DERIVED

_TABLES, _MOVES = 64, 200


def heuristic_of(game: Game) -> Heuristic | None:
    heuristic = kit_of(game).heuristic
    if heuristic and game.id not in FROZEN:
        _try(heuristic, game)
    return heuristic


@cache
def _try(heuristic: Heuristic, game: Game) -> None:
    """Half the tables move at random, to reach positions that it would avoid."""
    batch, policy = game.batch(_TABLES, seed=0), policy_of(heuristic)
    for move in range(_MOVES):
        actions = run_policy(policy, 0, game, batch.records)
        try:
            batch.raw.checked_actions(actions)
        except IllegalAction as error:
            raise blamed(error, "heuristic") from None
        if game.spec.resample is not DERIVED:
            worlds = batch.turn().worlds(1, seed=move)
            if (run_policy(policy, 0, game, worlds.records) != actions).any():
                raise ValueError(
                    f"the heuristic of {game.id} reads what its seat cannot know: it chooses "
                    "another action when the hidden cards are drawn anew"
                )
        batch.step(np.where(np.arange(_TABLES) % 2, actions, batch.random_actions()))

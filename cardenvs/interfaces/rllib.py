"""Any game as an RLlib multi-agent environment, in the form that its action masking wants."""

from typing import Any

import numpy as np
from gymnasium import spaces

from cardenvs.errors import missing_extra
from cardenvs.interfaces.forfeits import OnIllegal
from cardenvs.interfaces.pettingzoo import CardEnv
from cardenvs.play.game import Game, load
from cardenvs.play.table import Table

with missing_extra("RLlib", "rllib"):
    from ray.rllib.env.wrappers.pettingzoo_env import PettingZooEnv

__all__ = ["env"]


class _FloatEnv(CardEnv):
    """RLlib's masking module reads the key `observations`, and its networks take floats only."""

    def __init__(self, game: Game, illegal: OnIllegal) -> None:
        super().__init__(game, illegal=illegal)
        low, high = (bound.astype(np.float32) for bound in (game.layout.low, game.layout.high))
        space: spaces.Space[Any] = spaces.Dict(
            observations=spaces.Box(low, high), action_mask=spaces.Box(0, 1, (game.num_actions,))
        )
        self.observation_spaces = dict.fromkeys(self.possible_agents, space)

    def _observe(self, table: Table, agent: str, has_ended: bool) -> dict[str, Any]:
        plain = super()._observe(table, agent, has_ended)
        return {
            "observations": plain["observation"].astype(np.float32),
            "action_mask": plain["action_mask"].astype(np.float32),
        }


def env(name: str, /, *, illegal: OnIllegal = "raise", **options: Any) -> PettingZooEnv:
    """RLlib's `PettingZooEnv` around the game, with `observations` and `action_mask` as floats."""
    return PettingZooEnv(_FloatEnv(load(name, **options), illegal))

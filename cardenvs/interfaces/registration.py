"""A game's entry into our own registry, and into PettingZoo's and Gymnasium's."""

from functools import partial
from typing import Any

import gymnasium
import pettingzoo

from cardenvs.engine.spec import GameSpec
from cardenvs.interfaces.pettingzoo import env
from cardenvs.play import registry


def register(spec: GameSpec[Any]) -> None:
    """Make a game known to `load`, PettingZoo and Gymnasium.

    Args:
        spec: The game.

    Raises:
        TypeError: If `spec` is no `GameSpec`.
        ValueError: If a game with its id is already registered.
    """
    registry.add(spec)
    pettingzoo.register("aec", f"cardenvs/{spec.id}", partial(env, spec.id))
    gymnasium.register(
        f"cardenvs/{spec.name.capitalize()}-v{spec.version}",
        entry_point="cardenvs.interfaces.gymnasium:SeatEnv",
        vector_entry_point="cardenvs.interfaces.gymnasium:SeatVectorEnv",
        kwargs={"game": spec.id},
    )

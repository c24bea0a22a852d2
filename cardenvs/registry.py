"""The games by name."""

from functools import cache, partial
from importlib.metadata import entry_points
from typing import Any

import gymnasium
import pettingzoo

from cardenvs.core.contract import GameSpec

ENTRY_POINT_GROUP = "cardenvs.games"

_SPECS: dict[str, GameSpec[Any]] = {}


def register(spec: GameSpec[Any]) -> None:
    """Make a game known to `load`, PettingZoo and Gymnasium. `GameSpec` is provisional."""
    if spec.id in _SPECS:
        raise ValueError(f"the game {spec.id!r} is already registered")
    _SPECS[spec.id] = spec
    pettingzoo.register("aec", f"cardenvs/{spec.id}", partial(_make_env, spec.id))
    gymnasium.register(
        f"cardenvs/{spec.name.capitalize()}-v{spec.version}",
        entry_point="cardenvs.interfaces.gymnasium:SeatEnv",
        vector_entry_point="cardenvs.interfaces.gymnasium:SeatVectorEnv",
        kwargs={"game": spec.id},
    )


def game_ids() -> list[str]:
    """The ids of all registered games."""
    _register_installed()
    return list(_SPECS)


def find(name: str) -> GameSpec[Any]:
    """A game by its id. A bare name always means `-v0`."""
    if not {str(name), f"{name}-v0"} & _SPECS.keys():
        _register_installed()
    spec = _SPECS.get(str(name)) or _SPECS.get(f"{name}-v0")
    if spec is None:
        raise ValueError(f"unknown game {name!r}; the games are {', '.join(_SPECS)}")
    return spec


@cache
def _register_installed() -> None:
    """Other packages' games. Importing the module that an entry point names registers them."""
    for entry in entry_points(group=ENTRY_POINT_GROUP):
        entry.load()


def _make_env(game_id: str, **arguments: Any) -> Any:
    from cardenvs.interfaces.pettingzoo import env  # which needs this module to load a game

    return env(game_id, **arguments)

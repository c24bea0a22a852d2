"""The games by name."""

from functools import cache
from importlib.metadata import entry_points
from typing import Any

from cardenvs.engine.spec import GameSpec

ENTRY_POINT_GROUP = "cardenvs.games"

_SPECS: dict[str, GameSpec[Any]] = {}


def add(spec: GameSpec[Any]) -> None:
    if not isinstance(spec, GameSpec):
        raise TypeError(f"a game is registered as a GameSpec, not as {spec!r}")
    if spec.id in _SPECS:
        raise ValueError(f"the game {spec.id!r} is already registered")
    _SPECS[spec.id] = spec


def game_ids() -> list[str]:
    """Return the ids of all games, such as `"leduc-v0"`, with those of installed packages."""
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

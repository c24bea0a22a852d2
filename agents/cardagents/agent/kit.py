"""All that the agents know about one game."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from cardagents.agent.compiled import Policy
from cardenvs import Game

# (state, rules, seat) -> from 0 to 1, how well the other hands fit what their seats have done
Plausibility: TypeAlias = Callable[[Any, Any, int], float]


@dataclass(frozen=True)
class Kit:
    game_id: str
    heuristic: Policy | None = None
    plausibility: Plausibility | None = None
    recipe: Mapping[str, Any] = field(default_factory=dict)


_KITS: dict[str, Kit] = {}


def register(kit: Kit) -> None:
    _KITS[kit.game_id] = kit


def kit_of(game: Game) -> Kit:
    return _KITS.get(game.id) or Kit(game.id)


def kits() -> list[Kit]:
    return list(_KITS.values())

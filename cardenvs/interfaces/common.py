"""Spaces, the options of `reset` and the order of calls, as all interfaces have them."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from gymnasium import spaces

from cardenvs.engine.layout import Layout
from cardenvs.play.deals import checked_deals
from cardenvs.play.game import Game

# What a learning seat is shown: its observation, or a dict of `observation` and `events`.
Seen: TypeAlias = Any

_CHECKERS_KEY = "options"  # PettingZoo's tests pass it, to see that `reset` takes options


def box_of(layout: Layout) -> spaces.Space[Any]:
    return spaces.Box(layout.low, layout.high, dtype=np.int8)


def events_box(game: Game, window: int) -> spaces.Box:
    low, high = (
        np.tile(bound, (window, 1)) for bound in (game.event_layout.low, game.event_layout.high)
    )
    return spaces.Box(low, high, dtype=np.int8)


def seat_space(game: Game, window: int) -> spaces.Space[Any]:
    """Of a `Seen`."""
    if not window:
        return box_of(game.layout)
    return spaces.Dict(observation=box_of(game.layout), events=events_box(game, window))


def deals_in(game: Game, options: Mapping[str, Any] | None) -> list[Sequence[int]]:
    """The deck orders among the options of a `reset`."""
    if not options:
        return []
    given = options if isinstance(options, Mapping) else {repr(options): None}
    if unknown := [str(key) for key in given if key not in ("deals", _CHECKERS_KEY)]:
        warnings.warn(
            f"reset() ignores {', '.join(unknown)}: its options are a dict with the one key "
            "'deals', and a game's rules are set when the environment is made",
            stacklevel=3,
        )
    return [] if given.get("deals") is None else checked_deals(game, given["deals"])


def needs_reset() -> RuntimeError:
    return RuntimeError("no episode is in play: call reset() first")

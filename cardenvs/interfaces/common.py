"""Spaces, the options of `reset` and the order of calls, as all interfaces have them."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces

from cardenvs.engine.layout import Layout
from cardenvs.play.deals import checked_deals
from cardenvs.play.game import Game

_CHECKERS_KEY = "options"  # PettingZoo's tests pass it, to see that `reset` takes options


def box_of(layout: Layout) -> spaces.Space[Any]:
    return spaces.Box(layout.low, layout.high, dtype=np.int8)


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

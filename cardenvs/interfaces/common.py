"""Spaces, rendering and the order of calls, as all interfaces have them."""

import warnings
from typing import Any

import numpy as np
from gymnasium import spaces

from cardenvs.core.layout import Layout
from cardenvs.table import Table

RENDER_MODES = ("ansi", "human")


class _NoSuchMode(ValueError, TypeError):
    """On a TypeError, and only then, SB3's `make_vec_env` tries again without a render mode."""


def box_of(layout: Layout) -> spaces.Space[Any]:
    return spaces.Box(layout.low, layout.high, dtype=np.int8)


def checked_render_mode(mode: str | None) -> str | None:
    if mode not in (None, *RENDER_MODES):
        raise _NoSuchMode(f"render_mode accepts {', '.join(RENDER_MODES)} or None, not {mode!r}")
    return mode


def render(table: Table, seat: int, mode: str | None) -> str | None:
    """A seat's view: returned in mode `ansi`, printed in mode `human`."""
    if mode is None:
        warnings.warn("render() needs a render_mode, such as 'ansi'", stacklevel=3)
    elif mode == "ansi":
        return table.render(seat)
    else:
        print(table.render(seat), end="\n\n")
    return None


def needs_reset() -> RuntimeError:
    return RuntimeError("no episode is in play: call reset() first")

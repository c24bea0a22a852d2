"""Spaces and the order of calls, as all interfaces have them."""

from typing import Any

import numpy as np
from gymnasium import spaces

from cardenvs.core.layout import Layout


def box_of(layout: Layout) -> spaces.Space[Any]:
    return spaces.Box(layout.low, layout.high, dtype=np.int8)


def needs_reset() -> RuntimeError:
    return RuntimeError("no episode is in play: call reset() first")

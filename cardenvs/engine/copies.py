"""Copies of a table that share its present episode, and then go their own ways.

An episode's chance depends only on the sum `key + episode * STRIDE`. So a copy can carry a number
of its own in the upper half of `episode`, if its key makes up for that. The next episode drops the
number, which leaves each copy at another place in the stream. Records have no room for a field.
"""

from typing import TypeVar

import numpy as np

from cardenvs.compiler.jit import jitable
from cardenvs.engine.chance import STRIDE
from cardenvs.support.arrays import Ints, Records

_LOWER_HALF = 2**32 - 1

Episodes = TypeVar("Episodes", int, Ints)


def part_ways(states: Records) -> None:
    """Of all records with one key, only the first that is furthest on keeps its later episodes."""
    keys, episodes = states["key"], states["episode"]
    order = np.lexsort((-episodes, keys))
    rows = order[1:][np.diff(keys[order]) == 0]
    marked = episodes.copy()
    marked[rows] = ~rows << 32 | episodes[rows] & _LOWER_HALF  # negative, as no plain one is
    renumber(states, marked)


def renumber(states: Records, episodes: Ints) -> None:
    """Call the present episodes so, and leave their chance as it is."""
    states["key"] += (states["episode"] - episodes) * np.uint64(STRIDE).view(np.int64)
    states["episode"] = episodes


@jitable
def episode_number(episode: Episodes) -> Episodes:
    """Of a record's `episode`, which may be a copy's."""
    return episode & (_LOWER_HALF | ~(episode >> 63))

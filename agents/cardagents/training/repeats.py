"""The decisions of a batch that look alike, so that a network computes each only once.

In a small game, thousands of decisions may come from a few hundred situations.
"""

import numpy as np
import torch
from torch import Tensor

from cardagents.drivers import compiled
from cardagents.training.model import Seen
from cardenvs import Game
from cardenvs.compiler.jit import jitable
from cardenvs.engine.chance import derive
from cardenvs.support.arrays import Bytes, Ints

_TRIAL, _MOST_IN_TRIAL = 256, 224  # rows, and the distinct ones among them, if it is to pay


def without_repeats(seen: Seen) -> tuple[Seen, Tensor] | None:
    """The distinct decisions and each row's place among them, or `None` if too few repeat."""
    rows = len(seen.action_mask)
    if rows <= _TRIAL or seen.encoded or not seen.observation.is_cpu:
        return None
    arrays = (each.contiguous().numpy() for each in (seen.observation, seen.action_mask))
    firsts, places = np.empty(rows, np.int64), np.empty(rows, np.int64)
    hashing = np.empty(seen.observation.shape[1], np.int64), np.full(2 << rows.bit_length(), -1)
    if not (count := compiled(_number_rows, vectorise=True)(*arrays, *hashing, firsts, places)):
        return None
    return seen.take(torch.from_numpy(firsts[:count])), torch.from_numpy(places)


def has_few_situations(game: Game) -> bool:
    """Whether most decisions of random play repeat one another."""
    batch = game.batch(4096, seed=0)
    for _ in range(32):
        batch.step(batch.random_actions())
    return 4 * len(np.unique(batch.turn().observation, axis=0)) < len(batch)


def _number_rows(
    views: Bytes, masks: Bytes, factors: Ints, slots: Ints, firsts: Ints, places: Ints
) -> int:
    """By a hash table with open addressing. It returns how many differ, or 0 if it gives up."""
    count = 0
    for entry in range(len(factors)):
        factors[entry] = derive(0, entry) >> 40
    for row in range(len(views)):
        if row == _TRIAL and count > _MOST_IN_TRIAL:
            return 0
        code = 0
        for entry in range(views.shape[1]):
            code += views[row, entry] * np.int32(factors[entry])
        slot = derive(code, 0) & len(slots) - 1
        while slots[slot] >= 0:
            first = firsts[slots[slot]]
            if _are_alike(views, row, first) and _are_alike(masks, row, first):
                break
            slot = slot + 1 & len(slots) - 1
        if slots[slot] < 0:
            slots[slot], firsts[count] = count, row
            count += 1
        places[row] = slots[slot]
    return count


@jitable
def _are_alike(array: Bytes, row: int, other: int) -> bool:
    differences = 0
    for entry in range(array.shape[1]):
        differences |= array[row, entry] ^ array[other, entry]
    return not differences

"""From a JAX key to the stream of tables that `chance.stream_key` gives for the same seed.

That is NumPy's `SeedSequence`, which cannot be traced, so its hash is spelt out on arrays here.
"""

from collections.abc import Callable
from itertools import permutations
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from cardenvs.engine.chance import TABLES

_POOL = 4
# Each hash has a first constant, and a factor that gives the next.
_INTO_THE_POOL, _OUT_OF_IT = (0x43B0D7E5, 0x931E8875), (0x8B51F9DD, 0x58F38DED)
_MIXING = np.uint32(0xCA01F9DD), np.uint32(0x4973F715)


def stream_of_tables(key: Any) -> Any:
    """Its low and its high half, as the last axis."""
    words, hashed = jax.random.key_data(key), _hasher(*_INTO_THE_POOL)
    high, low, zero = words[..., 0], words[..., 1], jnp.uint32(0)
    pool = [hashed(word) for word in (low, high, zero, zero)]
    for source, target in permutations(range(_POOL), 2):
        pool[target] = _mixed(pool[target], hashed(pool[source]))
    pool = [_mixed(word, hashed(jnp.uint32(TABLES))) for word in pool]
    return jnp.stack([*map(_hasher(*_OUT_OF_IT), pool[:2])], axis=-1)


def _hasher(constant: int, factor: int) -> Callable[[Any], Any]:
    def hashed(word: Any) -> Any:
        nonlocal constant
        word, constant = word ^ np.uint32(constant), constant * factor % 2**32
        return _folded(word * np.uint32(constant))

    return hashed


def _mixed(word: Any, other: Any) -> Any:
    return _folded(_MIXING[0] * word - _MIXING[1] * other)


def _folded(word: Any) -> Any:
    return word ^ word >> 16

"""Counter-based random numbers: every draw is a hash of what it may depend on.

A key names a stream. `derive(key, n)` is both its n-th number and the key of its n-th substream.
"""

from functools import lru_cache

import numpy as np

from cardenvs.compiler.intrinsics import shift_in_zeros, wrapping_add, wrapping_mul
from cardenvs.compiler.jit import jitable
from cardenvs.support.arrays import Bytes
from cardenvs.support.checks import whole_number

# The streams of a seed.
TABLES, RANDOM_ACTIONS, AGENTS, RESAMPLING, EVALUATION = range(5)
# The streams of an episode.
DEALS, IN_PLAY, CHOICES, SEATING, STARTS, VEILS = range(6)
SCATTER = 0x2545F4914F6CDD1D  # an odd factor that spreads the keys of a hash table
STRIDE = 0x9E3779B97F4A7C15  # from one number of a stream to the next, before they are hashed


def checked_seed(seed: object) -> int:
    """The seed as an int; `None` draws one from the operating system."""
    if seed is None:
        return int(np.random.default_rng().integers(2**63))
    return whole_number("seed", seed, 0)


@lru_cache(16)  # the arena asks again for each of its batches
def stream_key(seed: int, stream: int) -> int:
    (word,) = np.random.SeedSequence(seed, spawn_key=(stream,)).generate_state(1, np.uint64)
    return int(word.view(np.int64))


@jitable
def derive(key: int, n: int) -> int:
    """The n-th output of SplitMix64, started at `key`."""
    word = wrapping_add(key, wrapping_mul(n + 1, STRIDE))
    word = wrapping_mul(word ^ shift_in_zeros(word, 30), 0xBF58476D1CE4E5B9)
    word = wrapping_mul(word ^ shift_in_zeros(word, 27), 0x94D049BB133111EB)
    return word ^ shift_in_zeros(word, 31)


@jitable
def draw(random: int, choices: int) -> int:
    """One of `range(choices)`, with a bias below `choices / 2**32`."""
    return (random & 0xFFFFFFFF) * choices >> 32


@jitable
def fraction(random: int) -> float:
    """From 0 up to but without 1."""
    return (random & (1 << 53) - 1) / (1 << 53)


@jitable
def shuffle(cards: Bytes, ordered: Bytes, count: int, key: int) -> None:
    """Fill `cards` with the first `count` of `ordered`, in a uniformly random order."""
    for position in range(count):
        other = draw(derive(key, position), position + 1)
        cards[position] = cards[other]
        cards[other] = ordered[position]

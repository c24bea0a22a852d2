"""The one sampler: how logits become actions, in play, in a search and in training."""

import math
from typing import Any, NamedTuple

import numpy as np

from cardagents.drivers import compiled
from cardenvs.compiler.jit import jitable
from cardenvs.engine.chance import derive, fraction
from cardenvs.support.arrays import Bytes, Floats, Ints, Records, Singles

NEVER = 2**31
_MOVES_A_DEGREE = 100


class Sampling(NamedTuple):
    """At temperature 0 it plays the likeliest action, and at 1 it samples as in training.

    Likeliest actions can go round in a circle for ever, and a network may learn to stall. So after
    `sample_after` moves of an episode the temperature is at least 1, and that floor rises.
    """

    temperature: float = 0.0
    sample_after: int = NEVER

    @property
    def draws_lots(self) -> bool:
        return self.temperature > 0 or self.sample_after != NEVER

    def temperatures(self, states: Records) -> Floats:
        overtime = states["moves"].astype(np.int64) - self.sample_after
        return np.asarray(np.maximum(self.temperature, least_temperature(overtime)))

    def chances(self, logits: Singles, mask: Bytes, states: Records) -> Floats:
        """At temperature 0, the first of the likeliest actions gets them all."""
        scores = np.where(mask, logits.astype(np.float64), -np.inf)
        temperatures = self.temperatures(states)[:, None]
        # A tiny temperature overflows, towards a weight of 0.
        with np.errstate(over="ignore", divide="ignore", invalid="ignore"):
            weights = np.exp((scores - scores.max(axis=1, keepdims=True)) / temperatures)
        is_likeliest = np.arange(scores.shape[1]) == scores.argmax(axis=1)[:, None]
        weights = np.where(temperatures > 0, weights, is_likeliest)
        return np.asarray(weights / weights.sum(axis=1, keepdims=True))


@jitable
def least_temperature(overtime: Any) -> Any:
    """So many moves after `sample_after`, as a number or an array."""
    return (overtime >= 0) * (1 + overtime / _MOVES_A_DEGREE)


@jitable
def picked(logits: Singles, mask: Bytes, temperature: float, random: int) -> int:
    best, top = -1, 0.0
    for action in range(len(mask)):
        if mask[action]:
            score = np.float64(logits[action])
            if temperature:  # the largest logit under Gumbel noise is a sample of the softmax
                score -= temperature * math.log(-math.log(fraction(derive(random, action))))
            if best < 0 or score > top:
                best, top = action, score
    return best


def sample(logits: Singles, masks: Bytes, lots: Ints, temperatures: Floats | None = None) -> Ints:
    """A legal action for each row and its random number. The temperature is 1 by default."""
    actions = np.array(lots, np.int64)
    temperatures = np.ones(len(lots)) if temperatures is None else temperatures
    compiled(_pick)(logits, masks, temperatures, actions)
    return actions


def _pick(logits: Singles, masks: Bytes, temperatures: Floats, actions: Ints) -> None:
    for row in range(len(actions)):
        actions[row] = picked(logits[row], masks[row], temperatures[row], actions[row])

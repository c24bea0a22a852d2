"""How a network's logits become its play."""

import copy
import math
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Self

import numpy as np

from cardenvs.compiler.cache import specialise
from cardenvs.compiler.jit import jitable
from cardenvs.engine.chance import derive, fraction
from cardenvs.support.arrays import Bytes, Floats, Ints, Records, Singles
from cardenvs.support.checks import real_number, whole_number

_ROUNDING = 0.01
_MOVES_A_DEGREE = 100
_NEVER = 2**31


@dataclass(frozen=True)
class Sampling:
    """At temperature 0 it plays the likeliest action, and at 1 it samples as in training.

    Likeliest actions can go round in a circle for ever, and a network may learn to stall. So after
    `sample_after` moves of an episode the temperature is at least 1, and that floor rises.
    """

    asked: float | None = None  # a temperature, which wins over the one that the file records
    sample_after: int | None = None
    usually_after: int | None = None  # the default of `sample_after`, and so no part of a name
    recorded: float = 0

    def __post_init__(self) -> None:
        real_number("temperature", self.temperature, 0)
        if self.sample_after is not None:
            whole_number("sample_after", self.sample_after, 0, 2**31 - 1)

    @property
    def temperature(self) -> float:
        return self.recorded if self.asked is None else self.asked

    @property
    def overtime_from(self) -> int:
        """The move from which the floor holds."""
        return next((n for n in (self.sample_after, self.usually_after) if n is not None), _NEVER)

    @property
    def draws_lots(self) -> bool:
        return self.temperature > 0 or self.overtime_from != _NEVER

    def in_name(self, name: str) -> str:
        is_said = self.asked is not None and (self.asked > 0 or self.recorded > 0)
        warm = f":temperature={self.temperature:g}" * is_said
        return name + warm + f":sample_after={self.sample_after}" * (self.sample_after is not None)

    def temperatures(self, states: Records) -> Floats:
        overtime = states["moves"].astype(np.int64) - self.overtime_from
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


class WithSampling:
    """For an agent that runs a network."""

    _sampling: Sampling

    def _at_temperature(self, temperature: float) -> Self:
        twin = copy.copy(self)
        twin._sampling = replace(self._sampling, asked=self._sampling.temperature or temperature)
        return twin


@jitable
def least_temperature(overtime: Any) -> Any:
    """So many moves after `overtime_from`, as a number or an array."""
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


def drawn(log_probs: Singles, masks: Bytes, tickets: Singles) -> Ints:
    """A legal action for each ticket from 0 to 1, or -1 where their chances do not add up to 1."""
    actions = np.empty(len(tickets), np.int64)
    _driver()(log_probs, masks, tickets, actions)
    return actions


def _draw(log_probs: Singles, masks: Bytes, tickets: Singles, actions: Ints) -> None:
    for row in range(len(actions)):
        below, chosen = 0.0, -1
        for action in range(masks.shape[1]):
            if masks[row, action]:
                chance = math.exp(log_probs[row, action])
                if below < tickets[row] and chance > 0:
                    chosen = action
                below += chance
        actions[row] = chosen if abs(below - 1) < _ROUNDING else -1


@cache
def _driver() -> Any:
    return specialise(_draw, "networks")

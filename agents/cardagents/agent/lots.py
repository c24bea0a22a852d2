"""The chance of agents that choose in Python, which is that of the compiled loops."""

from __future__ import annotations

import numpy as np

from cardagents.agent.compiled import run_policy
from cardagents.agent.sampling import sample
from cardenvs import Turn
from cardenvs.compiler.jit import jitable
from cardenvs.engine.contract import BaseRules, BaseState
from cardenvs.play.turn import true_records
from cardenvs.support.arrays import Floats, Ints


def lots(turn: Turn, key: int) -> Ints:
    """A random number for each table, the one that a compiled loop would take there."""
    return run_policy(_random_number, key, turn.game, true_records(turn))


def draw(turn: Turn, chances: Floats, key: int) -> Ints:
    """An action for each table, with these probabilities."""
    with np.errstate(divide="ignore"):
        logits = np.log(chances).astype(np.float32)
    return sample(logits, (chances > 0).view(np.int8), lots(turn, key))


@jitable
def _random_number(state: BaseState, rules: BaseRules, random: int) -> int:
    return random

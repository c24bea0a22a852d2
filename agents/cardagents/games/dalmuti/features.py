"""What a network is told about Dalmuti. It has no suits, and so no symmetry."""

import numpy as np

from cardagents.agent.features import Features
from cardagents.cards.climbing import CROSSES, LEVELS, Ranks, Traits, no_traits, traits_of_set
from cardagents.cards.reading import COUNTS, SIZES
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.lookup import tabulated
from cardenvs.engine.contract import BaseRules
from cardenvs.games.dalmuti.actions import FIRST_PICK, JESTER, PASS, REVOLUTION, SETS
from cardenvs.support.arrays import Bytes


@tabulated(np.uint8, len(SETS), 3)
def _part_of_set(action: int, part: int) -> int:
    """Its rank, its cards of that rank, or its jesters."""
    return SETS[action][part]


@jitable
def survey(observation: Bytes, rules: BaseRules, summary: Bytes) -> Ranks:
    at = rules.at
    return Ranks(at.hand, at.unseen, JESTER, 0, observation[at.unseen + JESTER])


@jitable
def traits(ranks: Ranks, observation: Bytes, rules: BaseRules, action: int) -> Traits:
    if (action == PASS) | (action == REVOLUTION):
        return no_traits()
    rank, count, wild = action - FIRST_PICK, 0, 0
    if action < REVOLUTION:
        rank, count, wild = (
            _part_of_set(action, 0),
            _part_of_set(action, 1),
            _part_of_set(action, 2),
        )
    return no_traits() if rank == JESTER else traits_of_set(observation, ranks, rank, count, wild)


FEATURES = Features(
    "dalmuti-1",
    thresholds=dict.fromkeys(["hand", "top"], COUNTS) | {"hands": (0, 1), "hand_size": SIZES},
    survey=survey,
    traits=traits,
    levels=LEVELS,
    crosses=[*CROSSES, ("wild", "cards")],
)

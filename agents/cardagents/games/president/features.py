"""What a network is told about President. It has no suits, and so no symmetry."""

from cardagents.agent.features import Features
from cardagents.cards.climbing import CROSSES, LEVELS, Ranks, Traits, no_traits, traits_of_set
from cardagents.cards.reading import COUNTS, SIZES
from cardenvs.compiler.jit import jitable
from cardenvs.engine.bits import size
from cardenvs.games.president.state import Rules
from cardenvs.support.arrays import Bytes


@jitable
def survey(observation: Bytes, rules: Rules, summary: Bytes) -> Ranks:
    at = rules.at
    rising = size(rules.jokers) if observation[at.reversed] else rules.ranks
    return Ranks(at.hand, at.unseen, rules.ranks, rising, 0)


@jitable
def traits(ranks: Ranks, observation: Bytes, rules: Rules, action: int) -> Traits:
    rank, count = action - rules.first_pick, 0
    if action < rules.pass_action:
        rank, count = rules.rank_of[action], rules.count_of[action]
    elif rank < 0 or rules.actions < rules.first_pick + rules.ranks or rank >= rules.ranks:
        return no_traits()
    return traits_of_set(observation, ranks, rank, count, 0)


FEATURES = Features(
    "president-1",
    thresholds=dict.fromkeys(["hand", "unseen", "top", "office", "hands"], COUNTS)
    | {"hand_size": SIZES},
    survey=survey,
    traits=traits,
    levels=LEVELS,
    crosses=CROSSES,
)

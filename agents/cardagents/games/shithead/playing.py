"""Which cards to lay face up, and which to play."""

import numpy as np

from cardagents.games.shithead.knowledge import Knowledge, chance_next_lacks
from cardenvs.cards.counts import among, count_of, lowest, one, ranks_with, total
from cardenvs.compiler.intrinsics import either
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.lookup import tabulated
from cardenvs.engine.bits import without_first
from cardenvs.engine.chance import derive, draw
from cardenvs.games.shithead.options import RANK_NAMES, RANKS
from cardenvs.games.shithead.pile import BURNING_RUN, TEN, THREE, TWO, counts_after, ranks_that_fit
from cardenvs.games.shithead.state import Rules

# Merits, in steps of that worth. The weights were tuned in self-play.
ESCAPE = 4.05
EXTRA_CARD = 4.0
EXTRA_CARD_WORTH = 0.7
EXTRA_CARD_LATE = 1.2
EXTRA_CARD_WORTH_LATE = 0.1
SPLITTING = 1.0
COMPLETING_FOUR = 10.8
FORCING_PICKUP = 3.0
FORCING_PICKUP_LATE = 2.6
PER_CARD_PICKED_UP = 0.4
STOPPING_THE_LEADER = 3.25
FORCING_ESCAPE = 1.0
OFFERING_FOUR = 2.0
PATIENCE = 150  # turns, after which it varies its play to break out of a circle


@tabulated(np.uint8, RANKS)
def _plain_worth(rank: int) -> int:
    """How good a rank is to hold, from 0 up."""
    return "456789JQKA23T".index(RANK_NAMES[rank])


@jitable
def worth(rank: int, rules: Rules) -> int:
    return _plain_worth(THREE if one(rank) & rules.transparent else rank)


@jitable
def best_to_lay(cards: int, rules: Rules) -> int:
    best, ranks = lowest(cards), ranks_with(cards, 1)
    while ranks:
        if worth(lowest(ranks), rules) > worth(best, rules):
            best = lowest(ranks)
        ranks = without_first(ranks)
    return best


@jitable
def choose_play(know: Knowledge, rules: Rules) -> int:
    """It picks up only when nothing fits."""
    best, best_merit = rules.pickup_action, -np.inf
    ranks = ranks_with(know.cards, 1) & ranks_that_fit(know.counts, rules)
    if total(among(know.cards, ranks)) == 1:
        return lowest(ranks) * rules.copies
    while ranks:
        rank = lowest(ranks)
        ranks = without_first(ranks)
        attack = _attack(know, rules, rank)
        for count in range(1, count_of(know.cards, rank) + 1):
            action, merit = (
                rank * rules.copies + count - 1,
                _merit(know, rules, rank, count, attack),
            )
            if know.turns > PATIENCE:
                merit += draw(derive(know.turns, action), min(know.turns // 20, 16))
            best, best_merit = either(merit > best_merit, action, best), max(merit, best_merit)
    return best


@jitable
def _escapes(rules: Rules) -> int:
    return one(TWO) | one(TEN) | rules.transparent


@jitable
def _merit(know: Knowledge, rules: Rules, rank: int, count: int, attack: float) -> float:
    value = worth(rank, rules) + (ESCAPE if one(rank) & _escapes(rules) else 0.0)
    if know.is_drawing:
        extra = EXTRA_CARD - EXTRA_CARD_WORTH * value
    else:
        extra = EXTRA_CARD_LATE - EXTRA_CARD_WORTH_LATE * value
    merit = (count - 1) * extra - value - SPLITTING * (count < count_of(know.cards, rank))

    run = count + (know.run_length if rank == know.run_rank else 0)
    if rank == TEN or run >= BURNING_RUN:
        return merit + COMPLETING_FOUR * (rank != TEN)
    return merit + attack - OFFERING_FOUR * (run + count_of(know.next_known, rank) >= BURNING_RUN)


@jitable
def _attack(know: Knowledge, rules: Rules, rank: int) -> float:
    """What it is worth that the next seat may be unable to follow this rank."""
    fits = ranks_that_fit(counts_after(know.counts, rank, rules), rules)
    gain = FORCING_PICKUP if know.is_drawing else FORCING_PICKUP_LATE
    gain += PER_CARD_PICKED_UP * min(total(know.pile), 10)
    gain += STOPPING_THE_LEADER * (know.next_left <= 3)
    must_escape = chance_next_lacks(know, fits & ~_escapes(rules))
    return gain * chance_next_lacks(know, fits) + FORCING_ESCAPE * must_escape

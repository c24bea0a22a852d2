"""The pile: what fits on it, and when it burns."""

from cardenvs.cards.counts import one, ranks_below
from cardenvs.compiler.intrinsics import either
from cardenvs.compiler.jit import jitable
from cardenvs.games.shithead.options import RANK_NAMES, RANKS, ShitheadOptions
from cardenvs.games.shithead.state import NONE, Rules, State

TWO, THREE, SEVEN, TEN = map(RANK_NAMES.index, "237T")
BURNING_RUN = 4


def fitting_ranks(counts: int, options: ShitheadOptions) -> int:
    """On a pile whose card that counts is of this rank, or NONE."""
    if counts == SEVEN:
        return ranks_below(SEVEN + 1) | (one(TEN) if options.ten_on_seven else 0)
    same_or_higher = ranks_below(RANKS) & ~ranks_below(max(counts, TWO))
    return same_or_higher | one(TWO) | transparent_ranks(options) | one(TEN)


def transparent_ranks(options: ShitheadOptions) -> int:
    return one(THREE) | (one(SEVEN) if options.seven == "transparent" else 0)


@jitable
def ranks_that_fit(counts: int, rules: Rules) -> int:
    return int(rules.fitting_ranks[counts - NONE])


@jitable
def counts_after(counts: int, rank: int, rules: Rules) -> int:
    return counts if one(rank) & rules.transparent else rank


@jitable
def put_on_pile(state: State, rules: Rules, rank: int, count: int) -> bool:
    """Returns whether that burnt the pile."""
    state.pile += count * one(rank)
    state.run_length = count + either(rank == state.run_rank, state.run_length, 0)
    state.run_rank = rank
    state.counts = counts_after(state.counts, rank, rules)
    burns = rank == TEN or state.run_length >= BURNING_RUN
    if burns:
        state.burnt += remove_pile(state)
    return burns


@jitable
def remove_pile(state: State) -> int:
    cards = state.pile
    state.pile = state.run_rank = state.run_length = 0
    state.counts = NONE
    return cards

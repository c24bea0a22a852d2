"""Dealing hidden cards anew, where pairs of offices have traded and a seat knows something of it.

The cards are shuffled, and then swapped two at a time until they fit. That gives any world, but not
with its true chance, for which `fair_deal` goes on from there. A *pile* is a position's hand, or
after those the cards set aside. Each pile belongs to a pair of offices.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from cardenvs.cards.climbing import ClimbingState
from cardenvs.cards.counts import one, random_card, total
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.views import scratch
from cardenvs.engine.chance import derive, draw
from cardenvs.engine.setup import MAX_PLAYERS
from cardenvs.support.arrays import Bytes

# (state, rules, viewer, key, whether anything constrains the cards)
Dealer: TypeAlias = Callable[[Any, Any, int, int, bool], None]
Swapper: TypeAlias = Callable[[Any, Any, int, int, bool], bool]

_places = scratch(np.int8, 127)
_counts_by_pair = scratch(np.int64, MAX_PLAYERS // 2)


@jitable
def _add(state: ClimbingState, rules: Any, pile: int, cards: int) -> None:
    if pile < rules.players:
        state.hand[pile] += cards
    else:
        state.aside += cards


def dealer_and_swapper(
    hidden_in: Callable[[Any, Any, int, int], int],
    pair_of: Callable[[Any, Any, int], int],
    misfits: Callable[[Any, Any, int, int], int],
) -> tuple[Dealer, Swapper]:
    """A dealer of any world that fits, and the core of `swap_hidden`, from a game's kernels.

    Each takes `state` and `rules` first. `hidden_in(pile, viewer)` gives the cards that the viewer
    cannot place, and `pair_of(pile)` gives its pair. `misfits(pair, viewer)` counts the cards that
    contradict what the viewer knows, and may leave its guess at that pair's trade in the record.
    """

    @jitable
    def exchange(state: Any, rules: Any, piles: Bytes, ranks: Bytes, a: int, b: int) -> None:
        _add(state, rules, piles[a], one(ranks[b]) - one(ranks[a]))
        _add(state, rules, piles[b], one(ranks[a]) - one(ranks[b]))
        ranks[a], ranks[b] = ranks[b], ranks[a]

    @jitable
    def swap_until_possible(
        state: Any, rules: Any, viewer: int, piles: Bytes, ranks: Bytes, hidden: int, key: int
    ) -> None:
        """Keep the swaps that do no harm, and go on for a while after the cards fit, to mix them.

        Now and then a harmful one is kept too, so the search cannot get stuck for good.
        """
        costs, cost = _counts_by_pair(), 0
        pairs = (rules.players + 1) // 2
        for pair in range(pairs):
            costs[pair] = misfits(state, rules, pair, viewer)
            cost += costs[pair]
        mixing = hidden
        while cost or mixing:
            key = derive(key, 0)
            mixing -= not cost
            a, b = draw(key, hidden), draw(key >> 32, hidden)
            if piles[a] == piles[b] or ranks[a] == ranks[b]:
                continue
            exchange(state, rules, piles, ranks, a, b)
            first, second = pair_of(state, rules, piles[a]), pair_of(state, rules, piles[b])
            first_cost = misfits(state, rules, first, viewer)
            second_cost = first_cost if first == second else misfits(state, rules, second, viewer)
            change = first_cost - costs[first] + (second_cost - costs[second]) * (first != second)
            if change <= 0 or (cost and not draw(derive(key, 1), hidden * hidden)):
                costs[first], costs[second] = first_cost, second_cost
                cost += change
            else:
                exchange(state, rules, piles, ranks, a, b)
        for pair in range(pairs):
            misfits(state, rules, pair, viewer)  # which leaves the final trades in the record

    @jitable
    def deal_anew(state: Any, rules: Any, viewer: int, key: int, is_constrained: bool) -> None:
        piles, hidden, cards = _places(), 0, 0  # the pile of each hidden card
        for pile in range(rules.players + 1):
            held = hidden_in(state, rules, pile, viewer)
            cards += held
            _add(state, rules, pile, -held)
            for _ in range(total(held)):
                piles[hidden] = pile
                hidden += 1
        ranks = _places()
        for place in range(hidden):
            ranks[place] = random_card(cards, derive(key, place))
            cards -= one(ranks[place])
            _add(state, rules, piles[place], one(ranks[place]))
        if is_constrained:
            swap_until_possible(state, rules, viewer, piles, ranks, hidden, derive(key, -1))

    @jitable
    def random_hidden_card(state: Any, rules: Any, viewer: int, key: int) -> tuple[int, int]:
        """Its pile and its rank."""
        ends, hidden = _places(), 0
        for pile in range(rules.players + 1):
            hidden += total(hidden_in(state, rules, pile, viewer))
            ends[pile] = hidden
        ticket = draw(key, hidden)
        for pile in range(rules.players + 1):
            if ticket < ends[pile]:
                return pile, random_card(hidden_in(state, rules, pile, viewer), key >> 32)
        return -1, -1

    @jitable
    def swap_two(state: Any, rules: Any, viewer: int, key: int, is_constrained: bool) -> bool:
        giver, given = random_hidden_card(state, rules, viewer, derive(key, 0))
        taker, taken = random_hidden_card(state, rules, viewer, derive(key, 1))
        if giver == taker or given == taken:
            return False
        _add(state, rules, giver, one(taken) - one(given))
        _add(state, rules, taker, one(given) - one(taken))
        if not is_constrained:
            return True
        first, second = pair_of(state, rules, giver), pair_of(state, rules, taker)
        if misfits(state, rules, first, viewer):
            return False
        return second == first or not misfits(state, rules, second, viewer)

    return deal_anew, swap_two

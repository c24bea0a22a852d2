"""Dealing hidden cards anew, so that all deals that agree with what a seat saw are alike.

The draw is of the hands as they were dealt, and of the secret picks. The game follows its exchange
from there. Piles and pairs are those of `constrained_deal`.

First whole deals are tried, and the first that fits is an exact draw. Where too few fit, a walk
takes over, whose limit is the same distribution. Counting the deals would need a table over the
sizes of all hidden hands, which for eight seats has millions of entries for each rank.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from cardenvs.cards.counts import one, total
from cardenvs.cards.deal_walk import Walk, walker
from cardenvs.cards.dealt_hands import Deal, Loose, counts_in, list_picks
from cardenvs.compiler.jit import jitable, seldom
from cardenvs.compiler.views import scratch
from cardenvs.engine.chance import derive, draw, fraction
from cardenvs.engine.setup import MAX_PLAYERS
from cardenvs.support.arrays import Bytes

# Whole deals are tried for a part of the time that the walk would take, unless that is hopeless.
_CARDS_TO_TRY = 24  # for each loose card
_MOST_UNPLACED = 6
# A small deck has so few deals that one will fit, while they may lie far apart for the walk.
_SMALL_DECK, _CARDS_TO_TRY_IN_IT = 16, 100_000
# A sweep is a step for each loose card. Larger decks get more, as their gifts change more slowly:
# in Dalmuti's slowest positions, a sweep takes only a fifth off the error of a mean count.
_SWEEPS, _CARDS_FOR_A_SWEEP = 12, 5

_by_pile = scratch(np.int64, MAX_PLAYERS + 1)
_by_card = scratch(np.int8, 127)
_by_pair = scratch(np.float64, MAX_PLAYERS // 2)


def fair_dealer(
    pair_of: Callable[[Any, Any, int], int],
    describe: Callable[[Any, Any, int, Deal], int],
    follow: Callable[[Any, Any, int, Deal, int, int], float],
    deal_any: Callable[[Any, Any, int, int], None],
) -> Callable[[Any, Any, int, Bytes, int], None]:
    """The core of a game's `resample`, as `(state, rules, viewer, picks, key)`.

    It sets `hand`, `received` and `aside`, and leaves the secret picks in `picks`. The game gives
    four kernels, each with `state` and `rules` first:

    - `pair_of(pile)` gives a pile's pair.
    - `describe(viewer, deal)` fills in all but `held` and `got`. It returns the number of picks.
    - `follow(viewer, deal, pair, key)` fills in those two for one pair. It returns the chance of
      the picks as `follow_picks` does, or 0 if the viewer knows better.
    - `deal_any(viewer, key)` puts any world into the record, without regard to the true one.
    """
    walk = walker(follow)

    @jitable
    def list_loose(state: Any, rules: Any, deal: Deal, loose: Loose) -> tuple[int, int]:
        """Returns their number, and how many of them a pair needs for what it has shown."""
        count = unplaced = 0
        for pair in range((rules.players + 1) // 2):
            shown = 0
            for pile in range(rules.players + 1):
                if pair_of(state, rules, pile) == pair:
                    shown += total(deal.needed[pile]) - total(deal.sure[pile])
                    end = list_picks(loose.ranks, count, deal.dealt[pile] - deal.sure[pile])
                    for place in range(count, end):
                        loose.piles[place], loose.pairs[place] = pile, pair
                    count = end
            unplaced += max(shown, 0)
        return count, unplaced

    @jitable
    def try_deal(state: Any, rules: Any, viewer: int, deal: Deal, loose: Loose, key: int) -> int:
        """Returns 0 if the deal stands, and otherwise about how many cards it took."""
        for pile in range(rules.players + 1):
            deal.dealt[pile] = deal.sure[pile]
        place, chance, ticket = 0, 1.0, fraction(derive(key, -1))
        for pair in range((rules.players + 1) // 2):
            while place < loose.cards and loose.pairs[place] == pair:
                other = place + draw(derive(key, place), loose.cards - place)
                rank, loose.ranks[other] = loose.ranks[other], loose.ranks[place]
                loose.ranks[place] = rank
                deal.dealt[loose.piles[place]] += one(rank)
                won, won_of = counts_in(deal, loose.piles[place], rank)
                place, chance, ticket = place + 1, chance * won, ticket * won_of
                if chance <= ticket:
                    return place
            chance *= follow(state, rules, viewer, deal, pair, derive(key, -2) | 1)
            if chance <= ticket:
                return place + 4
        return 0

    @seldom
    def deal_fairly(state: Any, rules: Any, viewer: int, picks: Bytes, key: int) -> None:
        dealt, sure, held, needed = _by_pile(), _by_pile(), _by_pile(), _by_pile()
        deal = Deal(dealt, sure, held, needed, _by_pile(), _by_pile(), picks, _by_card())
        ranks, piles, pairs = _by_card(), _by_card(), _by_card()
        made = describe(state, rules, viewer, deal)
        cards, unplaced = list_loose(state, rules, deal, Loose(ranks, piles, pairs, 0, made))
        loose, pool = Loose(ranks, piles, pairs, cards, made), 0
        for place in range(cards):
            pool += one(ranks[place])
        list_picks(ranks, 0, pool)  # or the true hands would show in the draw

        spent, left = 1, _CARDS_TO_TRY * (cards + 8) * (unplaced <= _MOST_UNPLACED)
        left = _CARDS_TO_TRY_IN_IT if rules.deck_size <= _SMALL_DECK else left
        while spent and left > 0:
            spent = try_deal(state, rules, viewer, deal, loose, derive(key, left))
            left -= spent
        if spent:
            deal_any(state, rules, viewer, derive(key, -1))
            describe(state, rules, viewer, deal)
            list_loose(state, rules, deal, loose)
            steps = (_SWEEPS + cards // _CARDS_FOR_A_SWEEP) * (cards + 2 * made)
            steps = steps * cards // max(cards - unplaced, cards // 4, 1)  # as shown cards resist
            at = Walk(state, rules, viewer, deal, loose, _by_pair(), _by_pair())
            walk(at, steps, derive(key, -2))

        for pile in range(rules.players):
            state.hand[pile] = deal.held[pile] - state.played[pile]
            state.received[pile] = deal.got[pile]
        state.aside = deal.held[rules.players]

    return deal_fairly

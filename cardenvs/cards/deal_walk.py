"""A Metropolis walk over the deals and picks that agree with what a viewer saw.

Each change keeps the distribution that `fair_deal` wants. It must pass twice: by the number of
deals, which is quick to tell, and then by the game's own `follow`.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from cardenvs.cards.counts import count_of, one, random_card
from cardenvs.cards.dealt_hands import SEEN, Deal, Loose, counts_in
from cardenvs.compiler.jit import jitable, seldom
from cardenvs.engine.bits import first, only, without_first
from cardenvs.engine.chance import derive, draw, fraction
from cardenvs.support.arrays import Floats


class Walk(NamedTuple):
    state: Any
    rules: Any
    viewer: int
    deal: Deal
    loose: Loose
    chances: Floats  # by pair, as `follow` gives them
    new_chances: Floats


@jitable
def _odds_to_replace(deal: Deal, pile: int, old: int, new: int) -> tuple[int, int]:
    """As a fraction, the factor by which a deal's weight changes."""
    lost, lost_of = counts_in(deal, pile, old)
    won, won_of = counts_in(deal, pile, new)
    return (won + 1) * lost_of, (won_of + 1) * lost


@jitable
def _turn_picks(deal: Deal, loose: Loose, pairs: int, ranks: int, which: int) -> None:
    """Some picks of these pairs that have one of two ranks get the other. Twice undoes it."""
    for index in range(loose.picks):
        pick, pair = deal.picks[index], deal.pickers[index]
        if ranks >> pick & pairs >> pair & which >> (index & 31) & 1:
            deal.picks[index] = first(ranks ^ only(pick))


@jitable
def _swap(deal: Deal, loose: Loose, a: int, b: int, which: int) -> None:
    """Two loose cards, and some picks with them. Twice undoes it."""
    here, there = loose.ranks[a], loose.ranks[b]
    loose.ranks[a], loose.ranks[b] = there, here
    deal.dealt[loose.piles[a]] += one(there) - one(here)
    deal.dealt[loose.piles[b]] += one(here) - one(there)
    pairs = only(loose.pairs[a]) | only(loose.pairs[b])
    _turn_picks(deal, loose, pairs, only(here) ^ only(there), which)


@jitable
def _tries_swap(deal: Deal, loose: Loose, a: int, b: int, random: int) -> bool:
    """Make the swap if it passes by the number of deals. Its low bits choose the picks."""
    here, there = loose.ranks[a], loose.ranks[b]
    gain, loss = _odds_to_replace(deal, loose.piles[a], here, there)
    other_gain, other_loss = _odds_to_replace(deal, loose.piles[b], there, here)
    passes = draw(random >> 32, loss * other_loss) < gain * other_gain
    if (here == there) | (loose.piles[a] == loose.piles[b]) | (not passes):
        return False
    _swap(deal, loose, a, b, random)
    return True


@jitable
def _stands(at: Walk, pairs: int, odds: float, key: int) -> bool:
    stands = fraction(derive(key, 2)) < odds
    while pairs and stands:
        at.chances[first(pairs)] = at.new_chances[first(pairs)]
        pairs = without_first(pairs)
    return stands


@jitable
def _find(loose: Loose, pile: int, rank: int) -> int:
    """The place of such a card, or -1."""
    found = -1
    for place in range(loose.cards):
        found = place if (loose.piles[place] == pile) & (loose.ranks[place] == rank) else found
    return found


@jitable
def _share_given(deal: Deal, taker: int, rank: int) -> float:
    """Of the giver's loose cards of this rank."""
    return count_of(deal.got[taker], rank) / counts_in(deal, deal.giver[taker], rank)[0]


def walker(
    follow: Callable[[Any, Any, int, Deal, int, int], float],
) -> Callable[[Walk, int, int], None]:
    """A kernel `(walk, steps, key)`. It needs a deal that fits, and leaves another."""

    @jitable
    def odds_of(at: Walk, pairs: int) -> float:
        """How a change to these pairs fares by what the viewer saw, and by the picks."""
        gain = loss = 1.0
        while pairs and gain:
            pair, pairs = first(pairs), without_first(pairs)
            at.new_chances[pair] = follow(at.state, at.rules, at.viewer, at.deal, pair, 0)
            gain, loss = gain * at.new_chances[pair], loss * at.chances[pair]
        return gain / loss

    @jitable
    def change_picks(at: Walk, key: int) -> None:
        deal, index = at.deal, draw(key, at.loose.picks)
        ranks = only(deal.picks[index]) ^ only(draw(key >> 32, at.rules.ranks))
        if deal.pickers[index] != SEEN:
            pairs, which = only(deal.pickers[index]), derive(key, 0) | only(index & 31)
            _turn_picks(deal, at.loose, pairs, ranks, which)
            if not _stands(at, pairs, odds_of(at, pairs), key):
                _turn_picks(deal, at.loose, pairs, ranks, which)

    @jitable
    def change_gift(at: Walk, a: int, key: int) -> None:
        """Swap a card with one that its pile got. Blind swaps would seldom hit those few."""
        deal, loose, taker, pair = at.deal, at.loose, at.loose.piles[a], at.loose.pairs[a]
        follow(at.state, at.rules, at.viewer, deal, pair, 0)
        b = _find(loose, deal.giver[taker], random_card(deal.got[taker], key >> 32))
        if b >= 0:
            share, lot = _share_given(deal, taker, loose.ranks[b]), derive(key, 0)
            if _tries_swap(deal, loose, a, b, lot):
                odds = odds_of(at, only(pair))
                odds *= _share_given(deal, taker, loose.ranks[b]) / share
                if not _stands(at, only(pair), odds, key):
                    _swap(deal, loose, a, b, lot)

    @jitable
    def change_cards(at: Walk, a: int, b: int, c: int, key: int) -> None:
        """Swap the first two, and then the last two unless they are one."""
        deal, loose, lot = at.deal, at.loose, derive(key, 0)
        if _tries_swap(deal, loose, a, b, lot):
            pairs = only(loose.pairs[a]) | only(loose.pairs[b]) | only(loose.pairs[c])
            if c == b or _tries_swap(deal, loose, b, c, derive(key, 1)):
                if _stands(at, pairs, odds_of(at, pairs), key):
                    return
                if c != b:
                    _swap(deal, loose, b, c, derive(key, 1))
            _swap(deal, loose, a, b, lot)

    @seldom
    def walk(at: Walk, steps: int, key: int) -> None:
        deal, loose, pairs = at.deal, at.loose, (at.rules.players + 1) // 2
        for pair in range(pairs):
            at.chances[pair] = follow(at.state, at.rules, at.viewer, deal, pair, 0)
        for step in range(steps):
            lot = derive(key, step)
            a, b = draw(lot, loose.cards), draw(lot >> 32, loose.cards)
            if step % 16 == 0 and loose.picks:
                change_picks(at, lot)
            elif step % 4 == 1 and deal.giver[loose.piles[a]] != SEEN:
                change_gift(at, a, lot)
            else:  # some deals are linked only by three cards that go round
                c = draw(derive(lot, 3), loose.cards) if step % 16 == 8 else b
                change_cards(at, a, b, c, lot)
        for pair in range(pairs):
            follow(at.state, at.rules, at.viewer, deal, pair, 0)

    return walk

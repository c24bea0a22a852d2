"""How hard a hand is to get rid of, and the best play that begins with some cards.

An *outlook* is such a play together with the burden of what it leaves. The least is the best.
"""

from cardenvs.cards.counts import ALL_RANKS, lowest, one, ranks_above, ranks_below, ranks_with
from cardenvs.compiler.jit import jitable, seldom
from cardenvs.engine.bits import below, has, only, size, without_first
from cardenvs.games.tichu.cards import ACE, DOG, DRAGON, PHOENIX, RANKED, cards_of_rank, counts_in
from cardenvs.games.tichu.combinations import (
    BOMB,
    FULL_HOUSE,
    PLAY_BITS,
    RUN_OF_PAIRS,
    SHORTEST_STRAIGHT,
    SINGLE,
    STRAIGHT,
    beats,
    height_of,
    kind_of,
    length_of,
    reading,
)
from cardenvs.games.tichu.naming import (
    Supply,
    feet_of_flushes,
    feet_of_straights,
    may_be_a_form,
    next_of_bombs,
    walk_over_forms,
)

NO_OUTLOOK = 1 << 40

# The burden of each part of a hand. A set's falls with its rank.
_SINGLE, _PAIR, _TRIPLE, _FOUR = 22, 32, 22, -22
_SINGLE_RANK, _PAIR_RANK, _TRIPLE_RANK = 1, 2, 2
_KING, _ACE, _MAH_JONG = -4, -12, 30
_DOG, _PHOENIX, _DRAGON = 28, -28, -34
_STRAIGHT, _ADJACENT_PAIRS, _FULL_HOUSE = 10, -10, -14
_NO_CARDS = -300

# The ranks that have each of these bits in their number.
_ONES, _TWOS, _FOURS, _EIGHTS = (
    sum(one(rank) for rank in range(ACE) if has(rank, bit)) for bit in range(4)
)


@jitable
def burden_of(hand: int) -> int:
    return _burden(counts_in(hand), hand & ~RANKED)


@seldom
def outlook_of(hand: int, named: int, top: int, wish: int) -> int:
    """`wish` is the one that binds the seat, if any."""
    best = outlook_as_named(hand, named, top, wish)
    if may_be_a_form(named, top):
        best = _best_form(best, hand, named, top, wish)
    bomb, wish = named, 0 if top else wish
    cards = next_of_bombs(hand, bomb, top, wish)
    while cards:
        bomb |= cards & -cards
        cards = next_of_bombs(hand, bomb, top, wish)
    return min(best, outlook_as_named(hand, bomb, top, 0)) if bomb != named else best


@jitable
def outlook_as_named(hand: int, named: int, top: int, wish: int) -> int:
    play = reading(named, top)
    meets_wish = not wish or named & cards_of_rank(wish) or (top and kind_of(play) == BOMB)
    if not (meets_wish and (beats(play, top) or named == only(PHOENIX))):
        return NO_OUTLOOK
    return burden_of(hand - named) << PLAY_BITS | play


@jitable
def play_in(outlook: int) -> int:
    return outlook & below(PLAY_BITS)


@jitable
def burden_in(outlook: int) -> int:
    return outlook >> PLAY_BITS


@jitable
def threats_to(play: int, unseen: int) -> int:
    """The ranks with which unseen cards could beat it. Bombs are left out of account."""
    kind, length, height = kind_of(play), length_of(play), height_of(play)
    if kind == BOMB or height in (0, ACE + 1):
        return 0
    counts, higher = counts_in(unseen), ranks_above(height)
    if kind == SINGLE:
        return size(ranks_with(counts, 1) & higher) + size(unseen >> PHOENIX)
    if kind not in (RUN_OF_PAIRS, STRAIGHT):
        return size(ranks_with(counts, 3 if kind == FULL_HOUSE else length) & higher)
    width = 1 + (kind == RUN_OF_PAIRS)
    feet = whole = ranks_with(counts, width)
    for step in range(1, length >> width - 1):
        feet &= whole >> 4 * step
    return size(feet & ranks_above(height - (length >> width - 1) + 1))


@jitable
def in_flushes(hand: int) -> int:
    """The cards of its straights in one suit."""
    feet = feet_of_flushes(hand)
    return feet | feet << 4 | feet << 8 | feet << 12 | feet << 16


@seldom
def _burden(counts: int, specials: int) -> int:
    """The least, with or without one straight taken out."""
    if not counts | specials:
        return _NO_CARDS
    least, ranks = _burden_of_sets(counts), ranks_with(counts, 1)
    feet = feet_of_straights(ranks)
    while feet:
        foot, feet = lowest(feet), without_first(feet)
        for head in range(foot + SHORTEST_STRAIGHT - 1, ACE + 1):
            if not ranks & one(head):
                break
            rest = counts - (ranks_below(head + 1) - ranks_below(foot))
            least = min(least, _burden_of_sets(rest) + _STRAIGHT)
    beasts = _PHOENIX * has(specials, PHOENIX) + _DRAGON * has(specials, DRAGON)
    return least + _DOG * has(specials, DOG) + beasts


@jitable
def _burden_of_sets(counts: int) -> int:
    plain = ALL_RANKS - one(1) - one(ACE)
    odd, two = counts & plain, counts >> 1 & plain
    singles, pairs, triples = odd & ~two, two & ~odd, odd & two
    burden = _SINGLE * size(singles) - _SINGLE_RANK * _sum_of(singles)
    burden += _PAIR * size(pairs) - _PAIR_RANK * _sum_of(pairs)
    burden += _TRIPLE * size(triples) - _TRIPLE_RANK * _sum_of(triples)
    burden += _FOUR * size(counts >> 2 & ALL_RANKS) + _KING * has(singles, 4 * (ACE - 1))
    burden += _ADJACENT_PAIRS * size(pairs & pairs >> 4)
    burden += _FULL_HOUSE * min(size(pairs), size(triples))
    return burden + _ACE * (counts >> 4 * ACE) + _MAH_JONG * has(counts, 4)


@jitable
def _sum_of(ranks: int) -> int:
    low = size(ranks & _ONES) + 2 * size(ranks & _TWOS)
    return low + 4 * size(ranks & _FOURS) + 8 * size(ranks & _EIGHTS)


@jitable
def _keep_the_better(best: int, supply: Supply, form: int, play: int, short: int) -> int:
    specials = supply.hand & ~RANKED & ~(only(PHOENIX) * (short != 0))
    return min(best, _burden(counts_in(supply.hand) - form + short, specials) << PLAY_BITS | play)


_best_form = walk_over_forms(_keep_the_better)

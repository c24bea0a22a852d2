"""Which card may be named next: one with which some legal play goes on.

A *form* is a combination without its suits, as counts by rank. A wish of 0 binds nobody.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from cardenvs.cards.counts import (
    ALL_RANKS,
    count_of,
    lowest,
    one,
    ranks_above,
    ranks_below,
    ranks_with,
    without_few,
)
from cardenvs.compiler.jit import jitable, seldom
from cardenvs.engine.bits import below, first, has, last, nth, only, size, without_first
from cardenvs.games.tichu.cards import (
    ACE,
    HAND,
    LONERS,
    PHOENIX,
    RANKED,
    SUITED,
    cards_of_rank,
    counts_in,
    rank_of,
)
from cardenvs.games.tichu.combinations import (
    BOMB,
    FULL_HOUSE,
    PAIR,
    RUN_OF_PAIRS,
    SHORTEST_STRAIGHT,
    SINGLE,
    STRAIGHT,
    TRIPLE,
    beats,
    height_of,
    kind_of,
    length_of,
    play_of,
)


class Supply(NamedTuple):
    """What a play that has been begun can still be made of."""

    hand: int
    later: int  # the cards after those named
    named: int  # as counts
    pool: int  # the counts of both
    feet: int  # the ranks that its lowest card may have
    wild: int  # the ranks for which the Phoenix may stand
    wish: int


# (what was found so far, supply, form, its play, the rank that the Phoenix must fill or 0)
Visit: TypeAlias = Callable[[int, Supply, int, int, int], int]
# (what to begin with, hand, named, top, wish)
Walk: TypeAlias = Callable[[int, int, int, int, int], int]


def walk_over_forms(visit: Visit) -> Walk:
    """Visits each form that begins with the named cards and beats the top: no single or bomb."""

    @jitable
    def try_form(found: int, supply: Supply, form: int, play: int) -> int:
        short = without_few(form, supply.pool)
        lacks_wish = supply.wish and not count_of(form, supply.wish)
        if _is_out_of_reach(supply, form, short) or lacks_wish or without_few(supply.named, form):
            return found
        return visit(found, supply, form, play, short)

    @jitable
    def sets(found: int, supply: Supply, kind: int, length: int, height: int) -> int:
        ranks = _ranks_for(supply, length) & supply.feet & ranks_above(height)
        while ranks:
            rank, ranks = lowest(ranks), without_first(ranks)
            found = try_form(found, supply, length * one(rank), play_of(kind, length, rank))
        return found

    @jitable
    def full_houses(found: int, supply: Supply, height: int) -> int:
        triples = _ranks_for(supply, 3) & ranks_above(height)
        while triples:
            rank, triples = lowest(triples), without_first(triples)
            pairs = _ranks_for(supply, 2) & ~one(rank)
            pairs &= -1 if supply.feet & one(rank) else supply.feet
            while pairs:
                form, pairs = 3 * one(rank) + 2 * one(lowest(pairs)), without_first(pairs)
                found = try_form(found, supply, form, play_of(FULL_HOUSE, 5, rank))
        return found

    @jitable
    def runs(found: int, supply: Supply, kind: int, width: int, least: int, top: int) -> int:
        """Of `width` cards a rank, and on a lead of `least` ranks or more."""
        least = length_of(top) >> width - 1 if top else least
        most = least if top else HAND
        whole = ranks_with(supply.pool, width)
        feet = supply.feet | supply.feet >> 4 if supply.wild else supply.feet & whole & whole >> 4
        feet &= ranks_above(max(height_of(top) - least + 1, width - 1)) & ranks_below(16 - least)
        while feet:
            foot, feet = lowest(feet), without_first(feet)
            for head in range(foot + least - 1, min(foot + most, ACE + 1)):
                form = width * (ranks_below(head + 1) - ranks_below(foot))
                if _is_out_of_reach(supply, form, without_few(form, supply.pool)):
                    break
                found = try_form(
                    found, supply, form, play_of(kind, width * (head - foot + 1), head)
                )
        return found

    @seldom
    def walk(found: int, hand: int, named: int, top: int, wish: int) -> int:
        supply, kind, height = _supply(hand, named, wish), kind_of(top), height_of(top)
        if kind in (0, PAIR):
            found = sets(found, supply, PAIR, 2, height)
        if kind in (0, TRIPLE):
            found = sets(found, supply, TRIPLE, 3, height)
        if kind in (0, RUN_OF_PAIRS):
            found = runs(found, supply, RUN_OF_PAIRS, 2, 2, top)
        if kind in (0, FULL_HOUSE):
            found = full_houses(found, supply, height)
        if kind in (0, STRAIGHT):
            found = runs(found, supply, STRAIGHT, 1, SHORTEST_STRAIGHT, top)
        return found

    return walk


@jitable
def next_cards(hand: int, named: int, top: int, wish: int) -> int:
    """Of the plays that beat `top` and hold the wished rank, bombs included."""
    cards = next_of_bombs(hand, named, top, wish)
    if not named and kind_of(top) <= SINGLE:
        singles = hand & -1 << max(4 * height_of(top) - 2, 0)
        cards |= singles & cards_of_rank(wish) if wish else singles
        if not wish:  # so on a lead, every card is allowed already
            return cards
    return _walk(cards, hand, named, top, wish) if may_be_a_form(named, top) else cards


@jitable
def may_be_a_form(named: int, top: int) -> bool:
    return kind_of(top) not in (SINGLE, BOMB) and not named & (LONERS | only(PHOENIX))


@jitable
def can_fulfil(hand: int, top: int, wish: int) -> bool:
    return hand & cards_of_rank(wish) != 0 and _can_fulfil(hand, top, wish)


@seldom
def _can_fulfil(hand: int, top: int, wish: int) -> bool:
    return next_cards(hand, 0, top, wish) != 0


@jitable
def feet_of_fours(hand: int) -> int:
    return hand & hand >> 1 & hand >> 2 & hand >> 3 & SUITED & ALL_RANKS << 2


@jitable
def feet_of_straights(ranks: int) -> int:
    """The lowest of five that follow each other. Cards in place of ranks must share a suit."""
    pairs = ranks & ranks >> 4
    return pairs & pairs >> 8 & ranks >> 16


@jitable
def feet_of_flushes(hand: int) -> int:
    return feet_of_straights(hand & SUITED)


@jitable
def next_of_bombs(hand: int, named: int, top: int, wish: int) -> int:
    has_any = feet_of_fours(hand) | feet_of_flushes(hand)
    return _next_of_bombs(hand, named, top, wish) if has_any else 0


@seldom
def _next_of_bombs(hand: int, named: int, top: int, wish: int) -> int:
    cards, fours, flushes = 0, feet_of_fours(hand), feet_of_flushes(hand)
    while fours:
        bomb, fours = 15 << first(fours), without_first(fours)
        cards |= _next_of_bomb(bomb, named, top, wish)
    while flushes:
        bomb, flushes = 0x11111 << first(flushes), without_first(flushes)
        while bomb & hand & SUITED == bomb:
            cards |= _next_of_bomb(bomb, named, top, wish)
            bomb |= bomb << 4
    return cards


@jitable
def _next_of_bomb(bomb: int, named: int, top: int, wish: int) -> int:
    is_begun = bomb & below(last(named) + 1) == named
    is_allowed = beats(play_of(BOMB, size(bomb), rank_of(last(bomb))), top)
    rest = (
        bomb - named if is_begun and is_allowed and (not wish or bomb & cards_of_rank(wish)) else 0
    )
    return rest & -rest


@jitable
def _supply(hand: int, named: int, wish: int) -> Supply:
    later, counts = hand & ~below(last(named) + 1), counts_in(named)
    feet = one(lowest(counts)) if named else ALL_RANKS
    wild = ranks_above(1) * has(hand, PHOENIX)
    return Supply(hand, later, counts, counts_in(named | later), feet, wild, wish)


@jitable
def _ranks_for(supply: Supply, count: int) -> int:
    return ranks_with(supply.pool, count - (supply.wild != 0)) & ranks_above(1)


@jitable
def _wild_in(supply: Supply, form: int) -> int:
    """The Phoenix fulfils no wish, so it cannot be the only card of that rank."""
    return supply.wild & ~(one(supply.wish) * (count_of(form, supply.wish) == 1))


@jitable
def _is_out_of_reach(supply: Supply, form: int, short: int) -> bool:
    return without_first(short) | short & ~_wild_in(supply, form) != 0


@jitable
def _add_next_cards(cards: int, supply: Supply, form: int, play: int, short: int) -> int:
    needed = form - supply.named
    if not needed:
        return cards
    cards |= _first_cards(supply.later, needed - short)
    spared = 0 if short else _wild_in(supply, form) & one(lowest(needed))
    return cards | _first_cards(supply.later, needed - spared) if spared else cards


@jitable
def _first_cards(later: int, needed: int) -> int:
    """Those of the lowest rank that leave enough of it. If none is needed, the Phoenix is next."""
    if not needed:
        return only(PHOENIX)
    rank = lowest(needed)
    cards = later & RANKED & cards_of_rank(rank)
    return cards & below(nth(cards, size(cards) - count_of(needed, rank)) + 1)


_walk = walk_over_forms(_add_next_cards)

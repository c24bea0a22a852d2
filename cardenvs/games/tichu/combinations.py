"""What some cards make, and what beats what.

A *play* is one number, of a kind, a number of cards and a rank. It is 0 if there is none.
"""

from cardenvs.cards.counts import ALL_RANKS, highest, lowest, ranks_with
from cardenvs.compiler.jit import jitable, seldom
from cardenvs.engine.bits import first, has, only, size, without_first
from cardenvs.games.tichu.cards import ACE, DOG, LONERS, PHOENIX, SUITED, counts_in, rank_of

KIND_NAMES = ["single", "pair", "triple", "run of pairs", "full house", "straight", "bomb"]
SINGLE, PAIR, TRIPLE, RUN_OF_PAIRS, FULL_HOUSE, STRAIGHT, BOMB = range(1, len(KIND_NAMES) + 1)
PLAY_BITS = 11
SHORTEST_STRAIGHT = 5


@jitable
def play_of(kind: int, length: int, rank: int) -> int:
    return kind << 8 | length << 4 | rank


@jitable
def kind_of(play: int) -> int:
    return play >> 8


@jitable
def length_of(play: int) -> int:
    return play >> 4 & 15


@jitable
def height_of(play: int) -> int:
    """The rank that counts. The Phoenix alone has that of the card which it covers."""
    return play & 15


@jitable
def beats(play: int, top: int) -> bool:
    """Every play beats none."""
    return (play > top) & ((top == 0) | (play >> 4 == top >> 4) | (kind_of(play) == BOMB))


@jitable
def reading(cards: int, top: int) -> int:
    """The play that they make on `top`: the higher one, if the Phoenix allows two."""
    if without_first(cards):
        return _combination(cards)
    rank = max(height_of(top), 1) if cards == only(PHOENIX) else rank_of(first(cards))
    return play_of(SINGLE, 1, rank - (cards == only(DOG)))


@jitable
def lower_reading(cards: int, play: int) -> int:
    """The other play that they make, if any."""
    if not has(cards, PHOENIX) or kind_of(play) < FULL_HOUSE:
        return 0
    counts = counts_in(cards)
    if kind_of(play) == FULL_HOUSE:
        return 0 if ranks_with(counts, 3) else play_of(FULL_HOUSE, 5, lowest(counts))
    return play - 1 if height_of(play) > highest(counts) and lowest(counts) > 2 else 0


@seldom
def _combination(cards: int) -> int:
    counts, length, wild = counts_in(cards), size(cards), int(has(cards, PHOENIX))
    if cards & LONERS:
        return 0
    ranks, foot, head = size(ranks_with(counts, 1)), lowest(counts), highest(counts)
    span, triples = head - foot + 1, ranks_with(counts, 3)
    if length >= SHORTEST_STRAIGHT and ranks + wild == length:
        if span > length or (span < length and head == ACE and foot <= 2):
            return 0
        is_flush = cards & SUITED & ALL_RANKS << (first(cards) & 3) == cards
        return play_of(BOMB if is_flush else STRAIGHT, length, min(foot + length - 1, ACE))
    if foot == 1:
        return 0
    if ranks == 1 and length < 4:
        return play_of(PAIR if length == 2 else TRIPLE, length, head)
    if ranks == 1:
        return 0 if wild else play_of(BOMB, 4, head)
    if length == 5 and ranks == 2 and not ranks_with(counts, 4):
        return play_of(FULL_HOUSE, 5, lowest(triples) if triples else head)
    is_run = length == 2 * ranks == 2 * span and not triples
    return play_of(RUN_OF_PAIRS, length, head) if is_run else 0

"""In how many ways a seat can have come by the cards that it holds unseen.

Nobody sees which of its fives a seat plays. So once it has played one, a hand with another five
stands for fewer deals than a shuffle of the unseen cards would make it. Each hand of up to five
cards has a number here, and the smaller hands come first.
"""

from math import factorial

import numpy as np

from cardenvs.cards.counts import one, without
from cardenvs.compiler.jit import jitable, seldom
from cardenvs.games.shithead.disclosures import disclosure
from cardenvs.games.shithead.options import RANKS
from cardenvs.games.shithead.state import NONE, Rules, State, unknown_in_hand
from cardenvs.support.arrays import Floats

_MOST_CARDS = 5
_SINGLES = np.array([one(rank) for rank in range(RANKS)])
_BY_SIZE = [np.zeros(1, np.int64)]
for _ in range(_MOST_CARDS):
    _BY_SIZE.append(np.unique(_BY_SIZE[-1][:, None] + _SINGLES))

_CARDS = np.concatenate(_BY_SIZE)
FIRST_OF_SIZE = np.cumsum([0, *map(len, _BY_SIZE)])
HANDS, MOST_OF_A_SIZE = len(_CARDS), len(_BY_SIZE[-1])
# By a hand and a rank: the hand with one more of those.
LARGER = np.concatenate(
    [
        FIRST_OF_SIZE[size + 1] + np.searchsorted(_BY_SIZE[size + 1], hands[:, None] + _SINGLES)
        for size, hands in enumerate(_BY_SIZE[:-1])
    ]
).astype(np.uint16)
# In how many ways cards of the same rank can change places in it.
_FACTORIALS = np.array([factorial(count) for count in range(_MOST_CARDS + 1)])
_ALIKE = np.prod([_FACTORIALS[_CARDS >> 4 * rank & 15] for rank in range(RANKS)], axis=0)


@seldom
def weigh_hands(
    state: State, rules: Rules, seat: int, unseen: int, ways: Floats, out: Floats
) -> float:
    """The deals behind each hand of the seat's size, against a shuffle. `ways` is room to work.

    Returns the most for any hand that `unseen` has the cards for, or 0 if there is no difference.
    """
    size, holds, has_disclosed = 0, unknown_in_hand(state, seat), False
    ways[0] = 1.0
    for index in range(state.disclosures * (holds > 0)):
        player, held, rank = disclosure(state, rules, index)
        if player == seat:
            has_disclosed = True
            if size == held:
                _remove(ways, size, rank)
            elif held > 1:
                # The last card drawn is this one, or it replaces this one. That is far less work.
                _draw_to(ways, size, held - 1)
                _remove(ways, held - 1, rank)
                _add(ways, held - 2, rank)
            size = held - 1
    if not has_disclosed:
        return 0.0
    _draw_to(ways, size, holds)
    most = 0.0
    for hand in range(FIRST_OF_SIZE[holds], FIRST_OF_SIZE[holds + 1]):
        weight = out[hand - FIRST_OF_SIZE[holds]] = ways[hand] * _ALIKE[hand]
        most = max(most, weight * (not without(_CARDS[hand], unseen)))
    return most


@jitable
def _draw_to(ways: Floats, size: int, end: int) -> None:
    for smaller in range(size, end):
        for hand in range(FIRST_OF_SIZE[smaller + 1], FIRST_OF_SIZE[smaller + 2]):
            ways[hand] = 0.0
        _add(ways, smaller, NONE)


@jitable
def _add(ways: Floats, size: int, but: int) -> None:
    """Each hand of this size gets a card of any rank but one."""
    for hand in range(FIRST_OF_SIZE[size], FIRST_OF_SIZE[size + 1]):
        count = ways[hand]
        for rank in range(RANKS):
            ways[LARGER[hand, rank]] += count * (rank != but)


@jitable
def _remove(ways: Floats, size: int, rank: int) -> None:
    for hand in range(FIRST_OF_SIZE[size - 1], FIRST_OF_SIZE[size]):
        ways[hand] = ways[LARGER[hand, rank]]

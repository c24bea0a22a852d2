"""`fill_in` as it was released. The library's own trials need more than its arguments tell."""

import random
from collections.abc import Callable, Sequence

from cardenvs.saved.by_trial import filled_at_random
from cardenvs.saved.script import UNKNOWN as UNKNOWN

_MOST_MOVES, _MOVES_A_DEAL = 600_000, 20


def fill_in(
    deck: Sequence[str],
    written: list[list[str]],
    legal_moves: Callable[[list[list[str]]], int],
    moves: int,
    seed: int,
) -> list[list[str]]:
    """Swap the unknown cards about, never getting less far, until all the moves are legal.

    If that fails, it returns the best deals that it found.
    """
    chance = random.Random(seed)
    deals, gaps = filled_at_random(deck, written, chance), []
    for deal, typed in zip(deals, written, strict=True):
        places = [place for place, card in enumerate(typed) if card == UNKNOWN]
        gaps += [(deal, places)] * (len(places) > 1)
    if not gaps:
        return deals

    best, budget = legal_moves(deals), _MOST_MOVES
    while best < moves and budget > 0:
        deal, places = chance.choice(gaps)
        one, other = chance.sample(places, 2)
        deal[one], deal[other] = deal[other], deal[one]
        reached = legal_moves(deals)
        if reached < best:
            deal[one], deal[other] = deal[other], deal[one]
        best, budget = max(best, reached), budget - reached - _MOVES_A_DEAL * len(deals)
    return deals

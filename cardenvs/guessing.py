"""Cards for the `?` in a typed deal: whoever asks about a position has seen only some."""

import random
from collections import Counter
from collections.abc import Callable, Sequence

UNKNOWN = "?"

_MOST_MOVES = 600_000  # replayed in all, which takes a few seconds
_MOVES_A_DEAL = 20  # roughly, in time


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
    chance, deals, gaps = random.Random(seed), [deal.copy() for deal in written], []
    for number, deal in enumerate(deals):
        places = [place for place, card in enumerate(deal) if card == UNKNOWN]
        if places and len(deal) != len(deck):
            raise ValueError(f"deals[{number}] must have {len(deck)} cards, not {len(deal)}")
        if places and (surplus := Counter(deal) - Counter([*deck, *[UNKNOWN] * len(deal)])):
            raise ValueError(f"deals[{number}] has surplus or unknown cards: {' '.join(surplus)}")
        spare = list((Counter(deck) - Counter(deal)).elements())
        for place, card in zip(places, chance.sample(spare, len(places)), strict=True):
            deal[place] = card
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

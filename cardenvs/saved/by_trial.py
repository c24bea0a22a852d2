"""Cards for the `?` in a typed deal by trial, for a game that cannot deduce them."""

import random
from collections import Counter
from collections.abc import Callable, Sequence

UNKNOWN = "?"

_MOST_MOVES = 600_000  # replayed in all, which takes a few seconds
_MOVES_A_DEAL = 20  # roughly, in time


def filled_at_random(
    deck: Sequence[str], written: list[list[str]], chance: random.Random
) -> list[list[str]]:
    deals = [deal.copy() for deal in written]
    for number, deal in enumerate(deals):
        places = [place for place, card in enumerate(deal) if card == UNKNOWN]
        if places and (surplus := Counter(deal) - Counter([*deck, *[UNKNOWN] * len(deal)])):
            raise ValueError(
                f"deals[{number}] has surplus or unknown cards: {' '.join(list(surplus)[:20])}; "
                f"the cards are {' '.join(dict.fromkeys(deck))}"
            )
        if places and len(deal) != len(deck):
            raise ValueError(f"deals[{number}] must have {len(deck)} cards, not {len(deal)}")
        spare = list((Counter(deck) - Counter(deal)).elements())
        for place, card in zip(places, chance.sample(spare, len(places)), strict=True):
            deal[place] = card
    return deals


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

"""What a dealt hand is worth when ranks are missing. Each feature is a share, to fit any deck."""

import math

import numpy as np

from cardagents.games.schafkopf.knowledge import higher_in_suit
from cardenvs.compiler.jit import jitable, seldom
from cardenvs.engine.bits import first, has, size, without_first
from cardenvs.games.schafkopf.cards import (
    BETTEL,
    SAUSPIEL,
    cards_of,
    points_of,
    suit_of,
    trumps_of,
)

GOALS = WITH_PARTNER, ALONE, EVERY_TRICK, NO_TRICK = range(4)
# What each of the `features` adds to the log-odds of winning, by goal.
# tools/fit_schafkopf_hands.py prints these rows.
_FITTED = np.array(
    [
        (-2.6, 1.1, -0.1, 0.4, -2.1, 1.0, 0.8, 0.9, 0.1, 1.0, -0.8, -0.3),
        (-4.4, -0.2, -0.3, 2.8, -3.4, 2.8, 1.4, 1.9, -0.2, 3.0, -4.7, -1.0),
        (-3.1, -2.9, 1.2, 3.6, -2.5, 2.2, 2.4, 2.0, -0.6, 4.7, -9.2, -4.5),
        (4.3, -0.9, 0.0, -1.3, 0.0, 0.0, 0.0, 0.0, -2.7, 0.6, 0.0, 0.1),
    ]
)


@seldom
def chance_in_small_deck(
    hand: int, deck: int, leads: bool, contract: int, suit: int, tout: bool
) -> float:
    goal, odds = goal_of(contract, tout), 0.0
    for number, value in enumerate(features(hand, deck, leads, contract, suit)):
        odds += _FITTED[goal, number] * value
    return 1 / (1 + math.exp(-odds))


@jitable
def goal_of(contract: int, tout: bool) -> int:
    if contract in (SAUSPIEL, BETTEL):
        return WITH_PARTNER if contract == SAUSPIEL else NO_TRICK
    return EVERY_TRICK if tout else ALONE


@jitable
def features(hand: int, deck: int, leads: bool, contract: int, suit: int) -> tuple[float, ...]:
    trumps, others, cards = trumps_of(contract, suit) & deck, deck & ~hand, hand
    masters, trump_height, side_height = 0, 0.0, 0.0
    while cards:
        card, cards = first(cards), without_first(cards)
        rivals = others & cards_of(suit_of(card, trumps), trumps)
        higher = size(rivals & higher_in_suit(contract, suit, card))
        height = 1 - higher / max(size(rivals), 1)
        masters |= (higher == 0) << card
        trump_height += height * has(trumps, card)
        side_height += height * (not has(trumps, card))
    # A difference between two hands tells more, the more tricks there are to show it in.
    tricks, spread = size(hand), math.sqrt(size(hand))
    trumps_out = size(others & trumps) / (3 * tricks)
    return (
        1.0,
        spread,
        leads / spread,
        leads * (1 - trumps_out) * size(masters) / tricks,
        spread * trumps_out,
        size(hand & trumps) / spread,
        trump_height / spread,
        size(masters & trumps) / spread,
        side_height / spread,
        size(masters & ~trumps) / spread,
        size(masters & ~trumps) * trumps_out / spread,
        spread * points_of(hand & ~masters & ~trumps) / points_of(deck),
    )

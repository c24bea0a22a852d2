"""What a dealt hand is worth in a contract."""

import math
from operator import mul

import numpy as np

from cardagents.games.schafkopf.knowledge import higher_in_suit
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.lookup import tabulated
from cardenvs.engine.bits import first, only, size, without_first
from cardenvs.games.schafkopf.cards import (
    BETTEL,
    FARBGEIER,
    FARBWENZ,
    GEIER,
    OBERS,
    RAMSCH,
    SAUS,
    SAUSPIEL,
    SOLO,
    TENS,
    UNTERS,
    WENZ,
    cards_of,
    nth_trump,
    printed_suit,
    trumps_of,
)

# What each of the `features` adds to the log-odds of winning, by contract.
# tools/fit_schafkopf_hands.py prints these rows.
_FITTED = {
    SAUSPIEL: (-3.4, 0.7, 0.1, 0.2, 0.5, 0.3, 0.1, 0.1, 0.6, -0.1, -0.1, 0.0, 0.4, -0.1, 0.0),
    FARBGEIER: (-11.7, 1.4, -0.1, 0.5, 1.6, 0.9, 0.2, 0.7, 1.6, 0.5, -0.1, -0.4, 0.7, 0.0, 0.2),
    GEIER: (-8.6, 0.5, 0.5, 0.5, 1.5, 0.2, 0.1, 0.0, 1.6, 1.0, 0.0, -0.2, 0.8, 0.0, 0.2),
    FARBWENZ: (-11.6, 1.4, 0.4, -0.5, 1.5, 0.9, 0.3, 0.6, 1.6, 0.5, -0.1, -0.4, 0.7, 0.0, 0.1),
    WENZ: (-8.5, 0.8, 0.8, 0.0, 1.3, 0.2, 0.1, 0.0, 1.6, 1.1, 0.0, -0.1, 0.8, 0.0, 0.2),
    SOLO: (-13.3, 1.4, 0.2, 0.4, 1.3, 0.9, 0.3, 0.7, 1.4, 0.3, 0.0, -0.4, 0.6, 0.0, 0.1),
}
_SUREST = 300  # in tenths of log-odds


@jitable
def chance_to_win(hand: int, leads: bool, contract: int, suit: int) -> float:
    odds = _odds_of_no_cards(contract, suit, leads)
    for each in range(4):
        odds += _odds_of_suit(contract, suit, each, hand >> 8 * each & 255)
    return _chance(odds + _SUREST)


def _odds(hand: int, leads: bool, contract: int, suit: int) -> int:
    """Log-odds, in tenths."""
    weights = _FITTED.get(contract, _FITTED[SAUSPIEL])
    return round(10 * sum(map(mul, weights, features(hand, leads, contract, suit))))


@tabulated(np.int16, RAMSCH, 4, 2)
def _odds_of_no_cards(contract: int, suit: int, leads: int) -> int:
    return _odds(0, bool(leads), contract, suit)


@tabulated(np.int16, RAMSCH, 4, 4, 256)
def _odds_of_suit(contract: int, suit: int, printed: int, cards: int) -> int:
    """Each of the `features` is a sum over the printed suits."""
    return _odds(cards << 8 * printed, False, contract, suit) - _odds_of_no_cards(contract, suit, 0)


@tabulated(np.float64, 2 * _SUREST)
def _chance(odds: int) -> float:
    return 1 / (1 + math.exp((_SUREST - odds) / 10))


@jitable
def features(hand: int, leads: bool, contract: int, suit: int) -> tuple[int, ...]:
    trumps = trumps_of(contract, suit)
    side = hand & ~trumps
    voids = bare_tens = tens_with_sau = behind_saus = 0
    for each in range(4):
        plain = cards_of(each, trumps)
        cards = side & plain
        voids += plain != 0 and cards == 0
        if cards & SAUS:
            tens_with_sau += size(cards & TENS)
            behind_saus += size(cards & ~SAUS & ~TENS)
        else:
            bare_tens += cards != 0 and cards & ~TENS == 0
    called = side & cards_of(suit, trumps) if contract == SAUSPIEL else 0
    return (
        1,
        size(hand & trumps),
        size(hand & trumps & (OBERS | UNTERS)),
        size(hand & trumps & OBERS),
        size(hand & only(nth_trump(contract, suit, 0))),
        size(hand & only(nth_trump(contract, suit, 1))),
        size(hand & only(nth_trump(contract, suit, 2))),
        size(hand & trumps & (SAUS | TENS)),
        size(side & SAUS),
        tens_with_sau,
        behind_saus,
        bare_tens,
        voids,
        size(called),
        1 if leads else 0,
    )


@jitable
def takes_every_trick(hand: int, leads: bool, contract: int, suit: int) -> bool:
    """Whether a Tout is all but certain: the top trumps draw the others', and the rest are high."""
    trumps = trumps_of(contract, suit)
    out = size(trumps & ~hand)
    top = _top_run(hand, contract, suit, trumps)
    # One defender seldom holds more than half of the trumps that are out.
    if top < min(out, out // 2 + 1) or (not leads and out and top < out // 2 + 2 and top < out):
        return False
    for each in range(4):
        plain = cards_of(each, trumps)
        run = _top_run(hand, contract, suit, plain)
        if run < min(size(hand & plain), size(plain & ~hand)):
            return False
    return bool(leads or size(hand & trumps) > min(out, 3))


@jitable
def bettel_risks(hand: int) -> int:
    """How many cards the defenders could stay under, with every lower card of the hand gone."""
    risks, cards = 0, hand
    while cards:
        card = first(cards)
        cards = without_first(cards)
        lower = cards_of(printed_suit(card), 0) & ~higher_in_suit(BETTEL, 0, card) & ~only(card)
        risks += max(size(lower & ~hand) - size(lower & hand), 0)
    return risks


@jitable
def _top_run(hand: int, contract: int, suit: int, among: int) -> int:
    """How many of the hand's cards in a suit no other hand can beat."""
    run, cards = 0, hand & among
    while cards:
        card = first(cards)
        cards = without_first(cards)
        run += not higher_in_suit(contract, suit, card) & among & ~hand
    return run

"""Marks on all that is a guess, in a game whose deal was typed in with some cards left open.

What the moves have fixed is the same in every guess. The rest differs in one or another.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from operator import and_

from cardenvs.engine.display import Cards, Pile, Place, Tableau, marked_lines

WARNING = "Some cards were not written down, and a ? marks each guess"
_MARK = "\0"  # after a card's name


def unmarked(card: str) -> tuple[str, bool]:
    """The card's name, and whether it is a guess."""
    return card.removesuffix(_MARK), card.endswith(_MARK)


def marked(tableau: Tableau, others: Sequence[Tableau]) -> Tableau:
    piles = [
        Pile(label, _in_order(cards, [_pile(other, number) for other in others]))
        for number, (label, cards) in enumerate(tableau.piles)
    ]
    places = [
        _place(place, [other.places[seat] for other in others])
        for seat, place in enumerate(tableau.places)
    ]
    headline = _text(tableau.headline, [other.headline for other in others])
    notes = marked_lines(tableau.notes, [other.notes for other in others])
    return replace(tableau, headline=headline, places=places, piles=piles, notes=notes)


def _place(place: Place, others: Sequence[Place]) -> Place:
    return Place(
        _in_any_order(place.hand, [other.hand for other in others]),
        _text(place.status, [other.status for other in others]),
        _in_any_order(place.face_up, [other.face_up for other in others]),
        _in_order(place.face_down, [other.face_down for other in others]),
    )


def _pile(tableau: Tableau, number: int) -> Cards:
    return tableau.piles[number].cards if number < len(tableau.piles) else ()


def _text(text: str, others: Sequence[str]) -> str:
    return text and marked_lines([text], [[other] for other in others])[0]


def _in_any_order(cards: Cards, others: Sequence[Cards]) -> Cards:
    sure, shown = reduce(and_, map(Counter, others)), []
    for card in cards:
        sure[card] -= 1
        shown.append(card and card + _MARK * (sure[card] < 0))
    return shown


def _in_order(cards: Cards, others: Sequence[Cards]) -> Cards:
    return [
        card and card + _MARK * any(card not in other[at : at + 1] for other in others)
        for at, card in enumerate(cards)
    ]

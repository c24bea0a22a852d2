"""What is known of a deck order, place by place, and a deck that agrees with it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from copy import copy
from random import Random
from typing import NamedTuple, Self

from cardenvs.engine.bits import only, set_of


class _Held(NamedTuple):
    places: frozenset[int]
    cards: Counter[int]
    no_further: int


class Clues:
    """`options[place]` is the set of the cards that may lie there, a bit for each card's id."""

    def __init__(self, deck: Sequence[int], written: Sequence[int | None], chance: Random) -> None:
        self.chance, self._copies = chance, Counter(deck)
        self._held: list[_Held] = []
        anything = set_of(*self._copies)
        self.options = [anything if card is None else only(card) for card in written]

    def copy(self) -> Self:
        twin = copy(self)
        twin.options = self.options.copy()
        return twin

    def limit(self, places: Iterable[int], cards: int) -> bool:
        """Allow only these cards at the places. Returns whether each still has an option."""
        is_possible = True
        for place in places:
            self.options[place] &= cards
            is_possible &= self.options[place] != 0
        return is_possible

    def claim(self, places: list[int], cards: int) -> int | None:
        """Make one of the places hold one of the cards, and take it off the list.

        It picks any place with the fewest options. That loses no deck if the options of any two
        places are nested or disjoint; otherwise use `hold`.
        """
        if not (fitting := [place for place in places if self.options[place] & cards]):
            return None
        self.chance.shuffle(fitting)  # or every guess would have a seat play its oldest card
        place = min(fitting, key=lambda place: self.options[place].bit_count())
        places.remove(place)
        self.options[place] &= cards
        return place

    def claim_each(self, places: list[int], cards: Iterable[int]) -> bool:
        return all(self.claim(places, only(card)) is not None for card in cards)

    def hold(self, places: Iterable[int], cards: Iterable[int], no_further: int = 0) -> None:
        """The places hold these cards, wherever, and no other copy of those in `no_further`."""
        self._held = [*self._held, _Held(frozenset(places), Counter(cards), no_further)]

    def has_enough(self, card: int) -> bool:
        """Whether the deck has a copy for each place that is tied to this card."""
        return self.options.count(only(card)) <= self._copies[card]

    def deck(self) -> list[int] | None:
        """A random deck order that agrees with all this, if there is one."""
        # The copies of a card that some places hold count as a card of their own, with a new id.
        options, copies = self.options.copy(), self._copies.copy()
        cards = list(range(max(copies) + 1))
        for places, held, no_further in self._held:
            for card, count in held.items():
                copies[card] -= count
                copies[len(cards)] = count
                for place in places:
                    options[place] |= (self.options[place] >> card & 1) << len(cards)
                cards.append(card)
            for place in places:
                options[place] &= ~no_further
        order = _matching(options, copies, self.chance) if min(copies.values()) >= 0 else None
        return order and [cards[each] for each in order]


def _matching(options: list[int], copies: Counter[int], chance: Random) -> list[int] | None:
    """A card for each place, from its options, by augmenting paths."""
    holders: dict[int, list[int]] = {card: [] for card in copies}
    spare = chance.sample(list(copies.elements()), copies.total())

    def find_card(place: int, tried: set[int]) -> bool:
        for card in spare:
            if options[place] >> card & 1:
                spare.remove(card)
                holders[card].append(place)
                return True
        for card in holders:
            if options[place] >> card & 1 and card not in tried:
                tried.add(card)
                for number, holder in enumerate(holders[card]):
                    if find_card(holder, tried):
                        holders[card][number] = place
                        return True
        return False

    places = chance.sample(range(len(options)), len(options))
    places.sort(key=lambda place: options[place].bit_count())
    if not all(find_card(place, set()) for place in places):
        return None
    order = {place: card for card, held in holders.items() for place in held}
    return [order[place] for place in sorted(order)]

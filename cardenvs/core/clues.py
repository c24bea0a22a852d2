"""What is known of a deck order, place by place, and a deck that agrees with it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from copy import copy
from random import Random
from typing import Self

from cardenvs.core.bits import has, members, only, set_of


class Clues:
    """`options[place]` is the set of the cards that may lie there, a bit for each card's id."""

    def __init__(self, deck: Sequence[int], written: Sequence[int | None], chance: Random) -> None:
        self.chance, self._copies, self._deck = chance, Counter(deck), deck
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

        It picks the place with the fewest options, which leaves the most freedom to the others.
        """
        if not (fitting := [place for place in places if self.options[place] & cards]):
            return None
        place = min(fitting, key=lambda place: self.options[place].bit_count())
        places.remove(place)
        self.options[place] &= cards
        return place

    def claim_each(self, places: list[int], cards: Iterable[int]) -> bool:
        return all(self.claim(places, only(card)) is not None for card in cards)

    def is_left(self, card: int) -> bool:
        """Whether the deck has a copy that is not yet tied to a place."""
        return self.options.count(only(card)) < self._copies[card]

    def deck(self) -> list[int] | None:
        """A random deck order within the options, if there is one: a bipartite matching."""
        holders: dict[int, list[int]] = {card: [] for card in self._copies}
        shuffled = self.chance.sample(self._deck, len(self._deck))

        def find_card(place: int, tried: set[int]) -> bool:
            for card in shuffled:
                if has(self.options[place], card):
                    shuffled.remove(card)
                    holders[card].append(place)
                    return True
            for card in members(self.options[place]):
                if card in tried:
                    continue
                tried.add(card)
                for number, holder in enumerate(holders[card]):
                    if find_card(holder, tried):
                        holders[card][number] = place
                        return True
            return False

        places = self.chance.sample(range(len(self.options)), len(self.options))
        places.sort(key=lambda place: self.options[place].bit_count())
        if not all(find_card(place, set()) for place in places):
            return None
        order = {place: card for card, held in holders.items() for place in held}
        return [order[place] for place in sorted(order)]

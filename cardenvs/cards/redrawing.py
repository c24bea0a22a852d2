"""Other worlds for games with a draw pile, in which no move rules a hidden card out."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import pairwise
from random import Random
from typing import Any

from cardenvs.cards.drawing import DrawingState
from cardenvs.compiler.jit import jitable
from cardenvs.engine.bits import has, members, only, random_member, size
from cardenvs.engine.chance import derive
from cardenvs.engine.contract import BaseRules
from cardenvs.engine.rolls import rolls_of
from cardenvs.engine.scene import RetoldWithRolls, Scene


@jitable
def hidden_in_hands(state: DrawingState, rules: BaseRules, viewer: int) -> int:
    cards = 0
    for seat in range(rules.players):
        cards |= state.hand[seat]
    return int(cards & ~(state.hand[viewer] | state.known))


@jitable
def hidden_from(state: DrawingState, rules: BaseRules, viewer: int) -> int:
    cards = hidden_in_hands(state, rules, viewer)
    for place in range(state.drawn_to, rules.deck_size):
        cards |= only(state.deck[place])
    return cards & ~state.known


@jitable
def mix(state: DrawingState, rules: BaseRules, cards: int, key: int) -> None:
    """Deal these cards anew to the places where they lie. It reads only how many lie in each."""
    left = cards
    for seat in range(rules.players):
        count = size(state.hand[seat] & cards)
        state.hand[seat] &= ~cards
        for _ in range(count):
            card = only(random_member(left, derive(key, size(left))))
            state.hand[seat] |= card
            left ^= card
    for place in range(state.drawn_to, rules.deck_size):
        if has(cards, state.deck[place]):
            state.deck[place] = random_member(left, derive(key, size(left)))
            left ^= only(state.deck[place])


@jitable
def forget_draws(state: DrawingState) -> None:
    """The places that have been drawn from would still tell who holds which true card."""
    for place in range(state.drawn_to):
        state.deck[place] = 0


@jitable
def resample(state: DrawingState, rules: BaseRules, seat: int, key: int) -> None:
    mix(state, rules, hidden_from(state, rules, seat), key)
    forget_draws(state)


@jitable
def shuffle_unseen(state: DrawingState, rules: BaseRules, key: int) -> None:
    cards = 0
    for place in range(state.drawn_to, rules.deck_size):
        cards |= only(state.deck[place])
    mix(state, rules, cards & ~state.known, key)


@jitable
def swap_two(state: DrawingState, rules: BaseRules, seat: int, key: int) -> int:
    """One of them is in a hand, as `shuffle_unseen` mixes the pile. Returns both, or none."""
    in_hands, hidden = hidden_in_hands(state, rules, seat), hidden_from(state, rules, seat)
    if not in_hands:
        return 0
    one, other = random_member(in_hands, key), random_member(hidden, key >> 32)
    pair = only(one) ^ only(other)
    for holder in range(rules.players):
        state.hand[holder] ^= pair * (size(state.hand[holder] & pair) == 1)
    for place in range(state.drawn_to, rules.deck_size):
        state.deck[place] = one if state.deck[place] == other else state.deck[place]
    return pair


@jitable
def swap_hidden(state: DrawingState, rules: BaseRules, seat: int, key: int) -> bool:
    return swap_two(state, rules, seat, key) != 0


def retell(
    past: Sequence[Scene[Any]],
    world: Scene[Any],
    seat: int,
    just_drawn: Callable[[Any], int] = lambda state: 0,
) -> RetoldWithRolls:
    """`just_drawn` gives the set of a state's card that is known to be the last one drawn."""
    opening, end = past[0].state, world.rules.deck_size
    story = _Story(opening.deck[:end], seat, Random(world.state.key))
    for holder in range(world.rules.players):
        story.draw(holder, opening.hand[holder] & ~opening.known)
    for number, (before, after) in enumerate(pairwise(scene.state for scene in past)):
        if after.rolls_made:
            story.shuffle(number, rolls_of(after))
        for holder, (old, new) in enumerate(zip(before.hand, after.hand, strict=True)):
            story.show(holder, old & ~new & ~before.known, just_drawn(before))
            story.draw(holder, new & ~old & ~after.known)
    for holder, hand in enumerate(world.state.hand):
        story.show(holder, hand & ~world.state.known, just_drawn(world.state))
    deck, *shuffled = story.ending_in(world.state.deck[world.state.drawn_to : end])
    rolls = dict(zip(story.shuffling_moves, shuffled, strict=True))
    return RetoldWithRolls(deck, [move.action for move in world.moves], rolls)


class _Story:
    """The deck order and each later shuffle. Of the true ones it keeps only what a seat knows.

    All can see which places went to which seat, and in which of the orders a card last lay.
    """

    def __init__(self, deck: Sequence[int], viewer: int, chance: Random) -> None:
        self._viewer, self._chance, self._orders = viewer, chance, [list(deck)]
        self._lay_at = {card: (0, place) for place, card in enumerate(deck)}
        # By seat and order: the places of the cards that it holds unseen.
        self._unseen = defaultdict[tuple[int, int], list[int]](list)
        self.shuffling_moves: list[int] = []

    def shuffle(self, move: int, cards: Sequence[int]) -> None:
        self._lay_at |= {card: (len(self._orders), place) for place, card in enumerate(cards)}
        self._orders.append(list(cards))
        self.shuffling_moves.append(move)

    def draw(self, holder: int, cards: int) -> None:
        for order, place in sorted(self._lay_at[card] for card in members(cards)):
            self._unseen[holder, order].append(place)
        if holder == self._viewer:  # which cannot tell the order of cards that came together
            self._fill(holder, members(cards), 0)

    def show(self, holder: int, cards: int, just_drawn: int) -> None:
        if holder != self._viewer:
            self._fill(holder, members(cards & just_drawn), -1)
            self._fill(holder, members(cards & ~just_drawn), None)

    def ending_in(self, pile: Sequence[int]) -> list[list[int]]:
        latest = self._orders[-1]
        latest[len(latest) - len(pile) :] = pile
        return self._orders

    def _fill(self, holder: int, cards: Sequence[int], index: int | None) -> None:
        """Each takes the seat's place with this index, or else any of them."""
        for card in cards:
            order = self._lay_at[card][0]
            places = self._unseen[holder, order]
            place = places.pop(self._chance.randrange(len(places)) if index is None else index)
            self._orders[order][place] = card

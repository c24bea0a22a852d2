"""A short notation for playing set cards through the public interface.

A seat's cards are written in the order in which it gets to play them: "hand | face-up | face-down".
"""

import pytest

import cardenvs
from tests.script import BaseScript
from tests.shithead.model import RANKS, full_deck, take


def actions(text):
    return set(text.split(", "))


def written(counts):
    return " ".join(rank for rank, count in zip(RANKS, counts, strict=True) for _ in range(count))


def parse(seats, players):
    """For each seat, its hand, face-up cards and face-down cards, as far as they are given."""
    seats = [*seats, *[""] * (players - len(seats))]
    return [[part.split() for part in f"{seat}||".split("|")[:3]] for seat in seats]


def without(cards, seats, *more):
    cards = list(cards)
    for card in [*(card for seat in seats for part in seat for card in part), *more]:
        cards.remove(card)
    return cards


def fill(seat, rest, hand_size):
    for part, size in zip(seat, [hand_size, 3, 3], strict=True):
        assert len(part) <= size
        part += take(rest, size - len(part))


def deck_order(seats, draw_pile):
    return [card for hand, up, down in seats for card in down + up + hand] + draw_pile


class Script(BaseScript):
    """A table that is dealt the same deck order in every round."""

    def __init__(self, deck, **options):
        self.game = cardenvs.load("shithead", **options)
        self.table = self.game.table(deals=[deck] * options.get("rounds", 1))

    # The cards as seat 0 sees them, so that the lists are by seat.
    pile = property(lambda self: written(self.field("pile")))
    burnt = property(lambda self: written(self.field("burnt")))
    draw_pile = property(lambda self: self.field("draw_pile")[0])
    hand_sizes = property(lambda self: self.field("hand_size"))
    face_down = property(lambda self: self.field("face_down"))
    face_up = property(lambda self: self.by_seat("face_up"))
    known = property(lambda self: self.by_seat("known"))

    def field(self, name, seat=0):
        return self.table.observe(seat)[self.game.layout[name]].tolist()

    def by_seat(self, name, seat=0):
        counts = self.field(name, seat)
        return [written(counts[13 * row : 13 * row + 13]) for row in range(self.game.num_players)]

    def hand(self, seat):
        return written(self.field("hand", seat))

    def assert_refuses(self, name):
        before = self.table.state().tolist()
        with pytest.raises(cardenvs.IllegalAction):
            self.table.play(name)
        assert self.table.state().tolist() == before


def deal(*seats, draw="", **options):
    """Deal these cards, from the seat after the dealer on, with no swap unless it is asked for.

    `draw` is the top of the draw pile. Gaps are filled with the remaining cards, lowest first.
    """
    options = {"swap": False} | options
    seats = parse(seats, options.get("players", 3))
    rest = without(full_deck(options.get("decks", 1)), seats, *draw.split())
    for seat in seats:
        fill(seat, rest, options.get("hand_size", 3))
    return Script(deck_order(seats, draw.split() + rest), **options)


def endgame(*seats, players=2, **options):
    """Use up the draw pile, and stop with seat 0 to play on an empty table.

    The even seats then have exactly the nine cards given. They got rid of all others one by one,
    and the odd seats picked those up, so these hold many more cards than are given for them.
    """
    assert players in (2, 4)
    seats = parse(seats, players)
    rest = without(full_deck(), seats)
    # A spare T would burn instead of being picked up, so the odd seats are dealt those.
    rest.sort(key=lambda card: card != "T")
    for seat in seats[1::2]:
        fill(seat, rest, 3)
    assert len(rest) == 52 - 9 * players

    # The even seats play `rest` in turn, and what they draw last is the hand given.
    feeders = seats[::2]
    stream = rest + [seat[0][card] for card in range(3) for seat in feeders]
    first_hands = take(stream, 3 * len(feeders))
    for position, seat in enumerate(feeders):
        seat[0] = first_hands[position :: len(feeders)]
    script = Script(deck_order(seats, stream), players=players, swap=False, **options)
    return script.play(", ".join(f"{card}x1, pickup" for card in rest))

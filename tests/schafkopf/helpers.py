"""A short notation for playing set hands through the public interface."""

import cardenvs
from tests.schafkopf.model import CONTRACTS, deck_of
from tests.script import BaseScript

EVERY_CONTRACT = tuple(CONTRACTS)
ALL_PASS = "pass, pass, pass, pass"


def cards(text):
    return set(text.split())


class Script(BaseScript):
    """A table that is dealt the same hands, from forehand on, in every round.

    Hands that are short or missing are filled up with the remaining cards.
    """

    def __init__(self, *hands, **options):
        hands = [hand.split() for hand in [*hands, "", "", "", ""][:4]]
        deck = deck_of(options)
        rest = [card for card in deck if not any(card in hand for hand in hands)]
        self.deck = []
        for hand in hands:
            self.deck += hand + [rest.pop() for _ in range(len(deck) // 4 - len(hand))]
        assert sorted(self.deck) == sorted(deck)
        self.game = cardenvs.load("schafkopf", **options)
        self.table = self.game.table(deals=[self.deck] * options.get("rounds", 1))

    def declare(self, bid, suit=None, position=0):
        """Give the game to the seat at this position from forehand, unopposed."""
        for asked in range(4):
            self.play(f"bid {bid}" if asked == position else "pass")
        return self.play(f"suit {suit}") if suit else self

    def finish(self):
        """End the round: nobody doubles, and each seat plays its first legal card as written."""
        while not self.done and not any(name.startswith("bid") for name in self.legal):
            legal = self.legal
            self.play(next(name for name in ["pass", *self.deck] if name in legal))
        return self

"""A short notation for playing set hands through the public interface."""

import cardenvs
from tests.president.model_options import DECKS, deck_of, ranks_of
from tests.script import BaseScript


def names(text):
    return set(text.split(", "))


def picks(ranks):
    return {f"pick {rank}" for rank in ranks}


class Script(BaseScript):
    """A table that is dealt the same blocks, such as "77K 89A", in every round.

    The blocks are in dealing order, which is seat order while the last seat deals. Unless the
    options say otherwise there is one round, a seat for each block and a deck of just these cards.
    """

    def __init__(self, blocks, aside="", seed=0, **options):
        deal = list(blocks.replace(" ", "") + aside)
        counts = tuple(deal.count(rank) // options.get("decks", 1) for rank in DECKS["poker"])
        options = {"players": len(blocks.split()), "rounds": 1, "deck": counts} | options
        assert sorted(deal) == sorted(deck_of(options))
        self.ranks = ranks_of(options)
        self.game = cardenvs.load("president", **options)
        self.table = self.game.table(seed, deals=[deal] * options["rounds"])

    @property
    def hands(self):
        """The hands by seat, each from low to high, with "-" for an empty one."""
        hands = []
        for seat in range(self.game.num_players):
            counts = self.table.observe(seat)[self.game.layout["hand"]].tolist()
            hands.append("".join(rank * n for rank, n in zip(self.ranks, counts, strict=True)))
        return " ".join(hand or "-" for hand in hands)

    @property
    def places(self):
        """The seats from king to last, after a game of one round."""
        assert self.done
        return sorted(range(self.game.num_players), key=lambda seat: -self.returns[seat])


def exchange(blocks, **options):
    """A script in which seat 0 is king, seat 1 second and so on."""
    return Script(blocks, offices=tuple(range(len(blocks.split()))), **options)

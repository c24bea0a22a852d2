"""A slow, plain model of Mau-Mau, written from the rules and sharing no code with the library."""

SUITS = "CDHS"
DEFAULTS = {
    "players": 3,
    "hand_size": 5,
    "stack_sevens": True,
    "jack_on_jack": False,
    "rounds": 1,
    "max_turns": 500,
}


def full_deck(**options):
    return [rank + suit for rank in "789TJQKA" for suit in SUITS]


class Model:
    """An episode, given a deck order for each round. When it is done, the cards stay as they lay.

    `shuffle` gets the played cards but the top one, bottom first, and returns the new draw pile,
    top first. It is not called when there are none. `phase` is "turn", "drew" or "suit". After a
    draw that found no card it is "drew" all the same, and `drawn` is None.
    """

    def __init__(self, deals, shuffle, **options):
        assert set(options) <= set(DEFAULTS)
        self.deals, self.shuffle, self.options = deals, shuffle, DEFAULTS | options
        self.players = self.options["players"]
        self.returns = [0] * self.players
        self.round = 0  # counted from 0; the last round keeps its number when it ends
        self.done = False
        self.deal()

    def deal(self):
        deck = list(self.deals[self.round])
        assert sorted(deck) == sorted(full_deck())
        self.dealt_to = [(self.round + step) % self.players for step in range(self.players)]
        self.hands = [[] for _ in range(self.players)]
        for seat in self.dealt_to:
            self.hands[seat] = [deck.pop(0) for _ in range(self.options["hand_size"])]
        self.played, self.draw_pile = deck[:1], deck[1:]
        self.suit = self.played[-1][1]
        self.owed = self.turns = 0
        self.phase, self.drawn = "turn", None
        self.player = self.dealt_to[0]

    def fits(self, card):
        top = self.played[-1]
        if card[0] == "J":
            return top[0] != "J" or self.options["jack_on_jack"]
        return card[0] == top[0] or card[1] == self.suit

    def legal(self):
        if self.done:
            return set()
        if self.phase == "suit":
            return {f"suit {suit}" for suit in SUITS}
        if self.phase == "drew":
            return {"pass", self.drawn} if self.drawn and self.fits(self.drawn) else {"pass"}
        hand = self.hands[self.player]
        if not self.owed:
            return {"draw"} | {card for card in hand if self.fits(card)}
        if self.options["stack_sevens"]:
            return {"draw"} | {card for card in hand if card[0] == "7"}
        return {"draw"}

    def play(self, name):
        if name not in self.legal():
            raise ValueError(f"{name!r} is not one of {sorted(self.legal())}")
        self.phase, self.drawn = "turn", None
        if name == "pass":
            self.end_turn()
        elif name.startswith("suit"):
            self.suit = name[-1]
            self.end_turn()
        elif name != "draw":
            self.lay(name)
        elif self.owed:
            for _ in range(self.owed):
                self.draw()
            self.owed = 0
            self.end_turn()
        else:
            self.phase, self.drawn = "drew", self.draw()

    def draw(self):
        """Give the seat on turn a card and return it, or None if there is none to be had."""
        if not self.draw_pile and len(self.played) > 1:
            cards, self.played = self.played[:-1], self.played[-1:]
            self.draw_pile = list(self.shuffle(list(cards)))
            assert sorted(self.draw_pile) == sorted(cards)
        if not self.draw_pile:
            return None
        card = self.draw_pile.pop(0)
        self.hands[self.player].append(card)
        return card

    def lay(self, card):
        self.hands[self.player].remove(card)
        self.played.append(card)
        rank, self.suit = card
        if not self.hands[self.player]:
            self.end_turn()
        elif rank == "J":
            self.phase = "suit"
        else:
            if rank == "7":
                self.owed += 2
            self.end_turn(skip=rank == "8")

    def end_turn(self, skip=False):
        self.turns += 1
        if not self.hands[self.player] or self.turns == self.options["max_turns"]:
            # Of equals, min takes the first, which is the one dealt to earlier.
            self.end_round(winner=min(self.dealt_to, key=lambda seat: len(self.hands[seat])))
        else:
            self.player = (self.player + (2 if skip else 1)) % self.players

    def end_round(self, winner):
        for seat in range(self.players):
            self.returns[seat] += 1 if seat == winner else -1 / (self.players - 1)

        if self.round + 1 == self.options["rounds"]:
            self.done = True
        else:
            self.round += 1
            self.deal()

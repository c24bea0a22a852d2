"""A slow, plain model of Durak, written from the rules and sharing no code with the library."""

RANKS = "23456789TJQKA"  # from low to high
DEFAULTS = {
    "players": 2,
    "ranks": 9,
    "hand_size": 6,
    "transfer": False,
    "rounds": 1,
    "max_bouts": 300,
}


def full_deck(**options):
    ranks = (DEFAULTS | options)["ranks"]
    return [rank + suit for rank in RANKS[-ranks:] for suit in "CDHS"]


class Model:
    """An episode, given a deck order for each round. When it is done, the cards stay as they lay.

    `defences[i]` beats `attacks[i]`. `to_ask` holds the seats that may still add a card, and
    `known` the cards that everyone knows each seat to hold.
    """

    def __init__(self, deals, **options):
        assert set(options) <= set(DEFAULTS)
        self.deals, self.options = deals, DEFAULTS | options
        self.players, self.hand_size = self.options["players"], self.options["hand_size"]
        self.returns = [0] * self.players
        self.round = 0  # counted from 0; the last round keeps its number when it ends
        self.done = False
        self.dealer = self.players - 1
        self.deal()

    def seats_from(self, seat):
        return [(seat + step) % self.players for step in range(self.players)]

    def holders_from(self, seat):
        return [other for other in self.seats_from(seat) if self.hands[other]]

    def holder_after(self, seat):
        """The next other seat with cards, or None."""
        return next((other for other in self.holders_from(seat) if other != seat), None)

    def deal(self):
        self.talon = list(self.deals[self.round])
        assert sorted(self.talon) == sorted(full_deck(**self.options))
        self.trump_card = self.talon[-1]
        self.hands = [[] for _ in range(self.players)]
        self.known = [set() for _ in range(self.players)]
        for seat in self.seats_from(self.dealer + 1):
            self.draw_up(seat)
        self.attacks, self.defences, self.discarded = [], [], []
        self.gave_up = False
        self.bouts = 0
        self.attack_with((self.dealer + 1) % self.players)

    def draw_up(self, seat):
        while self.talon and len(self.hands[seat]) < self.hand_size:
            card = self.talon.pop(0)
            self.hands[seat].append(card)
            if card == self.trump_card:
                self.known[seat].add(card)

    def attack_with(self, seat):
        self.attacker = self.player = seat
        self.defender = self.holder_after(seat)
        self.limit = self.limit_of(self.defender)
        self.to_ask = []

    def limit_of(self, seat):
        return min(self.hand_size, len(self.hands[seat]))

    def beats(self, card, attack):
        if card[1] == attack[1]:
            return RANKS.index(card[0]) > RANKS.index(attack[0])
        return card[1] == self.trump_card[1]

    def may_transfer(self):
        if not self.options["transfer"] or self.defences:
            return False
        target = self.holder_after(self.defender)
        return target is not None and len(self.attacks) + 1 <= self.limit_of(target)

    def legal(self):
        if self.done:
            return set()
        hand = self.hands[self.player]
        if not self.attacks:
            return set(hand)
        if self.player != self.defender:
            ranks = {card[0] for card in self.attacks + self.defences}
            return {"pass"} | {card for card in hand if card[0] in ranks}

        oldest = self.attacks[len(self.defences)]
        names = {"take"} | {card for card in hand if self.beats(card, oldest)}
        if self.may_transfer():
            names |= {f"transfer {card}" for card in hand if card[0] == oldest[0]}
        return names

    def play(self, name):
        if name not in self.legal():
            raise ValueError(f"{name!r} is not one of {sorted(self.legal())}")
        if name == "pass":
            self.to_ask.pop(0)
        elif name == "take":
            self.gave_up = True
            self.start_asking()
        elif name.startswith("transfer"):
            self.lay(name.split()[1], self.attacks)
            self.attack_with(self.defender)
        elif self.player == self.defender:
            self.lay(name, self.defences)
            self.start_asking()
        else:
            self.lay(name, self.attacks)
        self.move_on()

    def lay(self, card, row):
        self.hands[self.player].remove(card)
        self.known[self.player].discard(card)
        row.append(card)

    def start_asking(self):
        self.to_ask = [seat for seat in self.seats_from(self.attacker) if seat != self.defender]

    def move_on(self):
        self.to_ask = [seat for seat in self.to_ask if self.hands[seat]]
        if not self.gave_up and len(self.defences) < len(self.attacks):
            self.player = self.defender
        elif self.to_ask and len(self.attacks) < self.limit:
            self.player = self.to_ask[0]
        else:
            self.end_bout()

    def end_bout(self):
        cards, taken = self.attacks + self.defences, self.gave_up
        if taken:
            self.hands[self.defender] += cards
            self.known[self.defender] |= set(cards)
        else:
            self.discarded += cards
        self.attacks, self.defences, self.gave_up = [], [], False
        self.bouts += 1

        for seat in self.seats_from(self.attacker):
            if seat != self.defender:
                self.draw_up(seat)
        self.draw_up(self.defender)

        holders = self.holders_from(self.defender + 1 if taken else self.defender)
        if len(holders) <= 1:
            self.end_round(durak=holders[0] if holders else None)
        elif self.bouts == self.options["max_bouts"]:
            most = max(len(hand) for hand in self.hands)
            fullest = [seat for seat in holders if len(self.hands[seat]) == most]
            self.end_round(durak=fullest[0] if len(fullest) == 1 else None)
        else:
            self.attack_with(holders[0])

    def end_round(self, durak):
        if durak is not None:
            self.dealer = durak
            for seat in range(self.players):
                self.returns[seat] += -1 if seat == durak else 1 / (self.players - 1)

        if self.round + 1 == self.options["rounds"]:
            self.done = True
        else:
            self.round += 1
            self.deal()

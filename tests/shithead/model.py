"""A slow, plain model of Shithead, written from the rules and sharing no code with the library."""

RANKS = list("23456789TJQKA")  # from low to high

DEFAULTS = {
    "players": 3,
    "decks": 1,
    "hand_size": 3,
    "rounds": 1,
    "swap": True,
    "seven": "lower",
    "ten_on_seven": True,
    "max_turns": 1000,
    "reward": "loser",
}


def full_deck(decks=1):
    return [rank for rank in RANKS for _ in range(4 * decks)]


def take(cards, count):
    """Remove up to this many cards from the front of a list, and return them."""
    taken = cards[:count]
    del cards[:count]
    return taken


class Model:
    """An episode, given a deck order for each round. When it is done, the cards stay as they lay.

    `hands`, `known`, `face_up` and `face_down` hold a list of ranks for each seat. `face_down`
    and `draw_pile` begin with the next card, and `pile` ends with the top one.
    """

    def __init__(self, deals, **options):
        self.rules = DEFAULTS | options
        self.deals = deals
        self.seats = list(range(self.rules["players"]))
        self.returns = [0.0 for _ in self.seats]
        self.results = []  # for each finished round, the seats from first place to last
        self.round = 0  # counted from 0; the last round keeps its number when it ends
        self.done = False
        self.deal(dealer=self.seats[-1])

    def legal(self):
        if self.done:
            return set()
        seat = self.player
        if self.swaps_left[seat] == 3:
            return {f"up {rank}" for rank in self.hands[seat] + self.face_up[seat]}
        if self.swaps_left[seat]:
            return {f"up {rank}" for rank in self.hands[seat]}

        names = {"pickup"} if self.pile else set()
        cards = self.hands[seat] or self.face_up[seat]
        if not cards:
            names.add("blind")
        for rank in set(cards):
            if self.fits(rank):
                names |= {f"{rank}x{count}" for count in range(1, cards.count(rank) + 1)}
        return names

    def play(self, name):
        if name not in self.legal():
            raise ValueError(f"{name!r} is not one of {sorted(self.legal())}")
        if name.startswith("up "):
            self.lay_face_up(name.removeprefix("up "))
        else:
            self.take_turn(name)

    def after(self, seat):
        """All seats in turn, ending with this one."""
        return self.seats[seat + 1 :] + self.seats[: seat + 1]

    def cards_left(self, seat):
        return len(self.hands[seat] + self.face_up[seat] + self.face_down[seat])

    def add_to_hand_openly(self, cards):
        self.hands[self.player] += cards
        self.known[self.player] += cards

    def remove_from_hand(self, rank):
        self.hands[self.player].remove(rank)
        # Nobody else can tell whether this was the card that they knew of, or another like it.
        if rank in self.known[self.player]:
            self.known[self.player].remove(rank)

    # Deal and swap

    def deal(self, dealer):
        deck = list(self.deals[self.round])
        assert sorted(deck) == sorted(full_deck(self.rules["decks"]))
        self.dealer = dealer
        self.face_down = [[] for _ in self.seats]
        self.face_up = [[] for _ in self.seats]
        self.hands = [[] for _ in self.seats]
        for seat in self.after(dealer):
            self.face_down[seat] = take(deck, 3)
            self.face_up[seat] = take(deck, 3)
            self.hands[seat] = take(deck, self.rules["hand_size"])
        self.draw_pile, self.pile, self.burnt = deck, [], []
        self.known = [[] for _ in self.seats]

        self.swaps_left = [3 if self.rules["swap"] else 0 for _ in self.seats]
        self.turns = 0
        self.out = []  # in the order of going out
        self.player = self.after(dealer)[0]

    def lay_face_up(self, rank):
        seat = self.player
        if self.swaps_left[seat] == 3:
            self.add_to_hand_openly(take(self.face_up[seat], 3))
        self.remove_from_hand(rank)
        self.face_up[seat].append(rank)
        self.swaps_left[seat] -= 1
        if not self.swaps_left[seat]:
            self.player = self.after(seat)[0]

    # What fits

    def is_transparent(self, rank):
        return rank == "3" or (rank == "7" and self.rules["seven"] == "transparent")

    def card_that_counts(self):
        return next((rank for rank in reversed(self.pile) if not self.is_transparent(rank)), None)

    def fits(self, rank):
        top = self.card_that_counts()
        if top in (None, "2") or rank == "2" or self.is_transparent(rank):
            return True
        if rank == "T":
            return top != "7" or self.rules["ten_on_seven"]
        if top == "7":
            return RANKS.index(rank) <= RANKS.index("7")
        return RANKS.index(rank) >= RANKS.index(top)

    def pile_burns(self):
        return bool(self.pile) and (self.pile[-1] == "T" or self.pile[-4:] == [self.pile[-1]] * 4)

    # A turn

    def take_turn(self, name):
        seat = self.player
        if name == "pickup":
            self.pick_up()
        elif name == "blind":
            self.play_blind()
        else:
            rank, count = name.split("x")
            self.play_cards(rank, int(count))

        burns = self.pile_burns()
        if burns:
            self.burnt += self.pile
            self.pile = []
        while self.draw_pile and len(self.hands[seat]) < self.rules["hand_size"]:
            self.hands[seat] += take(self.draw_pile, 1)
        if not self.cards_left(seat):
            self.out.append(seat)
        self.turns += 1

        still_in = [other for other in self.after(seat) if other not in self.out]
        if len(still_in) == 1 or self.turns == self.rules["max_turns"]:
            self.end_round()
        elif not burns or seat in self.out:
            self.player = still_in[0]

    def pick_up(self):
        self.add_to_hand_openly(self.pile)
        self.pile = []

    def play_blind(self):
        rank = self.face_down[self.player].pop(0)
        fits = self.fits(rank)
        self.pile.append(rank)
        if not fits:
            self.pick_up()

    def play_cards(self, rank, count):
        from_hand = bool(self.hands[self.player])
        for _ in range(count):
            if from_hand:
                self.remove_from_hand(rank)
            else:
                self.face_up[self.player].remove(rank)
            self.pile.append(rank)

    # The end

    def end_round(self):
        still_in = [seat for seat in self.after(self.dealer) if seat not in self.out]
        # The sort is stable, so a tie goes to the seat that was dealt to earlier.
        places = self.out + sorted(still_in, key=self.cards_left)
        self.results.append(places)
        for place, seat in enumerate(places):
            self.returns[seat] += self.reward(place)

        if len(self.results) == self.rules["rounds"]:
            self.done = True
        else:
            self.round += 1
            self.deal(dealer=places[-1])

    def reward(self, place):
        last = len(self.seats) - 1
        if self.rules["reward"] == "rank":
            return 1 - 2 * place / last
        return -1 if place == last else 1 / last

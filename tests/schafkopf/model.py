"""A slow, plain model of Schafkopf, written from the rules and sharing no code with the library."""

SUITS = "EGHS"
POINTS = {"A": 11, "T": 10, "K": 4, "O": 3, "U": 2, "9": 0, "8": 0, "7": 0}
DECK = [suit + rank for suit in SUITS for rank in POINTS]
OBER = [suit + "O" for suit in SUITS]
UNTER = [suit + "U" for suit in SUITS]

# From low to high.
CONTRACTS = ["sauspiel", "bettel", "farbgeier", "geier", "farbwenz", "wenz", "solo"]
TOUTS = [contract + " tout" for contract in CONTRACTS[2:]]

TOP_TRUMPS = {
    "ramsch": OBER + UNTER,
    "sauspiel": OBER + UNTER,
    "bettel": [],
    "farbgeier": OBER,
    "geier": OBER,
    "farbwenz": UNTER,
    "wenz": UNTER,
    "solo": OBER + UNTER,
}
NAMES_A_SUIT = ["sauspiel", "farbgeier", "farbwenz", "solo"]

TARIFF = {"sauspiel": 10, "solo": 50, "bettel": 50, "ramsch": 10, "schneider": 10, "laufende": 10}
DEFAULTS = {
    "players": 4,
    "rounds": 1,
    "ranks": "ATKOU987",
    "contracts": ("sauspiel", "wenz", "solo"),
    "tout": True,
    "solos_equal": False,
    "kontra": True,
    "all_pass": "throw_in",
    "jungfrau": False,
    "durchmarsch": False,
    "defenders_free_at": 31,
    "tariff": {},
    "stock": False,
    "stock_doubles": False,
}


def deck_of(options):
    return [card for card in DECK if card[1] in (DEFAULTS | options)["ranks"]]


def trumps_of(contract, suit=None, deck=DECK):
    """The trumps from the top, given the suit that the declarer named."""
    top = [card for card in TOP_TRUMPS[contract] if card in deck]
    if contract in ("sauspiel", "ramsch"):
        suit = "H"
    return top + [card for card in deck if card[0] == suit and card not in top]


def callable_suits(hand, deck):
    plain = [card for card in hand if card not in trumps_of("sauspiel")]
    return {card[0] for card in plain if card[0] + "A" in set(deck) - set(hand)}


class Round:
    """One deal among `seats`, the four who play it, forehand first."""

    def __init__(self, deck, seats, rules):
        self.rules, self.seats = rules, seats
        self.deck, self.size = deck_of(rules), len(rules["ranks"])
        self.all_points = sum(POINTS[card[1]] for card in self.deck)
        self.tariff = TARIFF | rules["tariff"]
        self.dealt = [[] for _ in range(rules["players"])]
        for position, seat in enumerate(seats):
            self.dealt[seat] = list(deck[self.size * position : self.size * (position + 1)])
        self.hands = [list(hand) for hand in self.dealt]
        self.points = [0] * rules["players"]
        self.tricks = [0] * rules["players"]

        self.phase, self.player = "auction", seats[0]
        self.passed = []
        self.bid = self.declarer = None  # during the auction, the best bid and its holder
        self.contract, self.tout, self.trumps = None, False, []
        self.partner = self.bound_sau = None  # the called Sau, for as long as it is restricted
        self.ran_away = False
        self.trick = []  # (seat, card)
        self.to_ask, self.doublings = [], 0

    def legal(self):
        if self.phase == "auction":
            return {"pass"} | {"bid " + bid for bid in CONTRACTS + TOUTS if self.may_bid(bid)}
        if self.phase == "suit":
            calls = self.contract == "sauspiel"
            suits = callable_suits(self.hands[self.player], self.deck) if calls else SUITS
            return {"suit " + suit for suit in suits}
        if self.phase == "kontra":
            return {"pass", "kontra"} if self.player in self.defenders() else {"pass"}
        if self.phase == "re":
            return {"pass", "re"} if self.player in self.declarers() else {"pass"}
        return set(self.legal_cards()) if self.phase == "play" else set()

    def play(self, name):
        if self.phase == "auction":
            self.speak(name)
        elif self.phase == "suit":
            self.start_play(name.removeprefix("suit "))
        elif self.phase == "play":
            self.play_card(name)
        else:
            self.answer(name)

    def after(self, seat):
        """The four seats in turn, ending with this one."""
        position = self.seats.index(seat) + 1
        return self.seats[position:] + self.seats[:position]

    def declarers(self):
        return [seat for seat in self.seats if seat in (self.declarer, self.partner)]

    def defenders(self):
        return [seat for seat in self.seats if seat not in self.declarers()]

    # Auction

    def rank(self, bid):
        if self.rules["solos_equal"]:
            return 0 if bid == "sauspiel" else 2 if bid in TOUTS else 1
        return (CONTRACTS + TOUTS).index(bid)

    def may_bid(self, bid):
        if bid.removesuffix(" tout") not in self.rules["contracts"]:
            return False
        if bid in TOUTS and not self.rules["tout"]:
            return False
        if bid == "sauspiel" and not callable_suits(self.hands[self.player], self.deck):
            return False
        if self.bid is None or self.rank(bid) > self.rank(self.bid):
            return True
        earlier = self.seats.index(self.player) < self.seats.index(self.declarer)
        return earlier and self.rank(bid) == self.rank(self.bid)

    def speak(self, name):
        if name == "pass":
            self.passed.append(self.player)
        else:
            self.bid, self.declarer = name.removeprefix("bid "), self.player
        left = [s for s in self.after(self.player) if s not in self.passed and s != self.declarer]
        if left:
            self.player = left[0]
        elif self.bid is None and self.rules["all_pass"] == "throw_in":
            self.phase = "over"
        else:
            self.contract = self.bid.removesuffix(" tout") if self.bid else "ramsch"
            self.tout = self.bid in TOUTS
            if self.contract in NAMES_A_SUIT:
                self.phase, self.player = "suit", self.declarer
            else:
                self.start_play(None)

    def start_play(self, suit):
        self.trumps = trumps_of(self.contract, suit, self.deck)
        if self.contract == "sauspiel":
            self.bound_sau = suit + "A"
            [self.partner] = [seat for seat in self.seats if self.bound_sau in self.hands[seat]]
        self.phase, self.player = "play", self.seats[0]

    # Play

    def suit_of(self, card):
        return "trump" if card in self.trumps else card[0]

    def legal_cards(self):
        hand, sau = self.hands[self.player], self.bound_sau
        led = self.suit_of(self.trick[0][1]) if self.trick else None
        cards = [card for card in hand if self.suit_of(card) == led] or hand
        if sau not in hand or hand == [sau]:
            return cards
        if led == sau[0]:
            return [sau]
        if led is not None:
            return [card for card in cards if card != sau]
        called = [card for card in hand if self.suit_of(card) == sau[0]]
        return [card for card in hand if card == sau or card not in called or len(called) >= 4]

    def play_card(self, card):
        self.hands[self.player].remove(card)
        self.trick.append((self.player, card))
        first_card = len(self.trick) == 1 and sum(self.tricks) == 0
        if first_card and self.rules["kontra"] and self.contract != "ramsch":
            self.ask("kontra", [seat for seat in self.seats if seat != self.declarer])
        elif len(self.trick) < 4:
            self.player = self.after(self.player)[0]
        else:
            self.take_trick()

    def take_trick(self):
        owners = {card: seat for seat, card in self.trick}
        led = self.suit_of(self.trick[0][1])
        ranks = "AKOUT987" if self.contract == "bettel" else "ATKOU987"
        from_the_top = self.trumps + [led + rank for rank in ranks]
        winner = next(owners[card] for card in from_the_top if card in owners)
        self.points[winner] += sum(POINTS[card[1]] for card in owners)
        self.tricks[winner] += 1
        if self.bound_sau and led == self.bound_sau[0]:
            self.ran_away = self.bound_sau not in owners
            self.bound_sau = None
        self.trick, self.player = [], winner
        tout_lost = self.tout and winner != self.declarer
        bettel_lost = self.contract == "bettel" and winner == self.declarer
        if tout_lost or bettel_lost or sum(self.tricks) == self.size:
            self.phase = "over"

    # Kontra and Re

    def ask(self, phase, seats):
        if seats:
            self.phase, self.player, self.to_ask = phase, seats[0], seats[1:]
        else:
            self.phase, self.player = "play", self.seats[1]

    def answer(self, name):
        if name == "pass":
            self.ask(self.phase, self.to_ask)
            return
        self.doublings += 1
        if name == "re":
            self.ask("re", [])
        elif self.contract == "sauspiel":
            self.ask("re", [seat for seat in self.seats if seat != self.player])
        else:
            self.ask("re", [self.declarer])

    # Settlement

    def won(self):
        if self.contract == "bettel":
            return self.tricks[self.declarer] == 0
        if self.tout:
            return self.tricks[self.declarer] == self.size
        return sum(self.points[seat] for seat in self.declarers()) > self.all_points / 2

    def losers(self):
        return self.defenders() if self.won() else self.declarers()

    def laufende(self):
        cards = [card for seat in self.declarers() for card in self.dealt[seat]]
        held = [trump in cards for trump in self.trumps]
        run = 0
        while run < len(held) and held[run] == held[0]:
            run += 1
        return run if run >= (2 if self.contract in ("wenz", "geier") else 3) else 0

    def schneider(self):
        points, quarter = sum(self.points[seat] for seat in self.losers()), self.all_points / 4
        if self.won() and self.rules["defenders_free_at"] == 30:
            return points < quarter
        return points <= quarter

    def schwarz(self):
        return sum(self.tricks[seat] for seat in self.losers()) == 0

    def sie(self):
        return self.bid == "solo tout" and set(self.dealt[self.declarer]) == set(OBER + UNTER)

    def price(self):
        if self.contract == "bettel":
            return self.tariff["bettel"]
        price = self.tariff["sauspiel" if self.contract == "sauspiel" else "solo"]
        price += self.tariff["laufende"] * self.laufende()
        if self.tout:
            return price * (4 if self.sie() else 2)
        return price + self.tariff["schneider"] * (self.schneider() + self.schwarz())

    def ramsch(self):
        """The seat that stands alone, and what it gets from each of the others."""
        price = self.tariff["ramsch"]
        if self.rules["durchmarsch"] and self.size in self.tricks:
            return self.tricks.index(self.size), price
        if self.rules["jungfrau"]:
            price *= 2 ** sum(self.tricks[seat] == 0 for seat in self.seats)
        tied = [seat for seat in self.seats if self.points[seat] == max(self.points)]
        by_trump = [seat for trump in self.trumps for seat in tied if trump in self.dealt[seat]]
        return (by_trump or tied)[0], -price

    def payout(self):
        """What the seats pay each other, apart from the Stock."""
        if self.contract is None:
            return {}
        if self.contract == "ramsch":
            alone, amount = self.ramsch()
        else:
            alone, amount = self.declarer, self.price() * 2**self.doublings
            amount = amount if self.won() else -amount
        if self.contract == "sauspiel":
            return {seat: amount if seat in self.declarers() else -amount for seat in self.seats}
        return {seat: 3 * amount if seat == alone else -amount for seat in self.seats}


class Model:
    """An episode. `round` is the one in play, or at the end the last; `finished` lists the past."""

    def __init__(self, deals, **options):
        assert set(options) <= set(DEFAULTS), options
        self.deals, self.rules = deals, DEFAULTS | options
        self.returns = [0] * self.rules["players"]
        self.pot = 0
        self.finished = []
        self.deal()

    player = property(lambda self: self.round.player)
    hands = property(lambda self: self.round.hands)
    points = property(lambda self: self.round.points)
    tricks = property(lambda self: self.round.tricks)
    declarer = property(lambda self: self.round.declarer)
    partner = property(lambda self: self.round.partner)
    done = property(lambda self: len(self.finished) == self.rules["rounds"])

    def legal(self):
        return self.round.legal()

    def play(self, name):
        if name not in self.legal():
            raise ValueError(f"{name!r} is not one of {sorted(self.legal())}")
        self.round.play(name)
        if self.round.phase == "over":
            for seat, amount in self.round.payout().items():
                self.returns[seat] += amount
            if self.rules["stock"]:
                self.settle_stock(self.round)
            self.finished.append(self.round)
            if not self.done:
                self.deal()

    def deal(self):
        number = len(self.finished)
        seats = [(number + position) % self.rules["players"] for position in range(4)]
        self.round = Round(self.deals[number], seats, self.rules)

    def settle_stock(self, game):
        if game.contract is None:
            for seat in game.seats:
                self.pay_in(seat, game.tariff["sauspiel"])
        elif game.contract != "sauspiel":
            if game.won():
                self.pay_in(game.declarer, -self.pot)
            elif self.rules["stock_doubles"]:
                self.pay_in(game.declarer, self.pot)

    def pay_in(self, seat, amount):
        self.returns[seat] -= amount
        self.pot += amount

"""A slow, plain model of Dalmuti, written from the rules and sharing no code with the library."""

DEFAULTS = {"players": 5, "rounds": 3}
JESTER = "X"


def full_deck(**options):
    return [str(rank) for rank in range(1, 13) for _ in range(rank)] + [JESTER] * 2


def rank_of(card):
    return 13 if card == JESTER else int(card)


def sets_in(hand):
    """The cards of each set that a hand can make, by its action's name. Jesters come last."""
    sets = {}
    for card in set(hand):
        for count in range(1, hand.count(card) + 1):
            sets[f"{card}x{count}"] = [card] * count
            if card != JESTER:
                for jesters in range(1, hand.count(JESTER) + 1):
                    sets[f"{card}x{count}+{jesters}"] = [card] * count + [JESTER] * jesters
    return sets


class Model:
    """An episode, given a deck order for each round. When it is done, the cards stay as they lay.

    A picked card leaves its hand for `gave` at once. The other hand, and `got`, change only with
    the pair's last pick. `finished` never holds the seat that is left with cards.
    """

    def __init__(self, deals, **options):
        assert set(options) <= set(DEFAULTS)
        self.deals, self.options = deals, DEFAULTS | options
        self.players = self.options["players"]
        self.returns = [0] * self.players
        self.round = 0  # counted from 0; the last round keeps its number when it ends
        self.done = False
        self.offices = list(range(self.players))
        self.deal()

    def deal(self):
        deck = list(self.deals[self.round])
        assert sorted(deck) == sorted(full_deck())
        size, longer = divmod(len(deck), self.players)
        self.hands = [[] for _ in range(self.players)]
        for office, seat in enumerate(self.offices):
            self.hands[seat] = [deck.pop(0) for _ in range(size + (office < longer))]
        self.gave = [[] for _ in range(self.players)]
        self.got = [[] for _ in range(self.players)]
        self.played, self.finished = [], []
        self.standing = self.maker = None
        self.passed = set()
        self.phase, self.player = "revolution", self.offices[0]

    def holder_after(self, seat):
        office = self.offices.index(seat)
        others = self.offices[office + 1 :] + self.offices[:office]
        return next(other for other in others if self.hands[other])

    def legal(self):
        if self.done:
            return set()
        hand = self.hands[self.player]
        if self.phase == "revolution":
            return {"pass", "revolution"} if hand.count(JESTER) == 2 else {"pass"}
        if self.phase == "tax":
            return {f"pick {card}" for card in hand}
        if self.standing is None:
            return set(sets_in(hand))
        rank, size = self.standing
        return {"pass"} | {
            name
            for name, cards in sets_in(hand).items()
            if len(cards) == size and rank_of(cards[0]) < rank
        }

    def play(self, name):
        if name not in self.legal():
            raise ValueError(f"{name!r} is not one of {sorted(self.legal())}")
        if self.phase == "revolution":
            self.answer(name)
        elif self.phase == "tax":
            self.pick(name.split()[1])
        elif name == "pass":
            self.pass_in_trick()
        else:
            self.lay(sets_in(self.hands[self.player])[name])

    def answer(self, name):
        is_last = self.player == self.offices[-1]
        if name == "revolution":
            if is_last:
                self.offices = self.offices[::-1]
            self.phase, self.player = "tricks", self.offices[0]
        elif is_last:
            self.phase, self.player = "tax", self.offices[0]
        else:
            self.player = self.holder_after(self.player)

    def pick(self, card):
        high = self.player
        is_first = high == self.offices[0]
        low, count = (self.offices[-1], 2) if is_first else (self.offices[-2], 1)
        self.hands[high].remove(card)
        self.gave[high].append(card)
        if len(self.gave[high]) < count:
            return

        self.gave[low] = sorted(self.hands[low], key=rank_of)[:count]
        for best in self.gave[low]:
            self.hands[low].remove(best)
        for seat, other in (high, low), (low, high):
            self.got[seat] = list(self.gave[other])
            self.hands[seat] += self.got[seat]
        if is_first:
            self.player = self.offices[1]
        else:
            self.phase, self.player = "tricks", self.offices[0]

    def pass_in_trick(self):
        self.passed.add(self.player)
        others = {seat for seat in self.offices if self.hands[seat] and seat != self.maker}
        if others <= self.passed:
            self.standing = None
            self.player = self.maker if self.hands[self.maker] else self.holder_after(self.maker)
        else:
            self.player = self.holder_after(self.player)

    def lay(self, cards):
        seat = self.player
        for card in cards:
            self.hands[seat].remove(card)
        self.played += cards
        self.standing, self.maker, self.passed = (rank_of(cards[0]), len(cards)), seat, set()
        if not self.hands[seat]:
            self.finished.append(seat)
        if len(self.finished) == self.players - 1:
            self.end_round(places=[*self.finished, self.holder_after(seat)])
        else:
            self.player = self.holder_after(seat)

    def end_round(self, places):
        for place, seat in enumerate(places):
            self.returns[seat] += 1 - 2 * place / (self.players - 1)

        if self.round + 1 == self.options["rounds"]:
            self.done = True
        else:
            self.round += 1
            self.offices = places
            self.deal()

"""A slow, plain model of Leduc, written from the rules and sharing no code with the library."""

RANKS = "A23456789TJQK"  # from low to high
SEATS = (0, 1)
RAISES = (2, 4)  # before and after the board is shown


def full_deck(ranks=3):
    return [rank + suit for rank in RANKS[-ranks:] for suit in "HS"]


class Model:
    """An episode, given a deck order for each round. When it is done, the cards stay as they lay.

    `betting` holds the actions of each round of betting so far, so the board is shown when it
    has two. `stakes` holds the chips that each seat has put in.
    """

    def __init__(self, deals, ranks=3, rounds=1):
        self.deals, self.ranks, self.rounds = deals, ranks, rounds
        self.returns = [0, 0]
        self.round = 0  # counted from 0; the last round keeps its number when it ends
        self.done = False
        self.deal()

    def deal(self):
        deck = self.deals[self.round]
        assert sorted(deck) == sorted(full_deck(self.ranks))
        self.starter = self.player = self.round % 2
        self.cards = {self.starter: deck[0], 1 - self.starter: deck[1]}
        self.board = deck[2]
        self.stakes = [1, 1]
        self.betting = [[]]

    def legal(self):
        if self.done:
            return set()
        names = {"call"}
        if self.stakes[self.player] < max(self.stakes):
            names.add("fold")
        if self.betting[-1].count("raise") < 2:
            names.add("raise")
        return names

    def play(self, name):
        if name not in self.legal():
            raise ValueError(f"{name!r} is not one of {sorted(self.legal())}")
        seat, other = self.player, 1 - self.player
        self.betting[-1].append(name)
        if name == "fold":
            self.end_round(winner=other)
            return

        self.stakes[seat] = self.stakes[other]
        if name == "raise":
            self.stakes[seat] += RAISES[len(self.betting) - 1]
        if name == "raise" or len(self.betting[-1]) == 1:
            self.player = other
        elif len(self.betting) == 1:
            self.betting.append([])
            self.player = self.starter
        elif self.strength(seat) == self.strength(other):
            self.end_round(winner=None)
        else:
            self.end_round(winner=max(SEATS, key=self.strength))

    def strength(self, seat):
        rank = self.cards[seat][0]
        return rank == self.board[0], RANKS.index(rank)

    def end_round(self, winner):
        pot = sum(self.stakes)
        for seat in SEATS:
            share = pot / 2 if winner is None else pot * (seat == winner)
            self.returns[seat] += share - self.stakes[seat]

        if self.round + 1 == self.rounds:
            self.done = True
        else:
            self.round += 1
            self.deal()

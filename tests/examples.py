"""What the worked examples share: one way to play a game's plain model and the library's game."""

import pytest

import cardenvs

SIDES = ["model", "library"]


class Library:
    """A table of the library's, with the face of a plain model."""

    def __init__(self, name, deals, **options):
        self.game = cardenvs.load(name, **options)
        self.table = self.game.table(deals=deals)

    def legal(self):
        return {self.game.action_names[action] for action in self.table.legal_actions()}

    def play(self, name):
        self.table.play(name)

    @property
    def player(self):
        return self.table.player

    @property
    def done(self):
        return self.table.done

    @property
    def returns(self):
        return self.table.returns.tolist()


class Example:
    """An episode on either side. Its steps are checks too, and can be chained."""

    def __init__(self, side, name, model, deals, **options):
        self.game = model(deals, **options) if side == "model" else Library(name, deals, **options)

    def play(self, moves):
        """Play moves like "0 6C, 1 take", each a seat that must be on turn and its action."""
        for move in moves.split(", "):
            seat, name = move.split(" ", 1)
            assert not self.game.done, move
            assert self.game.player == int(seat), move
            assert name in self.game.legal(), move
            self.game.play(name)
        return self

    def asks(self, seat, names):
        """Check the seat on turn and all that it may do, given like "7C, take"."""
        assert not self.game.done
        assert (self.game.player, self.game.legal()) == (seat, set(names.split(", ")))
        return self

    def has_paid(self, *returns):
        assert self.game.returns == pytest.approx(list(returns), abs=1e-6)
        return self

    def ends(self, *returns):
        assert self.game.done
        self.has_paid(*returns)


def order(deck, first, last=""):
    """An order of `deck` that starts and ends as given. A "?" is any card that is not named."""
    first, last, rest = first.split(), last.split(), list(deck)
    for card in first + last:
        if card != "?":
            rest.remove(card)
    first = [rest.pop(0) if card == "?" else card for card in first]
    return first + rest + last

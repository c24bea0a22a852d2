"""What every game's notation for set hands has in common."""

import cardagents


class BaseScript:
    """A subclass sets `game` and `table`."""

    player = property(lambda self: self.table.player)
    done = property(lambda self: self.table.done)
    returns = property(lambda self: self.table.returns.tolist())

    @property
    def legal(self):
        return {self.game.action_names[action] for action in self.table.legal_actions()}

    def turns(self, names):
        """Play actions, separated by commas, and return the seats that took them."""
        seats = []
        for name in names.split(", "):
            seats.append(self.player)
            self.table.play(name)
        return seats

    def play(self, names):
        self.turns(names)
        return self

    def choice(self):
        """What the heuristic would play."""
        return self.game.action_names[cardagents.make("heuristic", self.game).act(self.table)]

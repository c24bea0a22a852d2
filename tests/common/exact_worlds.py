"""The exact chances of a seat's worlds, found by playing every deal, and a test of draws."""

from collections import Counter
from itertools import product
from math import factorial, prod

import numpy as np

from cardenvs.engine.contract import SECRET


def parts(cards, size):
    """Each choice of so many cards, by their counts."""
    for counts in product(*(range(min(count, size) + 1) for count in cards.values())):
        if sum(counts) == size:
            yield +Counter(dict(zip(cards, counts, strict=True)))


def splits(cards, sizes):
    if not sizes:
        yield []
        return
    for hand in parts(cards, sizes[0]):
        for rest in splits(cards - hand, sizes[1:]):
            yield [hand, *rest]


def orders(hand):
    return factorial(hand.total()) // prod(map(factorial, hand.values()))


def every_deal(game, sizes):
    """Tables with the number of deck orders behind each, if the order in a block is idle."""
    return [
        (game.table(0, deals=[[card for hand in hands for card in hand.elements()]]), weight)
        for hands in splits(Counter(game.deck), sizes)
        for weight in [prod(map(orders, hands))]
    ]


class Worlds:
    """All the tables that one seat cannot tell from a true one, with their weights."""

    def __init__(self, table, seat, deals):
        self.table, self.seat = table.copy(), seat
        self._keep((other.copy(), weight) for other, weight in deals if self._looks_alike(other))

    def play(self, action):
        mover = self.table.player
        self.table.play(action)
        is_secret = self.table._states["shown"][0] == SECRET and mover != self.seat
        later = []
        for other, weight in self.tables:
            legal = other.legal_actions()
            may_foul = action < int(other._states["fouls_below"][0])
            for choice in legal if is_secret else [action] * (action in legal or may_foul):
                twin = other.copy()
                twin.play(choice)
                later.append((twin, weight / len(legal) if is_secret else weight))
        self._keep(each for each in later if self._looks_alike(each[0]))

    def check(self, draws=20_000):
        """Returns the number of worlds."""
        weights = Counter()
        for other, weight in self.tables:
            weights[all_views(other).tobytes()] += weight
        batch = self.table.game.batch_from([self.table], repeats=draws)
        batch.resample(self.seat, seed=0)
        assert_drawn_by(weights, tally(all_views(batch)))
        return len(weights)

    def _looks_alike(self, other):
        return np.array_equal(other.observe(self.seat), self.table.observe(self.seat))

    def _keep(self, tables):
        seen = self.table.information_state(self.seat)
        self.tables = [each for each in tables if each[0].information_state(self.seat) == seen]


def all_views(tables):
    """Of a table or a batch. They show the hands, and what each seat got and gave."""
    views = [tables.observe(seat) for seat in range(tables.game.num_players)]
    return np.concatenate([tables.state(), *views], axis=-1)


def tally(rows):
    return Counter(row.tobytes() for row in np.ascontiguousarray(rows))


def assert_drawn_by(weights, counts):
    """Pearson's test, in which the rare worlds are taken together."""
    assert not counts.keys() - weights.keys(), "an impossible world was drawn"
    scale = counts.total() / sum(weights.values())
    cells, expected, found = [], 0, 0
    for world in sorted(weights, key=weights.get):
        expected, found = expected + scale * weights[world], found + counts[world]
        if expected >= 30:
            cells.append((found - expected) ** 2 / expected)
            expected = found = 0
    freedom = len(cells) - 1
    assert sum(cells) < freedom + 6 * (2 * freedom) ** 0.5 + 12

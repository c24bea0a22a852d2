"""The different deals of a game. Two deck orders are one deal if each pile gets the same cards."""

import math
from typing import NamedTuple

import numpy as np

from cardenvs import Game
from cardenvs.engine.setup import all_piles
from cardenvs.support.arrays import Bytes, Floats


class Deals(NamedTuple):
    decks: Bytes  # a row for each, with every pile in rising order
    chances: Floats


def all_deals(game: Game) -> Deals:
    setup = game.setup
    decks, left = np.empty((1, 0), np.int8), np.bincount(setup.deck).astype(np.uint8)[None]
    for size in all_piles(setup):
        for place in range(size):
            this_or_higher = left[:, ::-1].cumsum(axis=1, dtype=np.uint8)[:, ::-1]
            fits = (left > 0) & (this_or_higher >= size - place)
            if place:
                fits &= np.arange(left.shape[1]) >= decks[:, -1:]
            rows, cards = fits.nonzero()
            decks, left = np.column_stack([decks[rows], cards.astype(np.int8)]), left[rows]
            left[np.arange(len(left)), cards] -= 1
    chances = np.exp(_log_chances(game, decks))
    return Deals(decks, chances / chances.sum())


def some_deals(game: Game, count: int) -> tuple[Bytes, Floats]:
    """Shuffled ones, each with the logarithm of its chance."""
    setup = game.setup
    ordered = np.tile(np.array(setup.deck, np.int8), (count, 1))
    decks = np.random.default_rng(0).permuted(ordered, axis=1)
    for pile in np.split(decks, np.cumsum(all_piles(setup))[:-1], axis=1):
        pile.sort(axis=1)
    return decks, _log_chances(game, decks)


def _log_chances(game: Game, decks: Bytes) -> Floats:
    setup = game.setup
    orders = math.factorial(len(setup.deck))
    alike = math.prod(map(math.factorial, [*all_piles(setup), *np.bincount(setup.deck).tolist()]))
    logs, repeats = np.full(len(decks), math.log(alike) - math.log(orders)), np.ones(len(decks))
    openings = set(np.cumsum(all_piles(setup)).tolist())
    for place in range(1, decks.shape[1]):  # equal cards in one pile were counted twice over
        repeats = 1 + repeats * ((decks[:, place] == decks[:, place - 1]) & (place not in openings))
        logs -= np.log(repeats)
    return logs

import dataclasses
import random

import numpy as np

import cardenvs


def positions(table, seed=0):
    """Play at random, and yield the table before each move and after the last."""
    rng = random.Random(seed)
    while not table.done:
        yield table
        table.play(rng.choice(table.legal_actions()))
    yield table


def arrays(step):
    return {name: array.copy() for name, array in dataclasses.asdict(step).items()}


def assert_same_step(one, other, rows=slice(None)):
    """`one` equals these rows of `other`."""
    for name, array in arrays(one).items():
        np.testing.assert_array_equal(array, getattr(other, name)[rows], err_msg=name)


def in_mid_game(game, size=16, seed=0, **arguments):
    batch = game.batch(size, seed, **arguments)
    step = batch.reset()
    for _ in range(9):
        step = batch.step(batch.random_actions())
    return batch, step


def an_illegal_action(game, mask):
    """An action that is refused, even where the rules punish fouls themselves."""
    return game.num_actions if game.rules.get("foul_is_last") else int(mask.argmin())


def env_of(game, **arguments):
    return cardenvs.env(game.id, **game.rules, **arguments)


def some_deals(game, seed=0):
    """A deck order for each round."""
    chance = random.Random(seed)
    return [chance.sample(game.deck, len(game.deck)) for _ in range(game.num_rounds)]


def decks_of(table):
    return [[table.game._card_names[card] for card in deck] for deck in table._history.decks]

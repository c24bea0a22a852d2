import dataclasses
import random
from functools import cache

import numpy as np
import pytest

import cardagents
import cardenvs
from cardagents.agent.catalog import baseline
from cardenvs import testing
from cardenvs.testing.trial import Trial
from cardenvs.testing.trial import positions as positions
from cardenvs.testing.twins import by_unseen
from tests.catalog import OUTSIDER, traits

CHECKS = {check.name: check for check in testing.CHECKS}


@cache
def baseline_of(game):
    return cardagents.make(baseline(game), game, seed=0)


def sensible_move(table):
    return baseline_of(table.game).act(table)


def check(name, game, **keywords):
    """Run one of `cardenvs.testing`'s checks, and return how many cases it looked at."""
    try:
        return CHECKS[name](game, policy=sensible_move, **keywords).cases
    except testing.Skipped as skipped:
        if OUTSIDER:
            raise
        pytest.fail(f"every check must apply to the library's own games: {skipped}")


def trial_of(game):
    known = traits(game.id)
    return Trial(game, sensible_move, known.unseen, known.announced)


def twins(game, attempts):
    """Pairs of tables with the same history that differ only in cards that a seat cannot see."""
    return by_unseen(trial_of(game), attempts)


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
    return game.num_actions if game.rules.get("foul_is_last") or mask.all() else int(mask.argmin())


def env_of(game, **arguments):
    return cardenvs.env(game.id, **game.rules, **arguments)


def some_deals(game, seed=0):
    """A deck order for each round."""
    chance = random.Random(seed)
    return [chance.sample(game.deck, len(game.deck)) for _ in range(game.num_rounds)]


def decks_of(table):
    return [[table.game._card_names[card] for card in deck] for deck in table._history.decks]


def windowed(events, window):
    """The latest ones, after rows of zeros."""
    return np.concatenate([np.zeros((window, events.shape[1]), np.int8), events])[-window:]


def some_starts(game):
    """At a deal, early in a round, and just before the end of the episode."""
    played = [[t.copy() for t in positions(game.table(seed), seed)][:-1] for seed in range(3)]
    return [played[0][0], played[1][:6][-1], played[2][-2:][0]]

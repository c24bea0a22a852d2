"""Chance is reproducible, and depends on nothing but what it should."""

import copy
import math
import pickle
from collections import Counter

import numpy as np
import pytest

import cardenvs
from tests.common.helpers import assert_same_step, check, env_of, in_mid_game, positions


def decks(batch):
    """The deck order that the core shuffles for each table's present round."""
    game, states = batch.game, batch._states.copy()
    orders = np.empty((len(states), len(game.deck)), np.int8)
    for row, order in enumerate(orders):
        game.kernel.drivers.deal_table(states[row : row + 1], game.kernel.rules, order, True)
    return orders


def test_deals_depend_on_neither_the_batch_size_nor_the_actions(game):
    check("chance", game)


def test_each_round_has_a_deal_of_its_own(game):
    *_, table = positions(game.table(5), 1)
    assert len(set(map(bytes, table._history.decks))) == game.num_rounds


@pytest.mark.compiles_more
def test_an_episode_is_the_same_however_the_last_one_ended(game):
    played, skipped = game.batch(8, seed=2), game.batch(8, seed=2)
    skipped.reset()
    for _ in range(2):
        played.playouts()
        skipped.reset()
        assert np.array_equal(played.state(), skipped.state())


def test_reset_with_a_seed_starts_again_and_without_one_goes_on(game):
    batch, _ = in_mid_game(game, seed=9)
    fresh = game.batch(16, seed=3)
    first = fresh.reset()
    assert_same_step(batch.reset(seed=3), first)
    assert np.array_equal(batch.random_actions(), fresh.random_actions())
    assert not np.array_equal(batch.reset().observation, first.observation)


def test_neighbouring_seeds_tables_and_episodes_share_no_deal(default_game):
    seen = []
    for seed in range(4):
        batch = default_game.batch(100, seed)
        for _ in range(4):
            batch.reset()
            seen += map(bytes, decks(batch))
    # A small deck has so few orders that independent deals meet: as often as birthdays do.
    orders = math.factorial(len(default_game.deck))
    orders //= math.prod(map(math.factorial, Counter(default_game.deck).values()))
    expected = math.comb(len(seen), 2) / orders
    pairs = sum(math.comb(count, 2) for count in Counter(seen).values())
    assert abs(pairs - expected) <= 4 * expected**0.5


def test_every_card_is_as_likely_at_every_place(default_game):
    tables, size = 40_000, len(default_game.deck)
    dealt = decks(default_game.batch(tables, seed=0))
    for card, copies in zip(*np.unique(dealt[0], return_counts=True), strict=True):
        expected = tables * copies / size
        assert np.abs((dealt == card).sum(axis=0) - expected).max() < 5 * expected**0.5


def test_random_actions_are_uniform_over_the_legal_ones(default_game):
    batch, step = in_mid_game(default_game, size=200)
    row = step.action_mask.sum(axis=1).argmax()
    legal = np.flatnonzero(step.action_mask[row])
    counts = np.bincount(batch.take([row] * 20_000).random_actions())
    expected = 20_000 / len(legal)
    assert np.flatnonzero(counts).tolist() == legal.tolist()
    assert np.abs(counts[legal] - expected).max() < 5 * expected**0.5


def test_no_seed_means_entropy(default_game):
    assert not np.array_equal(default_game.batch(64).state(), default_game.batch(64).state())


def test_a_copied_table_batch_or_environment_carries_on_identically(game):
    check("copies", game)


def test_copies_keep_a_seed_that_came_from_entropy(default_game):
    (env := env_of(default_game)).reset()
    for thing in (default_game.table(), default_game.batch(16), env):
        for twin in (copy.deepcopy(thing), pickle.loads(pickle.dumps(thing))):
            assert np.array_equal(twin.state(), thing.state())
            assert np.array_equal(coming_state(twin), coming_state(copy.deepcopy(thing)))


def coming_state(thing):
    if isinstance(thing, cardenvs.Table):
        return thing._next_episode().state()
    thing.reset()
    return thing.state()

"""Chance is reproducible, and depends on nothing but what it should."""

import copy
import pickle
import random

import numpy as np
import pytest

from tests.common.helpers import assert_same_step, env_of, in_mid_game, positions


def through_read_only_buffers(thing):
    buffers = []
    data = pickle.dumps(thing, protocol=5, buffer_callback=buffers.append)
    return pickle.loads(data, buffers=[bytes(buffer) for buffer in buffers])


CLONES = [copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing)), through_read_only_buffers]


def decks(batch):
    """The deck order that the core shuffles for each table's present round."""
    game, states = batch.game, batch._states.copy()
    orders = np.empty((len(states), len(game.deck)), np.int8)
    for row, order in enumerate(orders):
        game._engine.deal_table(states[row : row + 1], game._rules_record, order, True)
    return orders


def test_deals_do_not_depend_on_the_batch_size(game):
    small, large = game.batch(5, seed=4), game.batch(50, seed=4)
    assert_same_step(small.reset(), large.reset(), slice(5))
    for _ in range(200):
        actions = large.random_actions()
        assert np.array_equal(small.random_actions(), actions[:5])
        assert_same_step(small.step(actions[:5]), large.step(actions), slice(5))


def test_deals_do_not_depend_on_the_actions(game):
    def deck_of_each_round(seed):
        orders = {t._round: t._history.decks[-1].tolist() for t in positions(game.table(5), seed)}
        return [orders[number] for number in range(game.num_rounds)]

    first = deck_of_each_round(1)
    assert first == deck_of_each_round(2)
    assert len(set(map(tuple, first))) == game.num_rounds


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
    assert len(set(seen)) == len(seen)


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
    assert not np.array_equal(default_game.batch(4).state(), default_game.batch(4).state())


@pytest.mark.parametrize("clone", [*CLONES, copy.copy])
def test_a_copied_table_carries_on_identically(game, clone):
    table = game.table()
    table.play(table.legal_actions()[0])
    twin = clone(table)
    played = [(t.render(), t.state().tobytes()) for t in positions(table)]
    assert played == [(t.render(), t.state().tobytes()) for t in positions(twin)]


@pytest.mark.parametrize("clone", [*CLONES, copy.copy])
def test_a_copied_batch_carries_on_identically(game, clone):
    batch, _ = in_mid_game(game, seed=None)
    twin = clone(batch)
    for _ in range(100):
        assert_same_step(batch.step(batch.random_actions()), twin.step(twin.random_actions()))


@pytest.mark.parametrize("clone", CLONES)
def test_a_copied_environment_carries_on_identically(game, clone):
    def play_on(env):
        rng, seen = random.Random(0), []
        for _ in range(2):
            for agent in env.agent_iter():
                observation, reward, terminated, _, _ = env.last()
                seen.append((agent, observation["observation"].tobytes(), reward))
                legal = np.flatnonzero(observation["action_mask"])
                env.step(None if terminated else rng.choice(legal))
            env.reset()
        return seen

    env = env_of(game)
    env.reset()
    env.step(env.table.legal_actions()[0])
    twin = clone(env)
    assert play_on(env) == play_on(twin)

"""A table, a batch's row 0 and the environment are the same game."""

import numpy as np
import pytest

from tests.common.helpers import env_of


@pytest.mark.parametrize("seed", [0, 7, 2**70])
def test_table_batch_and_environment_agree_step_by_step(game, seed):
    table, batch, env = game.table(seed), game.batch(3, seed), env_of(game)
    step = batch.reset()
    env.reset(seed=seed)
    earned = np.zeros(game.num_players)
    while not table.done:
        assert table.player == step.player[0]
        assert env.agent_selection == f"player_{table.player}"
        assert table.legal_actions() == np.flatnonzero(step.action_mask[0]).tolist()
        assert np.array_equal(table.observe(table.player), step.observation[0])
        assert np.array_equal(table.state(), batch.state()[0])
        assert np.array_equal(table.state(), env.state())
        for seat, agent in enumerate(env.agents):
            seen = env.observe(agent)
            assert np.array_equal(seen["observation"], table.observe(seat))
            assert np.array_equal(seen["observation"], batch.observe([seat, 0, 0])[0])
            assert np.array_equal(seen["action_mask"], step.action_mask[0] * (seat == table.player))

        actions = batch.random_actions()
        step = batch.step(actions)
        table.play(actions[0])
        env.step(actions[0])
        earned += step.rewards[0]
        assert step.last_action[0] in (actions[0], -1)
        assert list(env.rewards.values()) == step.rewards[0].tolist()
        assert table.returns.tolist() == earned.tolist()
        assert set(env.terminations.values()) == {table.done} == {step.terminated[0]}

    env.reset()
    assert np.array_equal(env.last()[0]["observation"], step.observation[0])
    assert np.array_equal(env.state(), batch.state()[0])


def test_everything_stays_inside_its_stated_bounds(game):
    batch = game.batch(64, seed=1)
    step, (low, high) = batch.reset(), game.reward_range
    for _ in range(400):
        assert step.action_mask.any(axis=1).all()
        assert low <= step.rewards.min() <= step.rewards.max() <= high
        seats = np.arange(64) % game.num_players
        for layout, seen in (
            (game.layout, batch.observe(seats)),
            (game.state_layout, batch.state()),
        ):
            assert ((layout.low <= seen) & (seen <= layout.high)).all()
        step = batch.step(batch.random_actions())


def test_layouts_tile_their_arrays(game):
    for layout, size in (
        (game.layout, game.observation_size),
        (game.state_layout, game.state_size),
    ):
        covered = [index for where in layout.values() for index in range(size)[where]]
        assert covered == list(range(size))
    assert len(set(game.action_names)) == game.num_actions


def test_default_observations_are_small(default_game):
    assert default_game.observation_size <= 512

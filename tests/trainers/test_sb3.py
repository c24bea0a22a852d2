from functools import partial

import gymnasium
import numpy as np
import pytest

pytest.importorskip("sb3_contrib")

from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.evaluation import evaluate_policy
from sb3_contrib.common.maskable.utils import get_action_masks
from stable_baselines3.common.env_checker import check_env
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import DummyVecEnv, SubprocVecEnv, VecMonitor

import cardenvs
from cardenvs.interfaces.sb3 import CardVecEnv
from examples.trainers import with_sb3
from tests.common.helpers import some_deals, some_starts, windowed

pytestmark = pytest.mark.slow


def plain(game, **arguments):
    name = f"cardenvs:cardenvs/{game.id.capitalize()}"
    return partial(gymnasium.make, name, **game.rules, **arguments)


@pytest.mark.filterwarnings("ignore:.*The episode is forfeited")
def test_the_plain_environment_passes_the_checker(default_game):
    check_env(plain(default_game)().unwrapped)


def test_row_0_plays_as_a_dummy_vec_env(game):
    ours, theirs = CardVecEnv(game.id, 3, **game.rules), DummyVecEnv([plain(game)])
    for env in (ours, theirs):
        env.seed(6)
    assert np.array_equal(ours.reset()[0], theirs.reset()[0])
    rng, episodes = np.random.default_rng(0), 0
    while episodes < 3:
        masks = get_action_masks(ours)
        assert np.array_equal(masks[0], get_action_masks(theirs)[0])
        actions = (rng.random(masks.shape) * masks).argmax(axis=1)
        (*results, infos), (*expected, expected_infos) = (
            ours.step(actions),
            theirs.step(actions[:1]),
        )
        for one, other in zip(results, expected, strict=True):
            assert one.dtype == other.dtype
            assert np.array_equal(one[0], other[0])
        for key in ("terminal_observation", "seat", "TimeLimit.truncated"):
            assert np.array_equal(infos[0].get(key), expected_infos[0].get(key))
        assert ours.reset_infos[0].items() <= {**theirs.reset_infos[0], "action_mask": 0}.items()
        episodes += results[2][0]


def test_the_buffer_holds_each_decision_with_its_own_mask_and_reward(default_game):
    env = CardVecEnv(default_game.id, 4, opponents="heuristic")
    model = MaskablePPO("MlpPolicy", env, n_steps=128, n_epochs=1, seed=3, device="cpu")
    model.train = lambda: None  # which would shuffle the buffer's axes
    buffer = model.learn(4 * 128).rollout_buffer
    again = plain(default_game, opponents="heuristic", illegal="raise")()
    (observation, info), begins = again.reset(seed=3), True
    for step in range(128):
        assert np.array_equal(buffer.observations[step, 0], observation)
        assert np.array_equal(buffer.action_masks[step, 0], info["action_mask"])
        assert buffer.episode_starts[step, 0] == begins
        observation, reward, begins, _, info = again.step(int(buffer.actions[step, 0, 0]))
        assert buffer.rewards[step, 0] == np.float32(reward)
        if begins:
            observation, info = again.reset()
    assert buffer.episode_starts[1:, 0].any()


def test_it_trains_on_events_from_chosen_starts(default_game):
    start = some_starts(default_game)[0]
    env = CardVecEnv(default_game.id, 2, seat=start.player, events=8, starts=[start])
    assert (env.reset()["events"] == windowed(start.events(start.player), 8)).all()
    model = MaskablePPO("MultiInputPolicy", env, n_steps=256, n_epochs=1, seed=0, device="cpu")
    assert model.learn(512).rollout_buffer.episode_starts[1:].any()


def test_subprocesses_train_too(default_game):
    env = make_vec_env(
        *plain(default_game).args, 2, env_kwargs={"illegal": "raise"}, vec_env_cls=SubprocVecEnv
    )
    try:
        model = MaskablePPO("MlpPolicy", env, n_steps=64, seed=0, device="cpu").learn(256)
    finally:
        env.close()
    assert model.num_timesteps == 256
    judged = VecMonitor(CardVecEnv(default_game.id, 4))
    assert len(evaluate_policy(model, judged, 8, return_episode_rewards=True)[0]) == 8


def test_an_illegal_action_raises():
    env = CardVecEnv("schafkopf", 2)
    env.reset()
    with pytest.raises(cardenvs.IllegalAction, match="row 0"):
        env.step(env.action_masks().argmin(axis=1))


def test_the_example_clearly_beats_random_play():
    assert with_sb3.main().interval[0] > 0.5


def test_get_attr_answers_for_the_tables_that_it_names(default_game):
    envs = CardVecEnv(default_game.id, 3)
    envs.seed(0)
    envs.reset()
    for name in ("action_masks", "state"):
        (method,) = envs.get_attr(name, [1])
        assert np.array_equal(method(), getattr(envs, name)()[1])


def test_set_options_deals_once(default_game):
    deals = [some_deals(default_game, seed)[:1] for seed in range(2)]
    ours, theirs = CardVecEnv(default_game.id, 2), DummyVecEnv([plain(default_game)])
    for env in (ours, theirs):
        env.seed(6)
        env.set_options([{"deals": each} for each in deals[: env.num_envs]])
    for _ in range(2):
        assert np.array_equal(ours.reset()[0], theirs.reset()[0])
    table = default_game.table(0, deals=deals[1])
    ours = CardVecEnv(default_game.id, 2, seat=table.player)
    # In a small game, row 0 could be dealt the same cards by chance.
    seen = (default_game.table(seed).observe(table.player) for seed in range(20))
    ours.seed(next(n for n, own in enumerate(seen) if (own != table.observe(table.player)).any()))
    ours.set_options([{}, {"deals": deals[1]}])
    assert [np.array_equal(row, table.observe(table.player)) for row in ours.reset()] == [0, 1]

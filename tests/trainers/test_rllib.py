import os
from importlib.util import find_spec
from unittest.mock import patch

import numpy as np
import pytest

from cardagents.evaluation.over_ray import token_at_home
from tests.trainers.helpers import decisions_of

if not find_spec("ray"):
    pytest.skip("could not import 'ray'", allow_module_level=True)

from examples.trainers import with_rllib

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", autouse=True)
def ray():
    # Other tests of this process start clusters too, and all must share one token.
    with patch.dict(os.environ, token_at_home()), with_rllib.local_ray():
        assert with_rllib.ray.util.get_node_ip_address() == "127.0.0.1"
        yield


def test_the_example_stays_on_loopback_though_ray_was_imported_before_it(monkeypatch):
    constants, seen = with_rllib.ray._private.ray_constants, []
    monkeypatch.setattr(constants, "ENABLE_RAY_CLUSTER", True)
    monkeypatch.setattr(with_rllib.ray, "shutdown", lambda: None)
    monkeypatch.setattr(
        with_rllib.ray, "init", lambda *_, **__: seen.append(constants.ENABLE_RAY_CLUSTER)
    )
    with with_rllib.local_ray():
        assert seen == [False]


def test_an_episode_holds_each_seats_own_decisions_and_rewards(game):
    from ray.rllib.callbacks.callbacks import RLlibCallback

    class KeepTables(RLlibCallback):
        def on_episode_start(self, *, episode, env, **_):
            tables[episode.id_] = env.envs[0].unwrapped.env.table

    tables = {}
    algorithm = with_rllib.configure(game.id, **game.rules).callbacks(KeepTables).build_algo()
    episodes = algorithm.env_runner.sample(num_episodes=2)
    algorithm.stop()
    assert len(episodes) == 2
    for episode in episodes:
        table = tables[episode.id_]
        assert table.done
        for seat in {move.seat for move in table.history}:
            own = [move for move in decisions_of(table) if move[0] == seat]
            _, observations, masks, actions, earnings = zip(*own, strict=True)
            data = episode.agent_episodes[f"player_{seat}"]
            assert data.is_terminated
            seen = data.get_observations(slice(len(own)))
            assert np.array_equal(seen["observations"], observations)
            assert np.array_equal(seen["action_mask"], masks)
            assert np.array_equal(data.get_actions(), actions)
            assert np.cumsum(data.get_rewards()[::-1])[::-1] == pytest.approx(earnings)


def test_rllibs_check_passes_and_leaves_no_seed_behind():
    from ray.rllib.utils.pre_checks.env import check_multiagent_environments

    from cardenvs.interfaces import rllib

    states = []
    for seed in (None, None, None, 5, 5):
        check_multiagent_environments(env := rllib.env("schafkopf"))
        env.reset(seed=seed)
        states.append(env.env.state().tobytes())
        with pytest.raises(ValueError, match="cannot play"):
            env.step({env.env.agent_selection: 0})
    assert len(set(states)) == 4


def test_events_come_on_request(default_game):
    from cardenvs.interfaces import rllib

    env = rllib.env(default_game.id, events=8)
    ((agent, seen),) = env.reset(seed=0)[0].items()
    assert env.observation_space[agent].contains(seen)
    assert np.array_equal(seen["events"], default_game.table(0).turn(8).events[0])


def test_the_example_trains(default_game):
    losses = with_rllib.main(default_game.id)
    assert np.isfinite(losses).sum() == 3

import numpy as np
import pytest

pytest.importorskip("tianshou")

from tianshou.utils.torch_utils import policy_within_training_step

from examples.trainers import with_tianshou
from tests.trainers.helpers import decisions_of

pytestmark = pytest.mark.slow


def test_each_learner_gets_its_seats_own_decisions_and_returns(default_game):
    algorithm, collector = with_tianshou.set_up(default_game.id)
    collector.reset()
    table = collector.env.workers[0].env.env.table
    with policy_within_training_step(algorithm.policy):
        collector.collect(n_episode=with_tianshou.TABLES)
    assert table.done
    moves, buffer = decisions_of(table), collector.buffer
    first_episode = np.arange(len(moves))
    assert np.flatnonzero(buffer.terminated[first_episode]).tolist() == [len(moves) - 1]
    by_agent = algorithm._preprocess_batch(buffer[first_episode], buffer, first_episode)
    for seat in range(default_game.num_players):
        data, own = by_agent[f"player_{seat}"], [move for move in moves if move[0] == seat]
        _, observations, masks, actions, earnings = zip(*own, strict=True)
        assert np.array_equal(data.obs.obs, observations)
        assert np.array_equal(data.obs.mask, masks)
        assert np.array_equal(data.act, actions)
        assert data.returns.flatten().tolist() == pytest.approx(earnings, abs=1e-5)


def test_the_example_trains(default_game):
    losses = with_tianshou.main(default_game.id)
    assert np.isfinite(losses).sum() == 3

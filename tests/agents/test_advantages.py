"""The collector's generalised advantages."""

import numpy as np
import pytest

import cardagents
import cardenvs
from tests.agents.collecting import TABLES, Learner, collected, leduc_collector, value_of

pytestmark = pytest.mark.slow


def test_advantages_follow_each_seat_and_stop_at_the_window(default_game):
    batch, gamma, gae_lambda = default_game.batch(TABLES, seed=1), 0.9, 0.8
    collector = cardagents.Collector(batch, Learner(), gamma=gamma, gae_lambda=gae_lambda)
    for decisions in collected(collector, 2, [5, 60]).values():
        later_data, later = None, 0
        for data, n in reversed(decisions):
            next_value = 0 if data.terminated[n] else value_of(data.next_state[n])
            surprise = data.reward[n] + gamma * next_value - value_of(data.state[n])
            later = surprise + gamma * gae_lambda * later * (data is later_data)
            assert abs(data.advantage[n] - later) < 1e-9
            later_data = data


def test_shaped_rewards_reach_the_advantages_and_not_the_returns():
    def collect(**keywords):
        batch = cardenvs.load("leduc").batch(TABLES, seed=1)
        return cardagents.Collector(batch, Learner(), gae_lambda=0, **keywords).collect(20)

    plain, shaped = collect(), collect(shape_reward=lambda data: data.reward + data.action)
    assert plain.action.any()
    assert shaped.reward - plain.reward == pytest.approx(plain.action)
    assert shaped.advantage - plain.advantage == pytest.approx(plain.action)
    assert np.array_equal(shaped.episode_returns, plain.episode_returns)
    for shape, cause in [
        (lambda data: None, "one number for each of .* decisions, not None"),
        (lambda data: data.observation, r"not shape \(\d+, 42\)"),
        (lambda data: data.reward * np.nan, "finite numbers"),
        (0.5, "shape_reward must be a function"),
    ]:
        with pytest.raises((TypeError, ValueError), match=cause):
            collect(shape_reward=shape)


def test_the_advantages_are_those_of_gae():
    data = leduc_collector(gamma=0.9, gae_lambda=0.7).collect(30)
    values = data.extras["value"], data.next_extras["value"]
    assert data.advantage == pytest.approx(data.gae(*values, 0.9, 0.7))


@pytest.mark.parametrize("bad", [np.nan, np.inf])
@pytest.mark.filterwarnings("ignore:invalid value")
def test_a_value_that_is_not_finite_spoils_only_its_own_seats_episode(bad):
    data = leduc_collector().collect(30)
    values, later = data.extras["value"], data.next_extras["value"]
    clean = data.gae(values, later, 0.9, 0.7)
    for n in range(len(data)):
        spoilt, unread = values.copy(), np.where(data.terminated, bad, later)
        spoilt[n] = bad
        is_own = np.logical_and.reduce([a == a[n] for a in (data.row, data.seat, data.episode)])
        is_hit, found = is_own & (np.arange(len(data)) <= n), data.gae(spoilt, unread, 0.9, 0.7)
        assert np.array_equal(found[~is_hit], clean[~is_hit])
        assert not np.isfinite(found[is_hit]).any()


@pytest.mark.parametrize(
    ("decay", "cause"),
    [
        ((99, 0.9), "gamma must be from 0 to 1, not 99"),
        ((np.nan, 0.9), "gamma must be from 0 to 1"),
        ((1, -0.1), "gae_lambda must be from 0 to 1"),
        ((1, "0.9"), "gae_lambda must be a number"),
    ],
)
def test_gae_refuses_what_is_no_discount(decay, cause):
    data = leduc_collector().collect(5)
    with pytest.raises((TypeError, ValueError), match=cause):
        data.gae(data.reward, data.reward, *decay)

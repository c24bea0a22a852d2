"""The collector's returns to go, and its count of steps."""

import numpy as np
import pytest

import cardagents
import cardenvs
from tests.agents.collecting import TABLES, Learner, collected

FIELDS = "observation", "action_mask", "state", "action", "reward", "terminated", "first", "events"


@pytest.mark.parametrize("opponents", [None, "heuristic"])
@pytest.mark.parametrize("name", ["schafkopf", "president"])
def test_they_are_the_same_decisions_and_each_episode_comes_at_once(name, opponents):
    def episodes(**terms):
        batch = cardenvs.load(name, rounds=2).batch(TABLES, seed=1, events=4)
        collector = cardagents.Collector(batch, Learner(), opponents, gamma=0.5, **terms)
        return collected(collector, 3, [1, 2, 30])

    usual, whole = episodes(), episodes(whole_episodes=True)
    assert usual.keys() == whole.keys()
    for key, decisions in whole.items():
        (data,), rows = {data for data, _ in decisions}, [row for _, row in decisions]
        assert data.next_index[rows].tolist() == [*rows[1:], -1]
        for row, (other, at) in zip(rows, usual[key], strict=True):
            for field in (*FIELDS, "next_observation", "next_action_mask", "next_events"):
                assert np.array_equal(getattr(data, field)[row], getattr(other, field)[at])
            assert np.array_equal(data.next_extras["memory"][row], other.next_extras["memory"][at])
        rewards = data.reward[rows]
        to_go = [rewards[n:] @ 0.5 ** np.arange(len(rows) - n) for n in range(len(rows))]
        assert data.return_to_go[rows] == pytest.approx(to_go)
        ended, other_ended = data.terminated[: rows[-1]].sum(), other.terminated[:at].sum()
        assert data.episode_returns[ended] == pytest.approx(rewards.sum())
        assert np.array_equal(data.final_observation[ended], other.final_observation[other_ended])


def test_they_have_no_fixed_shape():
    batch = cardenvs.load("schafkopf").batch(2, seed=0)
    collector = cardagents.Collector(batch, "random", whole_episodes=True)
    with pytest.raises(ValueError, match="padded does not go with whole_episodes"):
        collector.collect(1, padded=True)
    assert collector.collect(1).return_to_go.shape == (0,)


@pytest.mark.parametrize("is_asked", [False, True])
def test_steps_are_all_moves_at_the_tables_from_the_collector_on(is_asked):
    game = cardenvs.load("schafkopf")
    heuristic = cardagents.make("heuristic", game)

    class Asked:
        act_batch = staticmethod(heuristic.act_batch)

    batch, plain = game.batch(1, seed=1), game.batch(1, seed=1)
    for each in (batch, plain):
        each.step(heuristic.act_batch(each.turn()))
    field = Asked() if is_asked else heuristic
    collector = cardagents.Collector(batch, heuristic, field, skip_forced=True)
    for _ in range(2):
        collector.collect(30)
        steps = collector.new_steps()
        assert steps > 100
        for _ in range(steps):
            plain.step(heuristic.act_batch(plain.turn()))
        assert plain.records[["episode", "moves"]] == batch.records[["episode", "moves"]]

import pickle
import random
import warnings

import numpy as np
import pettingzoo
import pytest
from pettingzoo import test as conformance

import cardenvs
from tests.common.helpers import an_illegal_action, check, decks_of, env_of, positions, some_deals


def test_api_and_seed(game):
    check("pettingzoo", game)


def test_render(default_game, capsys):
    conformance.render_test(lambda **arguments: env_of(default_game, **arguments))
    assert "to act." in capsys.readouterr().out


def test_it_is_in_pettingzoos_registry(default_game):
    env = pettingzoo.make("aec", f"cardenvs/{default_game.id}", rounds=2, render_mode="ansi")
    assert env.unwrapped.game == cardenvs.load(default_game.id, rounds=2)
    assert pickle.loads(pickle.dumps(env)).render_mode == "ansi"


def test_last_hands_every_seat_its_whole_return(game):
    env, rng = env_of(game), random.Random(0)
    env.reset(seed=0)
    earned = dict.fromkeys(env.agents, 0.0)
    for agent in env.agent_iter():
        observation, reward, terminated, truncated, _ = env.last()
        earned[agent] += reward
        assert not truncated
        assert env.state_space.contains(env.state())
        env.step(None if terminated else rng.choice(np.flatnonzero(observation["action_mask"])))
    assert list(earned.values()) == pytest.approx(env.table.returns)


@pytest.mark.parametrize("call", ["agent_iter", "last", "state", "step", "observe"])
def test_it_must_be_reset_first(default_game, call):
    arguments = {"step": [0], "observe": ["player_0"]}.get(call, [])
    with pytest.raises(RuntimeError, match="reset"):
        getattr(env_of(default_game), call)(*arguments)


def test_an_illegal_action_raises_and_changes_nothing(game):
    env = env_of(game)
    env.reset(seed=0)
    agent, state = env.agent_selection, env.state()
    for action in (an_illegal_action(game, env.last()[0]["action_mask"]), None):
        with pytest.raises(cardenvs.IllegalAction):
            env.step(action)
    assert env.agent_selection == agent
    assert np.array_equal(env.state(), state)


def test_a_forfeit_is_never_worth_it_and_warns_once(game):
    env = env_of(game, illegal="forfeit")
    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        for seed in range(2):
            env.reset(seed=seed)
            offender = env.agent_selection
            assert env.infos[offender] == {"forfeit": False}
            env.step(an_illegal_action(game, env.last()[0]["action_mask"]))
            assert env.rewards[offender] == game.num_rounds * game.reward_range[0] < 0
            assert sum(env.rewards.values()) == pytest.approx(0)
            with pytest.raises(cardenvs.IllegalAction, match="must step None"):
                env.step(0)
            for agent in env.agent_iter():
                observation, reward, terminated, _, info = env.last()
                assert terminated
                assert not observation["action_mask"].any()
                assert info == {"forfeit": agent == offender}
                assert (reward < 0) == (agent == offender)
                env.step(None)
            with pytest.raises(RuntimeError, match="reset"):
                env.step(None)
    assert len(warned) == 1


@pytest.mark.parametrize("argument", ["illegal", "render_mode"])
def test_a_bad_argument_is_refused(default_game, argument):
    with pytest.raises(ValueError, match=f"{argument} accepts"):
        env_of(default_game, **{argument: "ignore"})


def test_reset_deals_what_it_is_given_for_that_episode(game):
    env, deals = env_of(game), some_deals(game)
    for seed in (3, None):
        env.reset(seed=seed, options={"deals": deals})
        *_, table = positions(env.table.copy())
        assert decks_of(table) == deals
    env.reset()
    (plain := env_of(game)).reset(seed=3)
    for _ in range(2):
        plain.reset()
    assert decks_of(env.table) == decks_of(plain.table)


def test_bad_deals_change_nothing_and_other_options_warn(default_game):
    (env := env_of(default_game)).reset(seed=0)
    table = env.table
    with pytest.raises(ValueError, match=r"deals\[0\] must order"):
        env.reset(options={"deals": [default_game.deck[1:]]})
    assert env.table is table
    with pytest.warns(UserWarning, match=r"reset\(\) ignores deal, players"):
        env.reset(options={"deal": [], "players": 5})
    with warnings.catch_warnings(action="error"):
        env.reset(options={"options": 1})


@pytest.mark.parametrize("flags", ["truncations", "terminations"])
@pytest.mark.parametrize("everyone", [True, False])
def test_a_wrapper_can_end_the_episode(default_game, flags, everyone):
    (env := env_of(default_game)).reset(seed=0)
    env.step(env.table.legal_actions()[0])
    for agent in env.agents if everyone else [env.agent_selection]:
        getattr(env, flags)[agent] = True
    assert env.last()[2:4] == (flags == "terminations", flags == "truncations")
    ended = []
    for agent in env.agent_iter():
        observation, _, terminated, truncated, _ = env.last()
        assert terminated != truncated
        assert not observation["action_mask"].any()
        ended.append(agent)
        env.step(None)
    assert sorted(ended) == env.possible_agents
    assert len(env.table.history) == 1

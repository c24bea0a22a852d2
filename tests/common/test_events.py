"""What a seat has seen, from tables, batches, turns and environments."""

import copy
import pickle

import gymnasium
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pettingzoo.test import api_test

import cardenvs
from tests.catalog import GAME_IDS, strategies
from tests.common.helpers import assert_same_step, check, env_of, positions, some_deals, windowed

pytestmark = pytest.mark.compiles_more


def test_they_differ_exactly_when_information_states_do(game):
    assert check("events", game, effort=0.3) > 10


@pytest.mark.slow
@settings(max_examples=10)
@given(data=st.data())
@pytest.mark.parametrize("game_id", GAME_IDS)
def test_they_do_so_under_any_options(game_id, data):
    game = cardenvs.load(game_id, **data.draw(strategies(game_id).options()))
    assert check("events", game, effort=0.4) > 3


def test_they_only_grow_and_do_not_depend_on_when_they_are_asked_for(default_game):
    game = cardenvs.load(default_game.id, rounds=2)
    told, untold = np.empty((0, game.event_size), np.int8), game.table(1)
    for table in positions(game.table(1)):
        events = table.events(1)
        assert len(events) > len(told)
        assert np.array_equal(events[: len(told)], told)
        told = events
    for move in table.history:
        untold.play(move.action)
    assert np.array_equal(untold.events(1), told)
    assert told.dtype == np.int8
    assert [game.event_kinds[kind] for kind in told[:, 0]].count("round") == 2


def test_the_payouts_can_be_read_from_them(game):
    *_, table = positions(game.table(0))
    for observer in range(game.num_players):
        totals = np.zeros(game.num_players)
        for kind, seat, value, _ in table.events(observer).tolist():
            match game.event_kinds[kind]:
                case "won" | "lost" as name:
                    sign = unit = 1 if name == "won" else -1
                case "thousandths":
                    unit = sign / 1000
                case "more":
                    unit *= 128
                case _:
                    unit = 0
            totals[(observer + seat) % game.num_players] += unit * value
        assert totals == pytest.approx(table.returns, abs=0.001 * game.num_rounds)


@pytest.mark.parametrize("window", [1, 7, 8, 20, 64, 300])
def test_a_batch_keeps_the_latest_of_each_seat_and_plays_as_one_without(default_game, window):
    game, rng = default_game, np.random.default_rng(window)
    batch, plain, table = game.batch(3, 0, events=window), game.batch(3, 0), game.table(0)
    assert_same_step(step := batch.reset(), plain.reset())
    for _ in range(150):
        seat = int(rng.integers(game.num_players))
        assert np.array_equal(batch.events(step.player), batch.turn().events)
        assert np.array_equal(batch.events()[0], windowed(table.events(table.player), window))
        assert np.array_equal(batch.events(seat)[0], windowed(table.events(seat), window))
        assert np.array_equal(table.turn(window).events[0], batch.events()[0])
        actions, active = batch.random_actions(), rng.random(3) < 0.9
        assert_same_step(
            step := batch.step(actions, active=active), plain.step(actions, active=active)
        )
        if active[0]:
            table.play(actions[0])
            table = table._next_episode() if table.done else table


def test_threads_copies_and_playouts_keep_them_right(default_game, many_cores):
    one, two = (default_game.batch(1100, 0, events=16, threads=n) for n in (1, 2))
    for _ in range(12):
        one.step(one.random_actions()), two.step(two.random_actions())
    events, turn = one.events(), one.turn([5])
    assert np.array_equal(two.events(), events)
    for twin in (copy.deepcopy(one), pickle.loads(pickle.dumps(one)), one.take(range(1100))):
        assert np.array_equal(twin.events(), events)
        twin.step(twin.random_actions())
    events[:] = 0  # they are the caller's
    assert np.array_equal(one.events(), two.events())

    text, plain = turn.text(0), default_game.batch(1100, 0)
    for _ in range(12):
        plain.step(plain.random_actions())
    assert one.playouts() == two.playouts() == plain.playouts()
    assert np.array_equal(one.state(), plain.state())
    assert np.array_equal(one.events(1), two.events(1))
    assert (one.events(1)[..., 0] != one.game.event_kinds.index("move")).all()
    assert turn.text(0) == text


def test_after_resampling_only_the_seat_keeps_its_events(default_game):
    batch = default_game.batch(4, 0, events=32)
    batch.step(batch.random_actions())
    before = batch.events(0)
    batch.resample(0, seed=0)
    assert np.array_equal(batch.events(0), before)
    assert before.any()
    assert not batch.events(1).any()


def test_bad_input_is_refused_with_its_cause(default_game):
    plain, game = default_game.batch(2, 0), default_game
    for call, cause in [
        (plain.events, "keeps no events"),
        (lambda: plain.turn().events, "has no events"),
        (lambda: game.batch(2, events=-1), "events must be from 0 to 65,536"),
        (lambda: game.batch(2, events=True), "events must be an integer"),
        (lambda: game.batch(2, events=8).events([0, 99]), r"seats\[1\] is 99"),
        (lambda: game.table(0).events(-1), "seat must be"),
        (lambda: env_of(game, events=1.5), "events must be an integer"),
        (lambda: game.batch(10**8, events=65_536), "events and moves of 100,000,000 tables"),
    ]:
        with pytest.raises((MemoryError, TypeError, ValueError), match=cause):
            call()


@pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo.test")
def test_pettingzoo_shows_them_on_request(default_game):
    env = env_of(default_game, events=24)
    api_test(env, num_cycles=20)
    env.reset(seed=1)
    for agent in env.agent_iter(60):
        seen, _, done, *_ = env.last()
        assert env.observation_space(agent).contains(seen)
        assert np.array_equal(seen["events"], windowed(env.table.events(int(agent[-1])), 24))
        env.step(None if done else seen["action_mask"].argmax())
    assert "events" not in env_of(default_game).observation_space("player_0").spaces


def test_gymnasium_shows_them_alike_alone_and_in_a_vector(default_game):
    name, deals = f"cardenvs/{default_game.id.capitalize()}", some_deals(default_game)[:1]
    alone = gymnasium.make(name, events=24)
    vector = gymnasium.make_vec(name, 3, events=24, autoreset_mode="SameStep")
    (seen, info), (many, infos) = (
        e.reset(seed=2, options={"deals": deals}) for e in (alone, vector)
    )
    ended = 0
    while ended < 2:
        assert alone.observation_space.contains(seen)
        assert vector.observation_space.contains(many)
        table = alone.unwrapped.table
        assert np.array_equal(seen["events"], windowed(table.events(info["seat"]), 24))
        assert all(np.array_equal(seen[key], many[key][0]) for key in ("observation", "events"))
        actions = infos["action_mask"].argmax(axis=1)
        seen, _, done, _, info = alone.step(actions[0])
        many, *_, infos = vector.step(actions)
        if done:
            assert all(np.array_equal(seen[key], infos["final_obs"][0][key]) for key in seen)
            (seen, info), ended = alone.reset(), ended + 1

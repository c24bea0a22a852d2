"""Batches for a search of one's own."""

import pickle

import numpy as np
import pytest

import cardenvs
from tests.common.helpers import positions

pytestmark = pytest.mark.compiles_more


def test_tables_are_repeated_in_order(default_game):
    tables = [default_game.table(0), pickle.loads(pickle.dumps(default_game.table(1)))]
    states = default_game.batch_from(tables, repeats=3).state()
    assert np.array_equal(states, np.repeat([table.state() for table in tables], 3, axis=0))


def test_a_step_moves_every_copy(default_game):
    worlds = default_game.batch_from([default_game.table(0)], repeats=5000)
    worlds.step(worlds.random_actions())
    assert (worlds._states["moves"] == 1).all()


def test_finished_tables_stay_finished(game):
    table = game.table(0)
    worlds, earned = game.batch_from([table], repeats=6), np.zeros(game.num_players)
    while True:
        actions = worlds.random_actions()
        step = worlds.step(actions)
        earned += step.rewards[0]
        if not table.done:
            table.play(actions[0])
        assert step.terminated[0] == table.done
        assert np.array_equal(step.terminated, step.player == -1)
        assert np.array_equal(step.terminated, ~step.action_mask.any(axis=1))
        if step.terminated.all():
            break
    assert earned.tolist() == table.returns.tolist()
    worlds.resample(0, seed=0)
    assert worlds.playouts() == 0
    assert not worlds.evaluate().any()
    assert np.array_equal(worlds.state()[0], table.state())


def test_with_autoreset_they_are_dealt_anew(default_game):
    worlds = default_game.batch_from([default_game.table(0)], autoreset=True)
    batch = default_game.batch(1, seed=0)
    assert worlds.playouts() == batch.playouts()
    assert np.array_equal(worlds.state(), batch.state())


def test_each_row_gets_a_world_of_its_own_for_any_number_of_threads(default_game):
    table = default_game.table(0)
    one, two = (default_game.batch_from([table], 600, threads=threads) for threads in (1, 2))
    for worlds in (one, two):
        worlds.resample([1] * 600, seed=4)
    assert (one.observe(1) == table.observe(1)).all()
    # Leduc has no more than 5 * 4 worlds: the other seat's card, and the board.
    least = 20 if default_game.id == "leduc-v0" else 551
    assert len(np.unique(one.state(), axis=0)) >= least
    assert len(set(one._states["key"])) == 600
    assert np.array_equal(one.state(), two.state())
    assert np.array_equal(one.evaluate(seed=1), two.evaluate(seed=1))


def test_evaluate_is_random_play_to_the_end_of_the_round(default_game):
    game = cardenvs.load(default_game.id, rounds=2)
    worlds = game.batch_from([game.table(0)], repeats=3000)
    before, values = worlds.state(), worlds.evaluate(seed=0)
    assert np.array_equal(worlds.state(), before)
    assert not np.array_equal(values, worlds.evaluate(seed=1))

    paid, playing = np.zeros_like(values), np.ones(3000, bool)
    while playing.any():
        paid += worlds.step(worlds.random_actions(), active=playing).rewards
        playing &= worlds._states["round"] == 0
    error = values.std() * (2 / 3000) ** 0.5
    assert values.mean(axis=0) == pytest.approx(paid.mean(axis=0), abs=5 * error)


def test_bad_input_is_refused_with_its_cause(default_game):
    table, other = default_game.table(0), cardenvs.load(default_game.id, rounds=7).table(0)
    *_, finished = positions(default_game.table(0))
    for call, cause in [
        (lambda: default_game.batch_from(table), r"such as \[table\]"),
        (lambda: default_game.batch_from([]), "at least one"),
        (lambda: default_game.batch_from([table, other]), r"tables\[1\] must be a table of"),
        (lambda: default_game.batch_from([table], repeats=0), "repeats must be from 1"),
        (lambda: default_game.batch_from([finished], autoreset=True), "is finished"),
        (lambda: default_game.batch_from([table]).resample([9], 0), r"seats\[0\] is 9"),
        (lambda: table.resample(9, 0), "seat must be"),
        (lambda: table.resample(0, -1), "seed must be"),
        (lambda: table.information_state(-1), "seat must be"),
    ]:
        with pytest.raises((TypeError, ValueError), match=cause):
            call()

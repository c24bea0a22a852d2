"""Playouts come in short calls, so that Ctrl-C gets through. That changes no result."""

import copy

import numpy as np
import pytest

import cardenvs
from cardenvs.engine import chance
from cardenvs.engine.drivers import MOVES_AT_A_TIME
from cardenvs.episodes import journal

pytestmark = pytest.mark.usefixtures("many_cores")

LONG = cardenvs.load("maumau", rounds=1000)


def stop_after_one_call(monkeypatch):
    """As Ctrl-C does, which Python sees when compiled code returns. Gives that call's results."""
    usual, results = cardenvs.Batch._run, []

    def run(batch, driver, *arguments):
        made = usual(batch, driver, *arguments)
        if not results:
            results.extend(made)
            raise KeyboardInterrupt
        return made

    monkeypatch.setattr(cardenvs.Batch, "_run", run)
    return results


@pytest.mark.parametrize("threads", [1, 2])
def test_playouts_stop_early_and_the_batch_plays_on(monkeypatch, threads):
    batch = LONG.batch(128, seed=0, threads=threads, autoreset=False)
    results = stop_after_one_call(monkeypatch)
    with pytest.raises(KeyboardInterrupt):
        batch.playouts()
    assert all(0 <= made - MOVES_AT_A_TIME < 2000 for made in results)  # the rest of a round
    assert batch._states["moves"].sum() == sum(results)
    step = batch.step(batch.random_actions())
    assert not step.terminated.all()
    assert step.action_mask[~step.terminated].any(axis=1).all()


def test_so_do_those_with_events_and_evaluate(monkeypatch):
    game = cardenvs.load("maumau")
    for call in (game.batch(5000, seed=0, events=1).playouts, game.batch(5000, seed=0).evaluate):
        with monkeypatch.context() as patch:
            results = stop_after_one_call(patch)
            with pytest.raises(KeyboardInterrupt):
                call()
        assert results == [MOVES_AT_A_TIME]


@pytest.mark.parametrize(("size", "rounds", "threads"), [(4, 1000, 1), (128, 200, 2)])
def test_the_calls_add_up_to_plain_random_play(size, rounds, threads):
    """With events the calls end elsewhere, also where the room for moves does."""
    game = cardenvs.load("maumau", rounds=rounds)
    plain, other = game.batch(size, 0, threads=threads), game.batch(size, 0, events=1)
    assert plain.playouts() == other.playouts() > 2 * MOVES_AT_A_TIME
    assert np.array_equal(plain.state(), other.state())
    assert (plain._states["episode"] == 1).all()


def test_evaluate_pays_as_if_each_table_were_played_alone():
    game = cardenvs.load("maumau")
    batch = game.batch(5000, seed=0)
    alone, key = copy.copy(batch), chance.stream_key(3, chance.EVALUATION)
    expected, progress = np.empty((5000, game.num_players)), np.zeros(5000, np.int32)
    arguments = alone._states, game.kernel.rules, key, expected, progress
    moves = [game.kernel.drivers.some_evaluate(row, row + 1, *arguments) for row in range(5000)]
    assert sum(moves) > 2 * MOVES_AT_A_TIME
    assert np.array_equal(batch.evaluate(seed=3), expected)


def test_moves_are_kept_whole_when_they_are_copied_in_parts(monkeypatch):
    monkeypatch.setattr(journal, "_MOVES_COPIED_AT_A_TIME", 100)
    batch, table = LONG.batch(2, seed=0, events=1), LONG.table(0)
    for _ in range(300):
        batch.step(actions := batch.random_actions())
        table.play(actions[0])
    assert batch.turn()._true_table(0).history == table.history

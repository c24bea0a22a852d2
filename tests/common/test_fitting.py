"""The step that is compiled for one set of options."""

import pickle

import pytest

import cardenvs
from cardenvs.engine import fitting
from tests.common.helpers import assert_same_step

pytestmark = [pytest.mark.usefixtures("many_cores"), pytest.mark.compiles_more]


@pytest.fixture(autouse=True)
def nothing_stepped_yet():
    fitting.stepper_of.cache_clear()
    yield
    fitting.stepper_of.cache_clear()


def assert_it_plays_as_the_general_step(game, monkeypatch):
    monkeypatch.setattr(fitting, "DECISIONS_TO_FIT", 2**62)
    general = game.batch(1024, seed=3)
    steps = [general.step(general.random_actions()) for _ in range(150)]
    monkeypatch.setattr(fitting, "DECISIONS_TO_FIT", 160 * 1024)
    fitted = game.batch(1024, seed=3, threads=2)
    for number, step in enumerate(steps):
        assert (fitted._stepper.driver_for(0) == "step") == (number < 10)
        assert_same_step(fitted.step(fitted.random_actions()), step)
    assert (pickle.loads(pickle.dumps(fitted)).records == general.records).all()


@pytest.mark.slow
def test_it_takes_over_in_mid_game_and_changes_nothing(default_game, monkeypatch):
    options = {"leduc-v0": {"ranks": 13}, "tichu-v0": {"out_of_turn": False}}.get(default_game.id)
    game = cardenvs.load(default_game.id, **options or {"players": default_game.num_players + 1})
    assert_it_plays_as_the_general_step(game, monkeypatch)


def test_each_set_of_options_has_its_own_but_for_the_live_ones(monkeypatch):
    for options in {"ranks": 4, "rounds": 3}, {"ranks": 5}:
        assert_it_plays_as_the_general_step(cardenvs.load("leduc", **options), monkeypatch)
    same, usual = (cardenvs.load("leduc", ranks=ranks, rounds=2).batch(1) for ranks in (5, 3))
    assert same._stepper.driver_for(0) != "step"
    assert usual._stepper.driver_for(2**40) == "step"

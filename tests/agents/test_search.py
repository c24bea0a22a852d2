import numpy as np
import pytest

import cardagents
import cardenvs
from tests.common.helpers import positions, twins


def test_it_does_not_peek(game):
    agent = cardagents.make("search", game, seed=1, simulations=60)
    heuristic, compared, its_own = cardagents.make("heuristic", game), 0, 0
    for table, twin, seat in twins(game, attempts=250):
        if seat == table.player:
            action = agent.act(table)
            assert action in table.legal_actions()
            assert action == agent.act(twin) == agent.act(table.resample(seat, seed=5))
            compared += 1
            its_own += action != heuristic.act(table)
    assert compared > 10
    assert its_own or game.num_players == 2


def test_batches_do_not_change_its_choices(default_game):
    one, other = (
        cardagents.arena(default_game, "search:simulations=30", "random", 6, batch_size=size)
        for size in (1, 4096)
    )
    assert np.array_equal(one.rewards, other.rewards)
    assert one.agent == "search:simulations=30"


def test_one_simulation_compares_nothing_and_leaves_the_heuristics_choice(default_game):
    agent = cardagents.make("search", default_game, seed=0, simulations=1)
    heuristic = cardagents.make("heuristic", default_game)
    for table in positions(default_game.table(0)):
        assert table.done or agent.act(table) == heuristic.act(table)


@pytest.mark.parametrize("simulations", [2, 5, 11])
def test_it_spends_a_few_simulations(simulations):
    game = cardenvs.load("schafkopf")
    batch = game.batch(200, 0)
    for _ in range(12):
        batch.step(cardagents.make("heuristic", game).act_batch(batch.turn()))
    turn = batch.turn()
    own, usual = (
        cardagents.make(name, game, 0).act_batch(turn)
        for name in (f"search:simulations={simulations}", "heuristic")
    )
    assert turn.action_mask[np.arange(len(turn)), own].all()
    assert 3 <= (own != usual).sum() < 100


@pytest.mark.slow
def test_a_dozen_simulations_beat_the_heuristic():
    game = cardenvs.load("shithead")
    assert cardagents.arena(game, "search:simulations=12", "heuristic", 600).interval[0] > 0.11


@pytest.mark.slow
def test_it_beats_the_heuristic():
    game = cardenvs.load("president", rounds=1)
    assert cardagents.arena(game, "search:simulations=150", "heuristic", 150).interval[0] > 0


@pytest.mark.parametrize(
    ("name", "settings", "cause"),
    [
        ("search", {"simulations": 0}, "simulations must be from 1"),
        ("search:simulations=many", {}, "simulations must be an integer"),
        ("search:200", {}, "name:setting=value"),
        ("search", {"seconds": 1}, "'search' has no setting 'seconds'"),
        ("random", {"simulations": 5}, "'random' has no setting 'simulations'"),
    ],
)
def test_a_bad_setting_is_refused(name, settings, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        cardagents.make(name, cardenvs.load("schafkopf"), **settings)

import pickle

import numpy as np
import pytest

import cardagents
import cardenvs
from tests.common.helpers import positions


@pytest.mark.parametrize("name", ["random", "heuristic"])
def test_act_is_legal_anywhere_and_agrees_with_act_batch(game, name):
    agent = cardagents.make(name, game, seed=1)
    for seed in range(3):
        table, batch = game.table(seed), game.batch(2, seed)
        while not table.done:
            assert agent.act(table) in table.legal_actions()
            assert agent.act(table) == agent.act_batch(batch.turn())[0]
            actions = batch.random_actions()
            batch.step(actions)
            table.play(actions[0])


def test_random_is_uniform_over_the_legal_actions():
    game = cardenvs.load("schafkopf", contracts=["wenz", "solo"])
    actions = cardagents.make("random", game, seed=0).act_batch(game.batch(50_000, 0).turn())
    _, counts = np.unique(actions, return_counts=True)
    assert counts == pytest.approx([10_000] * 5, abs=450)


def test_an_agents_seed_decides_its_chance_and_survives_a_pickle(default_game):
    turn = default_game.batch(1000, seed=0).turn()
    one, other = (cardagents.make("random", default_game, seed) for seed in (1, 2))
    assert np.array_equal(one.act_batch(turn), pickle.loads(pickle.dumps(one)).act_batch(turn))
    assert not np.array_equal(one.act_batch(turn), other.act_batch(turn))


def test_nobody_acts_at_a_finished_table(default_game):
    *_, table = positions(default_game.table(0))
    with pytest.raises(ValueError, match="the game is over"):
        cardagents.make("heuristic", default_game).act(table)


def test_another_package_adds_an_agent_through_an_entry_point(tmp_path, monkeypatch):
    (tmp_path / "timid.py").write_text(
        "def make(game, seed):\n    return lambda seen, masks: masks.argmax(axis=1)\n"
    )
    (info := tmp_path / "timid-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: timid\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[cardenvs.agents]\ntimid = timid:make\n")
    monkeypatch.syspath_prepend(tmp_path)
    game = cardenvs.load("schafkopf")
    assert "timid" in cardagents.agent_names()
    assert game.action_names[cardagents.make("timid", game).act(game.table(0))] == "pass"
    assert cardagents.arena(game, "timid", "random", deals=2).agent == "timid"

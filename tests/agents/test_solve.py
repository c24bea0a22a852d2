"""CFR, and the agent that it gives."""

import pickle
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from safetensors import safe_open
from safetensors.numpy import load_file, save_file
from typer.testing import CliRunner

import cardagents
import cardenvs
from cardagents.cli import app
from tests.agents.test_exploitability import LEDUC, SMALL

SAVED = Path(__file__).parents[1] / "saved"


@pytest.fixture(scope="module")
def solved():
    return cardagents.solve(LEDUC, 100_000, target=0.001)


def test_leduc_reaches_the_target_and_its_known_value(solved):
    found = cardagents.exploitability(LEDUC, solved)
    assert found.exploitability == pytest.approx(solved.exploitability, abs=1e-6)
    assert 0.0005 < found.exploitability <= 0.001
    assert found.values[0] == pytest.approx(-0.0856, abs=0.001)
    assert solved.iterations < 500


@pytest.mark.slow
@pytest.mark.parametrize("name", SMALL)
def test_it_reports_the_exploitability_that_its_agent_has_by_its_events(name):
    game = SMALL[name]
    agent = cardagents.solve(game, 7)

    class Wrapped:
        act_batch, probabilities = agent.act_batch, agent.probabilities

    found = cardagents.exploitability(game, Wrapped(), events=agent.events)
    assert found.exploitability == pytest.approx(agent.exploitability, abs=1e-6)
    assert cardagents.solve(game, 300).exploitability < 0.001


def test_it_earns_its_exact_value_in_the_arena(solved):
    first, second = (
        cardagents.exploitability(LEDUC, seats).values[seat]
        for seat, seats in enumerate([[solved, "random"], ["random", solved]])
    )
    result = cardagents.arena(LEDUC, solved, "random", 50_000, events=0, keep=2)
    assert abs(result.mean - (first + second) / 2) < result.interval[1] - result.interval[0]
    for (deal, seat), table in result.tables.items():
        assert table.returns[seat] == result.rewards[deal, seat]


def test_it_plays_at_a_table_in_a_collector_and_as_an_opponent(solved):
    batch = LEDUC.batch(64, 0, events=solved.events)
    assert solved.act(LEDUC.table(0)) == solved.act_batch(batch.turn())[0]
    assert len(cardagents.Collector(LEDUC.batch(8, 0), solved).collect(9))
    envs = gymnasium.make_vec("cardenvs/Leduc-v0", 8, opponents=pickle.loads(pickle.dumps(solved)))
    envs.reset(seed=0)
    assert any(envs.step(np.ones(8, int))[2].any() for _ in range(3))


def test_it_says_when_a_turn_has_too_few_events_or_is_of_another_game(solved):
    with pytest.raises(ValueError, match=f"only its last 1 events: pass events={solved.events}"):
        solved.act_batch(LEDUC.table(0).turn(1))
    with pytest.raises(ValueError, match="was made for"):
        solved.act(cardenvs.load("leduc", ranks=4).table(0))


def test_its_file_is_an_agent(solved, tmp_path):
    solved.save(path := tmp_path / "leduc.safetensors")
    solved.save(path)
    again, turn = cardagents.make(path, LEDUC, 0), LEDUC.batch(99, 0, events=64).turn()
    assert np.array_equal(again.probabilities(turn), solved.probabilities(turn))
    assert np.array_equal(again.act_batch(turn), solved.act_batch(turn))
    assert (again.iterations, again.exploitability) == (solved.iterations, solved.exploitability)
    with pytest.raises(ValueError, match=r"ranks=3 \(not 4\)"):
        cardagents.make(str(path), cardenvs.load("leduc", ranks=4))
    LEDUC.table(0).save(game := tmp_path / "game.json")
    with pytest.raises(ValueError, match="would overwrite"):
        solved.save(game)


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("keys", lambda keys: keys[1:], "do not fit together"),
        ("keys", lambda keys: keys.astype(float), "must hold integers"),
        ("counts", lambda counts: counts - 1, "do not fit together"),
        ("chances", lambda chances: chances / 2, "must sum to 1"),
    ],
)
def test_a_damaged_file_is_refused(solved, tmp_path, name, change, cause):
    solved.save(path := tmp_path / "leduc.safetensors")
    tensors = load_file(path)
    with safe_open(path, "numpy") as file:
        header = file.metadata()
    save_file(tensors | {name: change(tensors[name]).copy()}, tmp_path / "bad", header)
    with pytest.raises(ValueError, match=cause):
        cardagents.make(tmp_path / "bad", LEDUC)


@pytest.mark.slow
def test_a_policy_of_the_first_format_still_plays():
    agent = cardagents.make(SAVED / "policy.safetensors", SMALL["secret picks"])
    found = cardagents.exploitability(SMALL["secret picks"], agent)
    assert found.exploitability == pytest.approx(agent.exploitability, abs=1e-6)


def test_the_command_writes_an_agent(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    said = CliRunner().invoke(app, ["solve", "leduc", "--iterations", "5"]).stdout
    measured = CliRunner().invoke(app, ["exploit", "leduc", "leduc.safetensors"]).stdout
    assert said.split()[3][:-1] in measured


def test_a_missed_target_gets_a_warning():
    with pytest.warns(UserWarning, match="and not 0.001: allow more than 20 iterations"):
        cardagents.solve(LEDUC, 20, target=0.001)

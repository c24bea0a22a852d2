import numpy as np
import pytest

import cardagents
import cardenvs
from cardagents.evaluation.exact import mccfr
from tests.agents.test_cli import run
from tests.agents.test_exploitability import LEDUC, SMALL

pytestmark = pytest.mark.slow

# It has some 10**11 histories, which no other solver of ours takes.
LARGE = cardenvs.load("schafkopf", ranks="ATKO", contracts=["sauspiel"], kontra=False)


def sampled(game, iterations=None, **terms):
    return cardagents.solve(game, iterations, method="mccfr", **terms)


def test_leduc_reaches_a_target_and_its_known_value():
    agent = sampled(LEDUC, target=0.03)
    found = cardagents.exploitability(LEDUC, agent)
    assert 0.01 < found.exploitability == agent.exploitability <= 0.03
    assert found.values[0] == pytest.approx(-0.0856, abs=0.02)
    with pytest.warns(UserWarning, match="allow more than 1,500 iterations"):
        sampled(LEDUC, 1500, target=0.03)


@pytest.mark.parametrize("name", SMALL)
def test_it_nears_an_equilibrium_and_its_agent_finds_its_way_by_its_events(name):
    agent = sampled(game := SMALL[name], 30_000)

    class Wrapped:
        act_batch, probabilities = agent.act_batch, agent.probabilities

    found = cardagents.exploitability(game, Wrapped(), events=agent.events).exploitability
    assert found == pytest.approx(agent.exploitability, abs=1e-6)
    assert found <= cardagents.exploitability(game, "random").exploitability / 4


def test_the_seed_fixes_the_samples():
    one, again, other = (sampled(LEDUC, 500, seed=seed).digest() for seed in (1, 1, 2))
    assert one == again != other


def test_in_a_game_past_the_other_solver_it_plays_at_random_where_it_has_not_been(tmp_path):
    with pytest.raises(ValueError, match=r"too large|past the limit"):
        cardagents.solve(LARGE)
    (agent := sampled(LARGE, 20_000)).save(path := tmp_path / "policy.safetensors")
    again = cardagents.make(path, LARGE, 0)
    assert (again.iterations, again.exploitability, again.is_partial) == (20_000, None, True)
    assert again.digest() == agent.digest()
    batch = LARGE.batch(500, seed=0, events=again.events)
    for _ in range(8):
        batch.step(batch.random_actions())
    turn = batch.turn()
    uniform = turn.action_mask / turn.action_mask.sum(axis=1, keepdims=True)
    assert 0.5 < np.isclose(again.probabilities(turn), uniform).all(axis=1).mean() < 1
    assert cardagents.arena(LARGE, again, "random", 3000).interval[0] > 0
    with pytest.raises(ValueError, match=f"pass events={again.events}"):
        again.act_batch(LARGE.batch(50, seed=0, events=2).turn())


def test_a_full_memory_ends_it_early_with_what_it_has(monkeypatch):
    def check_fits(what, size):
        if size > 5_000_000:
            raise MemoryError(f"{what} would not fit")

    monkeypatch.setattr(mccfr, "check_fits", check_fits)
    with pytest.warns(UserWarning, match="stopped after .* information states would not fit"):
        agent = sampled(LARGE, 10**7)
    assert 10 < agent.iterations < 10**5


@pytest.mark.parametrize(("name", "cause"), [("shithead", "250 moves"), ("president", "rounds=1")])
def test_a_game_whose_one_traversal_is_out_of_reach_is_refused(name, cause):
    with pytest.raises(ValueError, match=f"too large for mccfr.*{cause}"):
        sampled(cardenvs.load(name))


def test_the_command_takes_the_method(tmp_path):
    outcome = run(f"solve leduc --method mccfr --iterations 300 --seed 4 --out {tmp_path}/a")
    assert f"exploitability {sampled(LEDUC, 300, seed=4).exploitability:.6f}" in outcome.stdout
    assert "method accepts cfr, mccfr, not 'dfs'" in run("solve leduc --method dfs").stderr

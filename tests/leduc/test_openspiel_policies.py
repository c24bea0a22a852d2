"""OpenSpiel's policies as agents."""

import pickle

import gymnasium
import numpy as np
import pytest

import cardagents
import cardenvs

pyspiel = pytest.importorskip("pyspiel")

from open_spiel.python import policy  # noqa: E402
from open_spiel.python.algorithms import cfr, exploitability  # noqa: E402

from cardagents.evaluation.exact import audit  # noqa: E402
from cardenvs.interfaces.openspiel import in_openspiel  # noqa: E402

pytestmark = pytest.mark.slow

LEDUC = cardenvs.load("leduc")
FIVE = cardenvs.load("president", players=2, rounds=1, deck=(1, 2, 2), surplus="remove_hidden")


@pytest.fixture(autouse=True)
def _hasty(monkeypatch):
    monkeypatch.setattr(audit, "_SECONDS", 0)


def after_two(solver):
    for _ in range(2):
        solver.evaluate_and_update_policy()
    return solver


def test_a_policy_for_our_game_has_the_exploitability_that_openspiel_finds():
    spiel = in_openspiel(FIVE)
    theirs = after_two(cfr.CFRSolver(spiel)).average_policy()
    expected, compiled = (
        exploitability.nash_conv(spiel, theirs),
        after_two(pyspiel.CFRSolver(spiel)),
    )
    for each in theirs, compiled.average_policy(), compiled.tabular_average_policy():
        assert cardagents.exploitability(FIVE, each).nash_conv == pytest.approx(expected)
    assert 0.01 < expected < cardagents.exploitability(FIVE, "random").nash_conv


def test_so_has_one_for_openspiels_own_leduc():
    spiel = pyspiel.load_game("leduc_poker")
    noisy = policy.TabularPolicy(spiel).copy_with_noise(1, 2, np.random.RandomState(0))
    sampling = pyspiel.ExternalSamplingMCCFRSolver(spiel)
    for _ in range(200):
        sampling.run_iteration()
    for theirs, compiled in (
        (noisy, policy.python_policy_to_pyspiel_policy(noisy)),
        (sampling.average_policy(),) * 2,
    ):
        found = cardagents.exploitability(LEDUC, theirs).exploitability
        assert found == pytest.approx(pyspiel.exploitability(spiel, compiled))

    exact = cardagents.exploitability(LEDUC, [noisy, "random"]).values[0]
    agent = cardagents.make(noisy, LEDUC, 0)
    rewards = cardagents.arena(LEDUC, agent, "random", 4000, events=0).rewards[:, 0]
    assert abs(rewards.mean() - exact) < 4 * rewards.std() / 4000**0.5
    assert pickle.loads(pickle.dumps(agent)).act(LEDUC.table(0)) == agent.act(LEDUC.table(0))


def test_it_is_an_opponent_in_an_environment():
    theirs = policy.FirstActionPolicy(in_openspiel(LEDUC))  # which folds to a raise
    envs = gymnasium.make_vec("cardenvs/Leduc-v0", 4, opponents=theirs)
    envs.reset(seed=0)
    assert envs.step(np.full(4, 2))[1].tolist() == [1] * 4


def test_it_sees_no_hidden_card():
    class Noting:
        def action_probabilities(self, state):
            seen.append(state.history())
            return {1: 1.0}

    table, seen = LEDUC.table(0), []
    worlds = [table.resample(0, seed) for seed in range(6)]
    for world in worlds:
        cardagents.make(Noting(), LEDUC, 0).act(world)
    assert len({world.state().tobytes() for world in worlds}) > 1
    assert seen == seen[:1] * 6


def test_a_policy_for_another_game_is_refused():
    kuhn, other = pyspiel.load_game("kuhn_poker"), cardenvs.load("leduc", ranks=4)
    solver = pyspiel.ExternalSamplingMCCFRSolver(kuhn)  # whose policy answers in any game
    spiels = kuhn, in_openspiel(other), pyspiel.load_game("leduc_poker(players=3)")
    others = solver.average_policy(), pyspiel.UniformRandomPolicy(kuhn)
    for theirs in (*map(policy.UniformRandomPolicy, spiels), *others):
        with pytest.raises(ValueError, match="is for another game"):
            cardagents.make(theirs, LEDUC)
    for_one_seat = policy.TabularPolicy(in_openspiel(FIVE), players=[1])
    with pytest.raises(ValueError, match="another seat, as it has no answer"):
        cardagents.exploitability(FIVE, for_one_seat)


def test_a_function_with_a_method_of_that_name_stays_a_function():
    class Network:
        def __call__(self, observations, masks):
            return masks.argmax(axis=1)

        def action_probabilities(self, observations):
            raise NotImplementedError

    assert cardagents.make(Network(), LEDUC).act(LEDUC.table(0)) == 1

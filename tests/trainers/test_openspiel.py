"""OpenSpiel's deep algorithms, on the information state tensor."""

import numpy as np
import pytest

pyspiel = pytest.importorskip("pyspiel")
pytest.importorskip("torch")
pytest.importorskip("tree")

from open_spiel.python import policy, rl_environment  # noqa: E402
from open_spiel.python.algorithms import exploitability  # noqa: E402
from open_spiel.python.pytorch import deep_cfr, nfsp  # noqa: E402

import cardenvs  # noqa: E402
from cardenvs.interfaces.openspiel import in_openspiel  # noqa: E402
from tests.common.test_openspiel import shortened  # noqa: E402

pytestmark = pytest.mark.slow


def test_deep_cfr_learns_a_small_president():
    game = in_openspiel(cardenvs.load("president", players=2, rounds=1, deck=(1, 2, 2)))
    np.random.seed(0)
    solver = deep_cfr.DeepCFRSolver(
        game,
        policy_network_layers=(64,),
        advantage_network_layers=(64,),
        num_iterations=5,
        num_traversals=100,
        learning_rate=1e-3,
        batch_size_advantage=64,
        batch_size_strategy=64,
        memory_capacity=20000,
        policy_network_train_steps=600,
        advantage_network_train_steps=200,
    )
    solver.solve()
    learnt = policy.tabular_policy_from_callable(game, solver.action_probabilities)
    assert exploitability.exploitability(game, learnt) < 0.15  # and 0.367 at random


def test_nfsp_trains_on_every_game(default_game):
    env = rl_environment.Environment(in_openspiel(shortened(default_game, rounds=1)))
    env.seed(0)
    (size,) = env.observation_spec()["info_state"]
    assert size == env.game.information_state_tensor_size()
    settings = {"batch_size": 4, "min_buffer_size_to_learn": 4, "learn_every": 4}
    agents = [
        nfsp.NFSP(
            seat,
            size,
            default_game.num_actions,
            [8],
            99,
            0.5,
            replay_buffer_capacity=99,
            **settings,
        )
        for seat in range(default_game.num_players)
    ]
    for _ in range(40):
        step = env.reset()
        while not step.last():
            step = env.step([agents[step.current_player()].step(step).action])
        for agent in agents:
            agent.step(step)
        if None not in agents[0].loss:
            break
    assert np.isfinite(agents[0].loss).all()

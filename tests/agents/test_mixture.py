from functools import partial

import numpy as np
import pytest
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

import cardagents
import cardenvs
from cardagents.networks.mixture import MixtureAgent
from cardagents.networks.network import NetworkAgent
from cardagents.networks.weights import Layer, Weights

pytestmark = pytest.mark.slow

GAME = cardenvs.load("leduc")
SHARES = np.array([[0.3, 0.7, 0, 0], [0.2, 0.4, 0.4, 0]])


def network(seed):
    chance = np.random.default_rng(seed)
    weight = chance.normal(size=(GAME.num_actions, GAME.observation_size)).astype(np.float32)
    return Weights([Layer(weight, np.zeros(GAME.num_actions, np.float32))], {}, [], temperature=1)


NETWORKS = [network(seed) for seed in range(4)]
MEMBERS = [NetworkAgent("member", each, GAME, 0) for each in NETWORKS]
MIXTURE = MixtureAgent("mixture", NETWORKS, SHARES, GAME, 0)


def test_its_exact_values_are_those_of_drawing_a_member_for_the_whole_episode():
    values = [[cardagents.exploitability(GAME, [a, b]).values[0] for b in MEMBERS] for a in MEMBERS]
    found = cardagents.exploitability(GAME, MIXTURE)
    assert found.values[0] == pytest.approx(SHARES[0] @ values @ SHARES[1], abs=1e-6)
    assert found.exploitability < max(
        cardagents.exploitability(GAME, m).exploitability for m in MEMBERS
    )


def test_in_play_it_earns_those_values_whatever_the_batches():
    play = partial(cardagents.arena, GAME, MIXTURE, "heuristic")
    rewards = play(200_000).rewards
    for seat, agents in enumerate([[MIXTURE, "heuristic"], ["heuristic", MIXTURE]]):
        exact = cardagents.exploitability(GAME, agents).values[seat]
        assert rewards[:, seat].mean() == pytest.approx(exact, abs=0.04)
    assert np.array_equal((kept := play(50, batch_size=6, keep=100)).rewards, rewards[:50])
    assert all(
        table.returns[seat] == rewards[deal, seat] for (deal, seat), table in kept.tables.items()
    )


def test_its_file_gives_the_same_agent_and_leaves_out_members_without_a_share(tmp_path):
    MIXTURE.write(tmp_path / "weights.safetensors")
    for source in (tmp_path, tmp_path / "weights.safetensors"):
        agent = cardagents.make(source, GAME)
        assert (agent.digest(), len(agent.members)) == (MIXTURE.digest(), 3)
    with pytest.raises(ValueError, match="it is a cardenvs mixture file"):
        cardagents.make(f"expert:network={tmp_path}", GAME)


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"shares": SHARES[:, :3] * 2}, "must sum to 1"),
        ({"shares": SHARES}, "a share for each seat and member"),
        ({"1.layers.0.bias": np.zeros(2, np.float32)}, "layer 0 must have"),
    ],
)
def test_a_damaged_file_is_refused_with_the_cause(tmp_path, change, complaint):
    MIXTURE.write(path := tmp_path / "mixture.safetensors")
    with safe_open(path, "numpy") as file:
        header = file.metadata()
    save_file(load_file(path) | change, damaged := tmp_path / "damaged.safetensors", header)
    with pytest.raises(ValueError, match=complaint):
        cardagents.make(damaged, GAME)

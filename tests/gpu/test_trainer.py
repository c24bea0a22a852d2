"""The method's own file runs on a GPU, where each update is one graph."""

import numpy as np
import pytest

import cardagents
from cardagents.networks.encoder import encoder_of
from tests.agents.test_features import random_weights
from tests.training.common import log_of

torch = pytest.importorskip("torch")
from cardagents.networks.weights import write_network  # noqa: E402
from cardagents.training import Recipe, graphs  # noqa: E402
from cardagents.training.encoding import encoded  # noqa: E402
from cardagents.training.methods.phased import InPhases  # noqa: E402
from cardagents.training.opening import open_run  # noqa: E402
from cardagents.training.sources import Sources  # noqa: E402
from tests.gpu.test_collector import GAME, device  # noqa: E402, F401

pytestmark = pytest.mark.slow

SIZES = {"width": 8, "depth": 1, "tables": 8, "steps": 8, "minibatches": 2, "arena_deals": 2}


def trained(folder, where, changes, **sources):
    given = SIZES | {"decisions": 400, "imitation": 0, "predictions": 0.3} | changes
    arguments = InPhases, Recipe.for_game(GAME, **given), Sources(GAME, **sources), folder
    with open_run(*arguments, device=where, batch_device="cuda", exploitability=False) as method:
        method.train()
        return method.save()


def test_the_features_are_those_of_the_cpu(device):  # noqa: F811
    turn, encoder = GAME.batch(35, seed=0).turn(), encoder_of(GAME)
    given = (torch.as_tensor(each, device=device) for each in (turn.state, turn.action_mask))
    inputs, orders, places, columns = (e.cpu().numpy() for e in encoded(encoder, *given, "cuda"))
    is_legal = places < turn.action_mask.size
    found = inputs, orders, places[is_legal], columns[is_legal]
    np.testing.assert_equal(found, tuple(encoder(turn.state, turn.action_mask)))


def test_a_graph_learns_what_plain_calls_do(device, tmp_path, monkeypatch):  # noqa: F811
    replayed = trained(tmp_path / "graph", device, {"magnet": 0.1})
    monkeypatch.setattr(graphs.Graph, "__call__", lambda graph: graph._work())
    for name, tensor in trained(tmp_path / "plain", device, {"magnet": 0.1}).items():
        assert replayed[name].cpu().numpy() == pytest.approx(tensor.cpu().numpy(), abs=1e-3), name
    graph, plain = (log_of(tmp_path / name)[-1] for name in ("graph", "plain"))
    assert float(graph["entropy"]) == pytest.approx(float(plain["entropy"]), rel=1e-3)


@pytest.mark.parametrize("role", ["against", "pool", "events"])
def test_it_takes_opponents_and_events(role, device, tmp_path):  # noqa: F811
    write_network(path := tmp_path / "other.safetensors", GAME, random_weights(GAME))
    changes, sources = {
        "against": ({}, {"against": path}),
        "pool": ({"past_selves": 1, "report_every": 200}, {"pool": ["heuristic", path]}),
        "events": ({"predictions": 0}, {"model": "events"}),
    }[role]
    trained(tmp_path / "run", device, changes, **sources)
    assert float(log_of(tmp_path / "run")[-1]["value_loss"]) > 0
    assert (
        cardagents.make(tmp_path / "run", GAME).act(table := GAME.table(0)) in table.legal_actions()
    )

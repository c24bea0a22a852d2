import numpy as np
import pytest

import cardenvs
from tests.training.common import GAME, LEDUC

torch = pytest.importorskip("torch")

from cardagents.networks.encoder import encoder_of  # noqa: E402
from cardagents.training.model import Actor, seen_from  # noqa: E402
from cardagents.training.perceptron import Form, Network  # noqa: E402
from cardagents.training.repeats import has_few_situations, without_repeats  # noqa: E402

pytestmark = pytest.mark.slow


def in_mid_game(game):
    batch = game.batch(3000, seed=0)
    for _ in range(7):
        batch.step(batch.random_actions())
    return seen_from(*map(torch.tensor, (batch.turn().observation, batch.turn().action_mask)))


def test_each_distinct_decision_is_kept_once_even_if_only_its_mask_differs():
    seen = in_mid_game(LEDUC)
    seen.action_mask[::2, 2] = 0
    distinct, places = without_repeats(seen)
    rows = np.hstack([seen.observation, seen.action_mask])
    assert len(distinct.action_mask) == len(np.unique(rows, axis=0)) < 1500
    torch.testing.assert_close(distinct.take(places).arrays, seen.arrays)


@pytest.mark.parametrize("encoder", [lambda _: None, encoder_of])
def test_scores_and_gradients_are_those_of_all_rows(encoder):
    network, seen = Network(Form(LEDUC, encoder(LEDUC), 1.0), [16], ()), in_mid_game(LEDUC)
    weights, found = torch.randn(seen.action_mask.shape) * seen.action_mask, []
    for scores in Actor.scores(network, seen), network.scores(seen):
        found.append((scores, torch.autograd.grad((scores * weights).sum(), network.parameters())))
    torch.testing.assert_close(*found, atol=1e-3, rtol=1e-4)


def test_a_large_game_is_left_alone():
    assert without_repeats(in_mid_game(GAME)) is None
    games = LEDUC, GAME, cardenvs.load("durak")
    assert [*map(has_few_situations, games)] == [True, False, False]

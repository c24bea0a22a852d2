import numpy as np
import pytest

pytest.importorskip("torchrl")

from torchrl.envs import PettingZooWrapper, check_env_specs

import cardenvs
from examples.trainers import with_torchrl
from tests.common.helpers import env_of
from tests.trainers.helpers import decisions_of

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:PettingZoo in TorchRL")]


@pytest.mark.parametrize("illegal", ["raise", "forfeit"])
def test_the_specs_hold(default_game, illegal):
    # The checker draws an action after its three steps, even from a finished episode's empty mask.
    longer = {"rounds": 2} if default_game.id == "leduc-v0" else {}
    env = cardenvs.env(default_game.id, illegal=illegal, **longer)
    check_env_specs(PettingZooWrapper(env, use_mask=True, return_state=True, seed=0))


def test_the_learner_gets_each_seats_own_decisions_and_rewards(game):
    cards = env_of(game)
    env, actor = PettingZooWrapper(cards, use_mask=True, seed=0), with_torchrl.make_actor(game)
    for _ in range(2):
        data = with_torchrl.play_episode(env, actor)
        assert cards.table.done
        by_seat = sorted(decisions_of(cards.table), key=lambda move: move[0])
        _, observations, masks, actions, earnings = zip(*by_seat, strict=True)
        assert np.array_equal(data["observation"], observations)
        assert np.array_equal(data["mask"], masks)
        assert np.array_equal(data["action"], actions)
        assert data["value_target"].flatten().tolist() == pytest.approx(earnings, abs=1e-5)


def test_the_example_trains(default_game):
    losses = with_torchrl.main(default_game.id)
    assert np.isfinite(losses).sum() == 3

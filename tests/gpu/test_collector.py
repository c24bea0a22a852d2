"""The collector on the GPU hands over what the one on the CPU does."""

import ctypes

import numpy as np
import pytest

import cardagents
import cardenvs
from cardenvs.play.gpu.arrays import DeviceArray
from tests.common.helpers import positions

torch = pytest.importorskip("torch")
from cardagents.rollouts import on_device  # noqa: E402
from cardagents.training import Recipe  # noqa: E402
from cardagents.training.methods.ppo import PPO  # noqa: E402
from cardagents.training.run import open_run  # noqa: E402
from cardagents.training.sources import Sources  # noqa: E402

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:__array__ implementation")]

PRESIDENT = cardenvs.load("president", rounds=2, deck=[4, 4, 4, 4])
LEDUC = cardenvs.load("leduc", rounds=2)  # which the emulator compiles soonest


def shared(array, batch):
    """The emulator's memory is the host's, so tensors on the CPU can share it."""
    if not isinstance(array, DeviceArray):
        return torch.as_tensor(array)
    memory = (ctypes.c_char * array.nbytes).from_address(array._address)
    memory.owner = array
    return torch.from_numpy(np.frombuffer(memory, array.dtype).reshape(array.shape))


@pytest.fixture(params=["cpu", "emulator", "real_gpu"])
def setting(request, monkeypatch):
    """A game, and PyTorch's device. For forced moves, a batch on the CPU passes for a GPU's."""
    if request.param == "cpu":
        usual = cardenvs.Game.batch

        def batch(game, *arguments, device="cpu", **keywords):
            made = usual(game, *arguments, **keywords)
            made.device = device
            return made

        monkeypatch.setattr(cardenvs.Game, "batch", batch)
    else:
        request.getfixturevalue(request.param)
    if request.param == "real_gpu":
        return PRESIDENT, "cuda"
    monkeypatch.setattr(on_device, "on_device", shared)
    return PRESIDENT if request.param == "cpu" else LEDUC, "cpu"


class Learner:
    def __init__(self):
        self.slips = False

    def act_batch(self, turn):
        seen, mask, state = map(torch.as_tensor, (turn.observation, turn.action_mask, turn.state))
        actions = (mask.cumsum(1) > (seen.sum(1) % mask.sum(1))[:, None]).byte().argmax(1)
        extras = {"value": state.sum(1) % 7 / 8, "first": turn.first}
        seen[:] = turn.seat[:] = 0
        return actions - 99 * self.slips, extras


def on_host(values):
    if isinstance(values, dict):
        return {name: on_host(each) for name, each in values.items()}
    return values if values is None else values.cpu().numpy()


@pytest.mark.parametrize("skip_forced", [False, True])
def test_the_transitions_are_the_same(setting, skip_forced):
    game, device = setting
    settings = {"gamma": 0.9, "skip_forced": skip_forced, "shape_reward": lambda d: d.reward + 1}
    learner, batch = Learner(), game.batch(9, seed=1, device="cuda")
    cpu = cardagents.Collector(game.batch(9, seed=1), Learner(), **settings)
    collector, ended = cardagents.Collector(batch, learner, **settings), 0
    for steps in (1, 2, 60, 1, 30):
        learner.slips = True
        with pytest.raises(cardenvs.IllegalAction):
            collector.collect(steps)
        learner.slips = False
        expected, data = vars(cpu.collect(steps)), collector.collect(steps)
        assert data.observation.device.type == data.advantage.device.type == device
        found, ended = on_host(vars(data)), ended + data.terminated.sum()
        assert found.pop("advantage") == pytest.approx(expected.pop("advantage"))
        np.testing.assert_equal(found, expected)
    assert ended > 20
    batch.step(batch.random_actions())
    with pytest.raises(RuntimeError, match="played outside this collector"):
        collector.collect(1)


def test_copies_in_mid_game_are_played_on_alike_and_a_nan_stays_at_its_table(setting):
    class Unsure(Learner):
        def act_batch(self, turn):
            actions, extras = super().act_batch(turn)
            extras["value"][-1] = torch.nan
            return actions, extras

    game, _ = setting
    table = next(each for each in positions(game.table(0)) if each.outcome)
    table.play(table.legal_actions()[-1])
    batches = [game.batch_from([table], 5, autoreset=True, device=d) for d in ("cpu", "cuda")]
    batches[1].device = "cuda"  # also where it only passes for a GPU's
    cpu, device = (cardagents.Collector(batch, Unsure()) for batch in batches)
    expected, data = vars(cpu.collect(60)), device.collect(60)
    found = on_host(vars(data))
    assert np.array_equal(found["state"][:5], [table.state()] * 5)
    assert np.array_equal(np.isnan(found["advantage"]), found["row"] == 4)
    assert found.pop("advantage") == pytest.approx(expected.pop("advantage"), nan_ok=True)
    np.testing.assert_equal(found, expected)
    with pytest.raises(ValueError, match="gamma must be from 0 to 1"):
        data.gae(data.reward, data.reward, 99, 0.9)


def test_the_trainer_learns_the_same(setting, tmp_path):
    game, device = setting
    recipe = Recipe(decisions=512, width=8, depth=1, tables=8, steps=32, arena_deals=2)
    weights = []
    for where in ("cpu", "cuda"):
        given = PPO, recipe, Sources(game), tmp_path / where, device, where
        with open_run(*given, exploitability=False) as ppo:
            ppo.train()
            weights.append(ppo.actor.export()[0].weight)
    assert weights[1] == pytest.approx(weights[0], abs=1e-4)

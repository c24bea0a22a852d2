from contextlib import contextmanager, nullcontext
from dataclasses import replace

import numpy as np
import pytest
from matplotlib.image import imread
from numpy.random import default_rng
from safetensors.numpy import load_file

import cardagents
import cardenvs
from cardagents.searching.hindsight import look_ahead
from tests.agents.test_cli import run
from tests.training.common import GAME, ONCE, SMALL, TINY, flags, log_of

torch = pytest.importorskip("torch")
from cardagents.training import acting, distributed, to_onnx, train  # noqa: E402
from cardagents.training.distributed import Processes  # noqa: E402
from cardagents.training.methods.phased.imitation import imitate  # noqa: E402
from cardagents.training.own_model import OwnModel  # noqa: E402
from tests.training.models import Plain  # noqa: E402
from tests.training.opening import opened  # noqa: E402

pytestmark = pytest.mark.slow


def test_the_command_leaves_weights_a_log_and_a_curve(default_game, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    outcome = run(["train", default_game.id, *flags(TINY)], FORCE_COLOR="1", TERM="xterm")
    folder = tmp_path / "runs" / default_game.id
    assert tmp_path / outcome.stdout.strip() == folder / "weights.safetensors"
    assert "4,096/4,096" in outcome.stderr
    assert "per round against heuristic" in outcome.stderr
    assert [row["decisions"] for row in log_of(folder)] == ["2048", "4096"]
    assert imread(folder / "curve.png").std() > 0.05
    table = default_game.table(0)
    assert cardagents.make(folder, default_game).act(table) in table.legal_actions()


@pytest.mark.parametrize("imitation", [0, 1])
def test_either_phase_alone_learns_to_beat_random_play(imitation, tmp_path):
    weights = train(GAME, tmp_path, replace(SMALL, imitation=imitation, actor_rate=0.1, steps=8))
    assert cardagents.arena(GAME, weights, "random", deals=500).interval[0] > 0.5


def test_a_best_response_finds_what_self_play_has_no_reason_to(tmp_path):
    seats = []

    def highest_action(seen, masks):
        seats.append(len(masks))
        return masks.shape[1] - 1 - masks[:, ::-1].argmax(axis=1)

    recipe = replace(SMALL, imitation=0, decisions=40_000, arena_deals=2)
    weights = train(GAME, tmp_path, recipe, against=highest_action)
    assert sum(seats) > 2 * recipe.decisions
    assert log_of(tmp_path)[-1]["against"] == "highest_action"
    assert cardagents.arena(GAME, weights, highest_action, deals=200).interval[0] > 0.9


def test_the_weights_play_as_the_torch_network_does_and_can_start_a_run(tmp_path):
    game = cardenvs.load("shithead")
    turn, agent = game.batch(300, seed=0).turn(), cardagents.make("pretrained", game)
    with opened(tmp_path, TINY, game, start="pretrained") as started:
        chosen = started.actor.policy(started.seen(turn)).argmax(1)
        assert (chosen.numpy() == agent.act_batch(turn)).all()
    weights = train(game, tmp_path, replace(TINY, actor_rate=0), start="pretrained")
    assert np.array_equal(cardagents.make(weights, game).act_batch(turn), agent.act_batch(turn))


def test_looking_ahead_plays_each_action_out_with_the_heuristic():
    table, heuristic = GAME.table(3), cardagents.make("heuristic", GAME)
    (usual,), (rewards,), _ = look_ahead(table.turn())
    assert usual == heuristic.act(table)
    for action in table.legal_actions():
        world = table.copy()
        world.play(action)
        while not world.done:
            world.play(heuristic.act(world))
        assert rewards[action] == pytest.approx(world.returns[table.player])


@pytest.mark.parametrize("is_cpu", [True, False])
def test_sampling_follows_the_probabilities_and_never_an_illegal_action(is_cpu, monkeypatch):
    monkeypatch.setattr(torch.Tensor, "is_cpu", is_cpu, raising=False)  # for a GPU's way
    logits, chance = torch.tensor([-1e9, 0, -1e9, 1, -1e9]).repeat(200_000, 1), default_rng(0)
    legal = (logits > -1).to(torch.int8)
    counts = np.bincount(acting.sample(logits.log_softmax(1), legal, chance), minlength=5)
    assert counts[[0, 2, 4]].sum() == 0
    assert counts[1] / counts.sum() == pytest.approx(1 / (1 + np.e), abs=0.005)


def test_the_seed_fixes_the_weights(tmp_path):
    one, same, other = (
        load_file(train(GAME, tmp_path / name, replace(TINY, seed=seed)))["layers.0.weight"]
        for name, seed in (("a", 0), ("b", 0), ("c", 1))
    )
    assert np.array_equal(one, same)
    assert not np.array_equal(one, other)


def test_the_seed_fixes_dropout_across_a_resume_and_leaves_the_callers_chance(
    tmp_path, monkeypatch
):
    def trained(name, callback):
        for decisions in (1024, 1536):
            torch.rand(1)
            before = torch.get_rng_state()
            recipe = replace(ONCE, decisions=decisions, report_every=512, arena_deals=2)
            train(GAME, tmp_path / name, recipe, model=Plain, callback=callback)
            assert torch.equal(torch.get_rng_state(), before)
        return load_file(tmp_path / name / "checkpoint.safetensors")

    exported = to_onnx.as_onnx(OwnModel(Plain(GAME), GAME))  # once, as it takes seconds
    monkeypatch.setattr("cardagents.training.networks.as_onnx", lambda actor: exported)
    np.testing.assert_equal(trained("a", None), trained("b", lambda report: torch.rand(1)))


def test_torch_has_no_more_threads_than_there_are_usable_cores(tmp_path, monkeypatch):
    monkeypatch.setattr(distributed, "usable_cores", lambda: 1)
    before, during = torch.get_num_threads(), []
    torch.set_num_threads(3)
    try:
        train(GAME, tmp_path, ONCE, callback=lambda _: during.append(torch.get_num_threads()))
        assert (during, torch.get_num_threads()) == ([1], 3)
    finally:
        torch.set_num_threads(before)


@pytest.mark.parametrize("batch_device", ["cuda", "cuda:1"])
def test_the_batch_is_made_on_the_gpu_of_the_networks(batch_device, tmp_path, monkeypatch):
    """PyTorch's tensors stay on the CPU here, and only the choice of a GPU is followed."""
    current, batch, to = ["cuda:0"], cardenvs.Game.batch, torch.Tensor.to

    @contextmanager
    def chosen(device):
        current.append(str(device))
        yield
        current.pop()

    def until_on_a_gpu(game, *arguments, device="cpu", **keywords):
        if device != "cpu":
            raise LookupError(f"{device} while {current[-1]} is current")
        return batch(game, *arguments, **keywords)

    def but_to_no_device(tensor, target, *arguments, **keywords):
        is_device = isinstance(target, torch.device)
        return tensor if is_device else to(tensor, target, *arguments, **keywords)

    monkeypatch.setattr(distributed, "_usable", torch.device)
    monkeypatch.setattr(torch.cuda, "device", chosen)
    monkeypatch.setattr(torch.random, "fork_rng", lambda *arguments, **keywords: nullcontext())
    monkeypatch.setattr(torch.nn.Module, "to", lambda module, device: module)
    monkeypatch.setattr(torch.Tensor, "to", but_to_no_device)
    monkeypatch.setattr(cardenvs.Game, "batch", until_on_a_gpu)
    with pytest.raises(LookupError, match="cuda:1 while cuda:1 is current"):
        train(GAME, tmp_path, ONCE, device="cuda:1", batch_device=batch_device)


def test_one_table_and_one_step_train_too(tmp_path):
    recipe = replace(TINY, decisions=12, imitation_tables=1, tables=1, steps=1)
    assert np.isfinite(load_file(train(GAME, tmp_path, recipe))["layers.0.weight"]).all()


@pytest.mark.parametrize(
    ("argument", "cause"),
    [
        ("--device=abacus", "cannot use the device 'abacus'"),
        ("--device=cuda:99", "cannot use the device 'cuda:99'"),
        ("--entropy=nan", "entropy must be finite"),
        ("--tables=0", "tables must be at least 1"),
        ("--against=nobody", "unknown agent 'nobody'"),
        ("--start=gone.safetensors", "no cardenvs weights file"),
    ],
)
def test_a_mistake_is_named_and_leaves_no_folder(argument, cause, tmp_path):
    outcome = run(["train", "president", f"--out={tmp_path / 'run'}", argument])
    assert (outcome.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert cause in outcome.stderr


@pytest.mark.parametrize("imitation", [0, 1])
@pytest.mark.parametrize("factor", [np.nan, 1e30])
def test_divergence_is_called_that(imitation, factor, tmp_path):
    recipe = replace(TINY, report_every=10**6)
    with opened(tmp_path, recipe) as started:
        for weights in started.actor.parameters():
            weights.data *= factor
        with pytest.raises(ValueError, match="training diverged"):
            imitate(started, 4096) if imitation else started.learn(0, 4096)
    assert not list(tmp_path.glob("*.safetensors"))


def test_the_command_says_so_without_a_traceback(tmp_path):
    recipe = replace(TINY, imitation=0, entropy=1e38)
    outcome = run(["train", "president", f"--out={tmp_path}", *flags(recipe)])
    assert outcome.exit_code == 2
    assert "Error: training diverged" in outcome.stderr


def test_no_float64_goes_to_the_device(tmp_path, monkeypatch):
    sent, as_tensor, tensor = set(), torch.as_tensor, Processes.tensor

    def watched(values, **keywords):
        result = as_tensor(values, **keywords)
        sent.update([result.dtype] * ("device" in keywords))
        return result

    monkeypatch.setattr(torch, "as_tensor", watched)
    monkeypatch.setattr(
        Processes, "tensor", lambda *each: sent.add((t := tensor(*each)).dtype) or t
    )
    train(GAME, tmp_path, TINY)
    assert torch.float32 in sent
    assert torch.float64 not in sent

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import typer
from filelock import FileLock
from matplotlib.image import imread
from numpy.random import default_rng
from safetensors import safe_open
from safetensors.numpy import load_file

import cardagents
import cardenvs
from cardagents.cli import app
from cardagents.searching.hindsight import look_ahead
from tests.agents.test_cli import run
from tests.agents.test_weights import rewrite
from tests.training.common import GAME, ONCE, SMALL, TINY, contents, flags, log_of
from tests.training.launch import torchrun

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
    (usual,), (rewards,) = look_ahead(table.turn())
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


def test_resuming_restores_networks_and_optimisers_and_deals_afresh(tmp_path):
    with opened(tmp_path, TINY) as first:
        seed = first.run.fresh_seed()
        first.learn(0, TINY.decisions)
    with opened(tmp_path, TINY) as second:
        assert second.run.decisions == TINY.decisions
        assert second.run.fresh_seed() != seed
        for name, tensor in first.save().items():
            assert torch.equal(tensor, second.save()[name]), name


def test_a_killed_run_resumes_where_it_was(tmp_path):
    recipe = replace(TINY, decisions=20_480)
    arguments = ["train", "president", "--rule=rounds=1", f"--out={tmp_path}", *flags(recipe)]
    process = subprocess.Popen([sys.executable, "-m", "cardagents", *arguments])
    while process.poll() is None and not (tmp_path / "log.csv").exists():
        time.sleep(0.01)
    process.kill()
    assert process.wait() != 0
    before = log_of(tmp_path)
    assert "Resuming after" in run(arguments).stderr
    after = log_of(tmp_path)
    assert after[: len(before)] == before
    assert [int(row["decisions"]) for row in after] == list(range(2048, 20_481, 2048))
    assert not list(tmp_path.glob("*part"))


def test_a_checkpoint_of_format_1_resumes(tmp_path):
    shutil.copy(Path(__file__).parents[1] / "saved" / "checkpoint.safetensors", tmp_path)
    stored = load_file(tmp_path / "checkpoint.safetensors")["actor.layers.1.weight"]
    assert np.array_equal(
        load_file(train(GAME, tmp_path, replace(TINY, width=2)))["layers.1.weight"], stored
    )
    train(GAME, tmp_path, replace(TINY, width=2, decisions=6144))
    assert [row["decisions"] for row in log_of(tmp_path)] == ["2048", "4096", "6144"]


def test_a_run_that_is_made_longer_does_not_imitate_again(tmp_path):
    for decisions in (4096, 12_288):
        train(GAME, tmp_path, replace(TINY, decisions=decisions, imitation=0.5))
    assert [row["phase"] for row in log_of(tmp_path)] == ["imitation", *["ppo"] * 5]


def test_a_write_that_fails_leaves_the_last_checkpoint(tmp_path, monkeypatch):
    train(GAME, tmp_path, TINY)
    before = (tmp_path / "checkpoint.safetensors").read_bytes()

    def disk_full(descriptor):
        if os.fstat(descriptor).st_size >= len(before):
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(OSError, match="No space left"):
        train(GAME, tmp_path, replace(TINY, decisions=8192))
    assert (tmp_path / "checkpoint.safetensors").read_bytes() == before


def test_a_folder_in_use_or_of_another_run_is_left_alone(tmp_path):
    weights = train(GAME, tmp_path, TINY)
    before = load_file(weights)
    with pytest.raises(ValueError, match=r"began with entropy=0.05 \(not 0.1\)"):
        train(GAME, tmp_path, replace(TINY, entropy=0.1))
    with pytest.raises(ValueError, match=r"rounds=1 \(not 3\); give another folder"):
        train(cardenvs.load("president"), tmp_path, TINY)
    with FileLock(tmp_path / ".lock"), pytest.raises(ValueError, match="another run is training"):
        train(GAME, tmp_path, TINY)
    (tmp_path / "checkpoint.safetensors").unlink()
    with pytest.raises(ValueError, match="no checkpoint to resume from"):
        train(GAME, tmp_path, TINY)
    assert np.array_equal(load_file(weights)["layers.0.bias"], before["layers.0.bias"])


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


def test_two_processes_under_torchrun_share_the_work_and_resume_a_run(tmp_path):
    train(GAME, tmp_path, TINY)
    arguments = ["president", "--rule=rounds=1", f"--out={tmp_path}"]
    longer = flags(replace(TINY, decisions=8192, report_every=1))
    outcome = torchrun("-m", "cardagents", "train", *arguments, *longer)
    assert outcome.stdout.count("weights.safetensors") == 1
    assert [int(row["decisions"]) for row in log_of(tmp_path)[1:]] == list(range(4096, 8193, 1024))


def test_the_processes_play_different_deals_and_keep_equal_weights(tmp_path):
    (script := tmp_path / "both.py").write_text(f"""
import cardenvs, numpy as np, torch
from cardagents.training import Recipe
from cardagents.training.methods.phased.imitation import imitate
from cardagents.training.methods.phased import InPhases
from cardagents.training.methods.ppo import Lessons
from cardagents.training.model import Seen
from cardagents.training.opening import open_run
from cardagents.training.sources import Sources
with open_run(InPhases, {TINY!r}, Sources({GAME!r}), {str(tmp_path)!r}) as ppo:
    seed, rank, before = ppo.run.fresh_seed(), ppo.run.processes.rank, ppo.actor.export()[0].weight
    imitate(ppo, 1024)
    ppo.learn(1024, 4096)
    # One that has no decisions takes its steps with the other.
    each = torch.zeros(rank)
    lessons = Lessons(Seen(*[each] * 3), *[each] * 3)
    assert [len(rows) for rows, _ in ppo.minibatches(lessons)] == [rank]
    actor, critic = ppo.actor.export()[0].weight, ppo.critic.export()[0].weight
    np.savez({str(tmp_path)!r} + f"/{{rank}}", seed, before, actor, critic)
""")
    torchrun(str(script))
    one, other = (list(np.load(tmp_path / f"{rank}.npz").values()) for rank in (0, 1))
    assert [np.array_equal(*pair) for pair in zip(one, other, strict=True)] == [0, 1, 1, 1]
    assert not np.array_equal(one[1], one[2])


@pytest.mark.parametrize("factor", [np.nan, 1e30])
def test_a_diverged_checkpoint_is_refused_before_anything_is_written(factor, tmp_path):
    train(GAME, tmp_path, TINY)
    stored = load_file(checkpoint := tmp_path / "checkpoint.safetensors")
    rewrite(checkpoint, **{n: t * factor for n, t in stored.items() if "actor.layers" in n})
    before = contents(tmp_path)
    with pytest.raises(ValueError, match="diverged"):
        train(GAME, tmp_path, replace(TINY, decisions=8192))
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("key", "edit"),
    [
        ("log", lambda log: []),
        ("log", lambda log: [1]),
        ("log", lambda log: [log[-1] | {"mean": 10**400}]),
        ("log", lambda log: [log[-1] | {"decisions": "many"}]),
        ("log", lambda log: [log[-1] | {"seconds": None}]),
        ("log", lambda log: [log[-1] | {"colour": 1}]),
        ("settings", lambda settings: []),
        ("settings", lambda settings: settings | {"colour": 1}),
    ],
)
def test_an_edited_header_is_named(key, edit, tmp_path):
    shutil.copy(Path(__file__).parents[1] / "saved" / "checkpoint.safetensors", tmp_path)
    with safe_open(checkpoint := tmp_path / "checkpoint.safetensors", "numpy") as file:
        value = json.loads(file.metadata()[key])
    rewrite(checkpoint, {key: json.dumps(edit(value))})
    with pytest.raises(ValueError, match="in its header are damaged"):
        train(GAME, tmp_path, replace(TINY, width=2))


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


def test_a_run_that_dies_in_a_report_has_its_checkpoint(tmp_path, monkeypatch):
    def interrupted(*arguments):
        raise KeyboardInterrupt

    with monkeypatch.context() as patches, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patches.setattr("cardagents.training.run.arena", interrupted)
        train(GAME, tmp_path, TINY)
    assert (
        "Resuming after 2,048"
        in run(["train", "president", "--rule=rounds=1", f"--out={tmp_path}", *flags(TINY)]).stderr
    )
    assert [row["decisions"] for row in log_of(tmp_path) if row["mean"]] == ["2048", "4096"]


def test_a_report_may_outlast_the_timeout_of_the_gradients(tmp_path):
    (script := tmp_path / "slow.py").write_text(f"""
import datetime, time, cardenvs, torch.distributed
from cardagents.training import Recipe, run, train  # noqa: E402
torch.distributed.init_process_group("gloo")
arena, usual = run.arena, run.Run.advance
def advance(self, *arguments):
    if self.decisions > 0:  # once both have started up
        torch.distributed.group.WORLD.set_timeout(datetime.timedelta(seconds=4))
    return usual(self, *arguments)
run.Run.advance = advance
def slow_arena(*arguments):
    run.arena = arena
    time.sleep(8)
    return arena(*arguments)
run.arena = slow_arena
train({GAME!r}, {str(tmp_path)!r}, {TINY!r})
""")
    torchrun(str(script))
    assert [row["decisions"] for row in log_of(tmp_path)] == ["2048", "4096"]


def test_torchrun_leaves_each_option_a_spelling():
    from torch.distributed.run import get_args_parser

    def is_passed_on(spelling):
        words = ["-m", "cardagents", "train", "president", spelling, "1"]
        try:
            return get_args_parser().parse_args(words).training_script_args == words[2:]
        except SystemExit:
            return False

    options = typer.main.get_command(app).commands["train"].params[1:]
    assert [each.name for each in options if not any(map(is_passed_on, each.opts))] == []
    assert is_passed_on("--from-weights")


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


def test_a_log_that_is_open_elsewhere_does_not_end_the_run(tmp_path, monkeypatch):
    rename = os.replace

    def as_on_windows(source, target):
        if Path(target).name == "log.csv":
            raise PermissionError(13, "Access is denied")
        rename(source, target)

    with monkeypatch.context() as patches:
        patches.setattr(os, "replace", as_on_windows)
        with pytest.warns(UserWarning, match=r"log.csv; is it open in another program"):
            assert train(GAME, tmp_path, TINY).exists()
    train(GAME, tmp_path, TINY)
    assert [row["decisions"] for row in log_of(tmp_path)] == ["2048", "4096"]

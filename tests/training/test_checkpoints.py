"""A run that is killed, or whose files are damaged or in use, loses nothing."""

import json
import os
import shutil
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from filelock import FileLock
from safetensors import safe_open
from safetensors.numpy import load_file

import cardenvs
from tests.agents.test_cli import run
from tests.agents.test_weights import rewrite
from tests.training.common import GAME, TINY, contents, flags, log_of

torch = pytest.importorskip("torch")
from cardagents.training import train  # noqa: E402
from tests.training.opening import opened  # noqa: E402

pytestmark = pytest.mark.slow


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

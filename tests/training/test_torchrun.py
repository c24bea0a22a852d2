"""Several processes that train together."""

from dataclasses import replace

import numpy as np
import pytest
import typer

from cardagents.cli import app
from tests.training.common import GAME, TINY, flags, log_of
from tests.training.launch import torchrun

torch = pytest.importorskip("torch")
from cardagents.training import train  # noqa: E402

pytestmark = pytest.mark.slow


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

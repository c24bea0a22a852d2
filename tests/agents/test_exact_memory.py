"""Exact answers stay within the memory that is free, or are refused before the work begins."""

import subprocess
import sys
from types import SimpleNamespace

import psutil
import pytest
from typer.testing import CliRunner

import cardagents
import cardenvs
from cardagents.cli import app
from cardagents.evaluation.exact import room, solve
from cardagents.evaluation.exact.deals import all_deals
from cardagents.evaluation.exact.size import checked_size
from cardagents.evaluation.exact.tree import Tree
from cardagents.networks import tabular
from tests.agents.test_exploitability import president

pytestmark = pytest.mark.slow

TWENTY = {"deck": (4,) * 5, "hand_size": 4, "surplus": "remove_hidden"}
# With a clear peak and a mock of the free memory, in a process of its own.
MEASURE = f"""
import re, sys, types, psutil, cardagents, cardenvs
def status(name):
    return 1024 * int(re.search(name + r":\\s*(\\d+)", open("/proc/self/status").read())[1])
psutil.virtual_memory = lambda: types.SimpleNamespace(available=int(sys.argv[1]))
cardagents.solve(cardenvs.load("president", players=2, rounds=1, deck=(2, 2)), 1)
open("/proc/self/clear_refs", "w").write("5")
before = status("VmRSS")
cardagents.solve(cardenvs.load("president", players=2, rounds=1, **{TWENTY}), 1)
print(status("VmHWM") - before)
"""


def with_free(monkeypatch, megabytes):
    monkeypatch.setattr(
        psutil, "virtual_memory", lambda: SimpleNamespace(available=megabytes << 20)
    )


@pytest.fixture(scope="module")
def contents():
    tree = Tree(game := president(**TWENTY))
    return room.survey(tree, checked_size(tree), all_deals(game))


def test_the_estimate_is_near_what_the_tree_holds(contents):
    assert contents[:3] == pytest.approx((117_630, 259_961, 1_004_110), rel=0.1)


@pytest.mark.skipif(sys.platform != "linux", reason="it reads the peak from /proc")
def test_it_refuses_below_its_peak_and_not_far_above(monkeypatch):
    done = subprocess.run([sys.executable, "-c", MEASURE, str(480 << 20)], capture_output=True)
    assert done.returncode == 0, done.stderr
    peak = int(done.stdout) >> 20
    assert 200 < peak < 480
    with_free(monkeypatch, peak)
    monkeypatch.delattr(solve, "sequence_form")
    with pytest.raises(MemoryError, match=r"solving a game of about 3\.\de\+6 histories would"):
        cardagents.solve(president(**TWENTY))


def test_a_walk_takes_fewer_threads_before_it_is_refused(monkeypatch, contents):
    module, game = sys.modules[cardagents.exploitability.__module__], president(**TWENTY)
    monkeypatch.setattr(module, "survey", lambda *_: contents)
    size = checked_size(tree := Tree(game))
    for free, threads in (480, 1), (850, 2):
        with_free(monkeypatch, free)
        assert module._threads_that_fit(tree, size, None, 4) == threads
    with_free(monkeypatch, 200)
    with pytest.raises(MemoryError, match="histories would need"):
        cardagents.exploitability(game, "random")


def test_an_estimate_that_falls_short_does_not_end_past_the_memory(monkeypatch):
    with_free(monkeypatch, 90)
    monkeypatch.setattr(room.Contents, "at_most", lambda size: room.Contents(0, 0, 0, 0))
    monkeypatch.setattr(room, "_BESIDES", 0)
    with pytest.raises(MemoryError, match="solving a game"):
        cardagents.solve(cardenvs.load("leduc"))


def test_a_game_past_the_solvers_limit_is_told_so_whatever_is_free(monkeypatch):
    with_free(monkeypatch, 100)
    with pytest.raises(ValueError, match="past the limit of 2,147,483,648"):
        cardagents.solve(cardenvs.load("leduc", ranks=6, rounds=2))


def test_the_command_refuses_before_solving_what_no_file_could_hold(monkeypatch, tmp_path):
    monkeypatch.setattr(tabular, "MAX_BYTES", 2**20 + 10_000)
    monkeypatch.delattr(solve, "Solver")
    refused = CliRunner().invoke(app, ["solve", "leduc", "--out", str(tmp_path / "policy")])
    assert (refused.exit_code, "larger than 1 GiB" in refused.stderr) == (2, True)

"""With NUMBA_DISABLE_JIT=1 the rules run as plain Python, and play the same game."""

import json
import os
import subprocess
import sys

import pytest
from hypothesis import given, settings

from tests.catalog import OUTSIDER, strategies, traits
from tests.common.interpreted import results
from tests.common.test_processes import ROOT, python

PLAIN = {"NUMBA_DISABLE_JIT": "1"}


def assert_same_in_plain_python(*job):
    command = [sys.executable, "-m", "tests.common.interpreted"]
    pipes = {"input": json.dumps(job), "capture_output": True, "text": True}
    done = subprocess.run(command, cwd=ROOT, env=os.environ | PLAIN, **pipes)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == results(*job)


@pytest.mark.slow
def test_every_variant_plays_the_same(default_game):
    assert_same_in_plain_python(default_game.id, traits(default_game.id).VARIANTS, 60, 0)


@pytest.mark.slow
def test_so_do_random_options_and_the_agents(default_game):
    option_sets = [{}]

    @settings(max_examples=20)
    @given(strategies(default_game.id).options())
    def draw(options):
        option_sets.append(options)

    draw()
    assert_same_in_plain_python(default_game.id, option_sets, 150, int(not OUTSIDER))


def test_a_tracer_sees_the_rules_and_a_bad_index_raises():
    code = """
import sys, cardenvs
from cardenvs.games.schafkopf import auction
table, seen = cardenvs.load("schafkopf").table(0), []
def trace(frame, event, argument):
    if frame.f_code is auction.bid_or_pass.__code__:
        seen.append(frame.f_locals["state"])
sys.settrace(trace)
table.play("pass")
sys.settrace(None)
print(seen[0].passed, "declarer=-1" in repr(seen[0]))
try:
    seen[0].hand[-1]
except IndexError as error:
    print(error)
"""
    assert python("-c", code, **PLAIN) == ["1 True", "index -1 is out of bounds for a row of 5"]

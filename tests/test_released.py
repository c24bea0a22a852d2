"""Programs that were written against a release keep working."""

import importlib
import subprocess
import sys
from pathlib import Path

import pytest

import cardagents
import cardenvs

RELEASED = Path(__file__).with_name("released")
# A line for each module of the first release: its path, and the public names that it defined.
MODULES = [line.split() for line in (RELEASED / "names.txt").read_text("utf-8").splitlines()]
OPTIONAL = ("torch", "pyspiel", "ray", "stable_baselines3")


@pytest.mark.parametrize(
    ("path", "names"),
    [(path, names) for path, *names in MODULES],
    ids=[path for path, *_ in MODULES],
)
def test_a_released_module_has_all_its_names(path, names):
    try:
        module = importlib.import_module(path)
        assert [name for name in names if not hasattr(module, name)] == []
    except ModuleNotFoundError as error:
        if error.name not in OPTIONAL:
            raise
        pytest.skip(f"needs {error.name}")


def test_a_moved_module_is_an_attribute_of_its_package_and_holds_the_same_objects():
    assert cardenvs.batch is cardenvs.play.batch
    assert cardenvs.core.contract.NOBODY == -1
    assert cardenvs.games.shithead.story.facts is cardenvs.games.shithead.SPEC.facts
    assert cardenvs.table.Table is cardenvs.Table
    assert cardagents.duplicate.arena is cardagents.arena
    assert cardagents.heuristics.schafkopf.bidding.__name__.endswith("bidding")
    with pytest.raises(AttributeError, match="no attribute 'tables'"):
        _ = cardenvs.tables


@pytest.mark.slow
def test_the_released_example_game_plays_its_golden_game_and_can_be_searched():
    code = """
import re, sys, highcard, cardagents, cardenvs
from cardenvs.testing import playthrough
assert "released" in highcard.__file__
game, golden = cardenvs.load("highcard"), open(sys.argv[1]).read()
moves = iter(re.findall(r"seat \\d: (.+) \\[", golden))
assert playthrough(game, lambda table: next(moves)) == golden
assert cardagents.arena(game, "search:simulations=200", "random", deals=50).interval[0] > 0
"""
    start = f"import sys; sys.path.insert(0, {str(RELEASED)!r})"
    command = [sys.executable, "-c", start + code, RELEASED / "highcard-v0.txt"]
    done = subprocess.run(command, cwd=RELEASED.parents[1], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr

"""The compiled kernels across processes: their cache, their bounds, and forks."""

import multiprocessing
import os
import subprocess
import sys
from pathlib import Path

import pytest

import cardenvs
from tests.catalog import GAMES
from tests.common.exercise import exercise

ROOT = Path(__file__).parents[2]


def python(*arguments, cwd=ROOT, **environment):
    done = subprocess.run(
        [sys.executable, *arguments],
        cwd=cwd,
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def results(*game_ids):
    return str([exercise(game) for game in GAMES.values() if game.id in game_ids])


def test_a_second_process_compiles_nothing():
    expected = results(*cardenvs.game_ids())
    lines = python("-m", "tests.common.exercise", *cardenvs.game_ids())
    assert lines[:2] == [expected, "compiled: False"]


@pytest.mark.slow
def test_kernels_stay_in_bounds(default_game):
    lines = python(
        "-m", "tests.common.exercise", default_game.id, NUMBA_BOUNDSCHECK="1", NUMBA_OPT="0"
    )
    assert lines[0] == results(default_game.id)
    assert lines[2] == "bounds checked: True"


def test_an_edited_rule_never_runs_stale_code(tmp_path):
    (tmp_path / "game").mkdir()
    (tmp_path / "main.py").write_text(
        "from cardenvs.core.cache import specialise\n"
        "from game.rule import price\n"
        "open('game/rule.py', 'w').write(open('next.txt').read())  # edited once imported\n"
        "def driver(): return price()\n"
        "print(specialise(driver, 'game', price)())\n"
    )
    rule = "from cardenvs.core.jit import jitable\n@jitable\ndef price(): return {}\n"
    (tmp_path / "game/rule.py").write_text(rule.format(10))
    (tmp_path / "next.txt").write_text(rule.format(200))
    assert [python("main.py", cwd=tmp_path) for _ in range(2)] == [["10"], ["200"]]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
def test_threads_work_after_a_fork():
    batch = cardenvs.load("schafkopf").batch(2000, seed=0, threads=2)
    batch.playouts()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert (
            pool.apply_async(batch.playouts).get(timeout=120) == batch.take(range(2000)).playouts()
        )


def test_the_games_do_not_import_the_agents():
    assert python("-c", "import sys, cardenvs; print('cardagents' in sys.modules)") == ["False"]

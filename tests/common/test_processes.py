"""The compiled kernels across processes: their cache, their bounds, and forks."""

import copy
import multiprocessing
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import cardagents
import cardenvs
from tests.catalog import GAMES, SAMPLE_GAMES
from tests.common.exercise import exercise

ROOT = Path(__file__).parents[2]
# The checks are the same at any level of optimisation, and the lowest but one compiles faster.
CHECKED = {"NUMBA_BOUNDSCHECK": "1", "NUMBA_OPT": "1"}
FIRST_STEP = (
    "import cardenvs, zlib; batch = cardenvs.load('leduc').batch(50, seed=0);"
    "print(zlib.crc32(batch.step(batch.random_actions()).observation))"
)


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


def install(folder):
    for package in (cardenvs, cardagents):
        source = Path(package.__file__).parent
        shutil.copytree(source, folder / source.name, ignore=shutil.ignore_patterns("__pycache__"))


def results(*game_ids):
    return str([exercise(game) for game in GAMES.values() if game.id in game_ids])


@pytest.mark.slow
def test_a_second_process_compiles_nothing():
    expected = results(*SAMPLE_GAMES)
    lines = python("-m", "tests.common.exercise", *SAMPLE_GAMES)
    assert lines[:2] == [expected, "compiled: False"]


@pytest.mark.slow
def test_the_drivers_stay_in_bounds(default_game):
    lines = python("-m", "tests.common.exercise", default_game.id, **CHECKED)
    assert lines[0] == results(default_game.id)
    assert lines[2] == "bounds checked: True"


@pytest.mark.slow
def test_an_error_in_a_thread_is_raised():
    code = """
import cardenvs, numpy
from cardenvs.engine.thread_pool import share_out
batch = cardenvs.load("shithead").batch(1000, seed=0)
for room in (1000, 999, 1000):
    try:
        out = numpy.zeros(room, int)
        share_out(batch.game._spec, "random_actions", 1000, 2, 10, batch._states, 0, 0, out)
    except IndexError as error:
        print(room, error)
"""
    (line,) = python("-c", code, **CHECKED)
    assert line == "999 index is out of bounds"


@pytest.mark.slow
def test_an_edited_rule_never_runs_stale_code(tmp_path):
    (tmp_path / "game").mkdir()
    (tmp_path / "game/.#rule.py").symlink_to("nowhere")  # as Emacs leaves while editing
    (tmp_path / "main.py").write_text(
        "from cardenvs.compiler.cache import specialise\n"
        "from game.rule import price\n"
        "open('game/rule.py', 'w').write(open('next.txt').read())  # edited once imported\n"
        "def driver(): return price()\n"
        "print(specialise(driver, 'game', price)())\n"
    )
    rule = "from cardenvs.compiler.jit import jitable\n@jitable\ndef price(): return {}\n"
    (tmp_path / "game/rule.py").write_text(rule.format(10))
    (tmp_path / "next.txt").write_text(rule.format(200))
    assert [python("main.py", cwd=tmp_path) for _ in range(2)] == [["10"], ["200"]]


@pytest.mark.slow
def test_an_edit_to_a_real_rule_or_heuristic_takes_effect(tmp_path):
    install(tmp_path)
    code = (
        "import cardagents, cardenvs; game = cardenvs.load('leduc');"
        "print(cardagents.arena(game, 'heuristic', 'heuristic', deals=50).rewards.tolist())"
    )
    edits = [
        ("cardenvs/games/leduc/kernel.py", "_PAIR = 13", "_PAIR = -13"),
        ("cardagents/games/leduc/heuristic.py", "> 2 * ranks", "> 1 * ranks"),
    ]
    seen = python("-c", code, cwd=tmp_path)
    for name, old, new in edits:
        path = tmp_path / name
        path.write_text(path.read_text().replace(old, new) + "# edited\n")
        seen += python("-c", code, cwd=tmp_path)
    assert len(set(seen)) == 3


@pytest.mark.slow
@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
def test_a_child_process_carries_on_with_threads(default_game, method):
    batch = default_game.batch(1000, seed=0, threads=2)
    batch.playouts()
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert pool.apply_async(batch.playouts).get(timeout=120) == copy.copy(batch).playouts()


@pytest.mark.slow
def test_eight_processes_share_an_empty_cache(tmp_path):
    code = f"""
from numba.core import event
with event.install_recorder("numba:compile") as compiled:
    {FIRST_STEP}
print(sum("drivers" in each.data["dispatcher"].__module__ for _, each in compiled.buffer) // 2)
"""
    with ThreadPoolExecutor(8) as pool:
        runs = [pool.submit(python, "-c", code, NUMBA_CACHE_DIR=str(tmp_path)) for _ in range(8)]
    steps, compiles = zip(*(run.result() for run in runs), strict=True)
    assert set(steps) == set(python("-c", FIRST_STEP))
    assert sum(map(int, compiles)) == len(list(tmp_path.rglob("*.nbi")))  # each driver once


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="sets XDG_CACHE_HOME")
@pytest.mark.parametrize("has_home", [True, False])
def test_a_read_only_install(tmp_path, has_home):
    install(tmp_path)
    # A file where a folder should be stops even root from writing.
    for package in tmp_path.rglob("__init__.py"):
        (package.parent / "__pycache__").touch()
    home = tmp_path / "home"
    home.mkdir() if has_home else home.touch()
    code = f"import sys; sys.stderr = sys.stdout; {FIRST_STEP}"
    lines = python("-c", code, cwd=tmp_path, XDG_CACHE_HOME=str(home), NUMBA_CACHE_DIR="")
    assert lines[-1:] == python("-c", FIRST_STEP)
    assert sum("set NUMBA_CACHE_DIR to" in line for line in lines) == (not has_home)
    assert bool(list(tmp_path.rglob("*.nbi"))) == has_home


@pytest.mark.slow
def test_the_command_says_when_it_compiles(tmp_path):
    command = "from cardagents.cli import app; import sys; sys.stderr = sys.stdout; app()"
    arguments = "-c", command, *["arena", "leduc", "random", "random", "--deals", "5"]
    cold, warm = (python(*arguments, NUMBA_CACHE_DIR=str(tmp_path)) for _ in range(2))
    assert cold[0].startswith("Compiling leduc-v0")
    assert cold[1:] == warm


@pytest.mark.slow
def test_a_short_soak(default_game):
    (line,) = python("-m", "tests.soak", default_game.id, "3000000", **CHECKED)
    assert "3,072,000 decisions" in line


def test_the_games_do_not_import_the_agents():
    assert python("-c", "import sys, cardenvs; print('cardagents' in sys.modules)") == ["False"]

import gc
import os
import signal
import subprocess
import sys

import pytest

import cardenvs
from tests.catalog import GAME_IDS, GAMES, OUTSIDER

SAMPLE_GAMES = {"schafkopf-v0", "maumau-v0"}  # one with hidden teams, one with chance in play

os.environ["MPLBACKEND"] = "agg"  # so that no test opens a window
os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # and none reports to ONNX Runtime's makers


def pytest_sessionstart(session):
    """Before parallel workers start, compile each game once, in a process of its own."""
    config = session.config
    is_whole = config.args_source != pytest.Config.ArgsSource.ARGS and not config.option.keyword
    if is_whole and config.getoption("numprocesses", None) and not hasattr(config, "workerinput"):
        command = [sys.executable, "-m", "tests.common.exercise"]
        compilers = [
            subprocess.Popen([*command, game_id], cwd=config.rootpath, stdout=subprocess.DEVNULL)
            for game_id in GAME_IDS
        ]
        for compiler in compilers:
            compiler.wait()  # a failure shows again, and better, in the tests


def variant(name):
    """A built-in game's sets of options after the first two wait for the slow tests."""
    is_slow = int(name.rpartition("-")[2]) >= 2 and not OUTSIDER
    return pytest.param(name, marks=[pytest.mark.slow] * is_slow)


@pytest.fixture(params=list(map(variant, GAMES)))
def game(request):
    """Every registered game, under several sets of options."""
    return GAMES[request.param]


@pytest.fixture(params=GAME_IDS)
def default_game(request):
    return cardenvs.load(request.param)


@pytest.fixture
def many_cores(monkeypatch):
    """So that all threads that a test asks for are used, on any machine."""
    monkeypatch.setattr(os, "sched_getaffinity", lambda process: range(64), raising=False)


@pytest.fixture
def interruptible():
    """A background job ignores SIGINT, and Hypothesis's hook in the collector would swallow it."""
    handler, hooks = signal.signal(signal.SIGINT, signal.default_int_handler), gc.callbacks[:]
    gc.callbacks.clear()
    yield
    gc.callbacks[:] = hooks
    signal.signal(signal.SIGINT, handler)


def pytest_collection_modifyitems(config, items):
    """A test that is marked `any_game` leaves out all but two of them."""
    others = set() if OUTSIDER or config.getoption("every_game") else set(GAME_IDS) - SAMPLE_GAMES

    def is_spared(item):
        params = getattr(getattr(item, "callspec", None), "params", {})
        game = params.get("default_game") or str(params.get("game")).rpartition("-")[0]
        return item.get_closest_marker("any_game") and game in others

    config.hook.pytest_deselected(items=list(filter(is_spared, items)))
    items[:] = [item for item in items if not is_spared(item)]


def pytest_addoption(parser):
    parser.addoption("--every-game", action="store_true", help="also for tests marked any_game")
    parser.addoption(
        "--no-skips", action="store_true", help="fail a test that skips for anything but a GPU"
    )


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return failed_if_skipped((yield), item.config)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return failed_if_skipped((yield), collector.config)


def failed_if_skipped(report, config):
    if report.skipped and config.getoption("no_skips") and "GPU" not in str(report.longrepr):
        report.outcome, report.longrepr = "failed", str(report.longrepr)
    return report

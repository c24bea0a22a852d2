import gc
import os
import random
import signal
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import settings

import cardenvs
from tests.catalog import GAME_IDS, GAMES, OUTSIDER, SAMPLE_GAMES, name_of

os.environ["MPLBACKEND"] = "agg"  # so that no test opens a window
os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # and none reports to ONNX Runtime's makers
gc.set_threshold(100_000)  # compiling makes many objects and little garbage
settings.register_profile("repeatable", derandomize=True, database=None, deadline=None)
settings.load_profile("repeatable")


def pytest_sessionstart(session):
    """While parallel workers collect all tests, compile the two games that they use most."""
    config = session.config
    is_whole = config.args_source != pytest.Config.ArgsSource.ARGS
    if is_whole and config.getoption("numprocesses", None) and not hasattr(config, "workerinput"):
        command = [sys.executable, "-m", "tests.common.exercise"]
        for game_id in SAMPLE_GAMES:
            compiler = subprocess.Popen(
                [*command, game_id], cwd=config.rootpath, stdout=subprocess.DEVNULL
            )
            config.add_cleanup(compiler.wait)  # a failure shows again, and better, in the tests


@pytest.fixture(autouse=True)
def repeatable_chance(request):
    """What a test leaves unseeded depends on its name alone, so none fails by bad luck."""
    entropy = random.Random(request.node.nodeid)
    random.seed(seed := entropy.getrandbits(32))
    np.random.seed(entropy.getrandbits(32))
    if torch := sys.modules.get("torch"):
        torch.default_generator.manual_seed(seed)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(np.random.bit_generator, "randbits", entropy.getrandbits)
        yield


def variant(name):
    """The quick tests take a game's default options, and one more set of the sample games."""
    game_id, _, number = name.rpartition("-")
    is_slow = int(number) > (game_id in SAMPLE_GAMES) and not OUTSIDER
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
    monkeypatch.setattr("cardenvs.support.threads.groups", lambda controller: ())


@pytest.fixture
def interruptible():
    """A background job ignores SIGINT, and Hypothesis's hook in the collector would swallow it."""
    handler, hooks = signal.signal(signal.SIGINT, signal.default_int_handler), gc.callbacks[:]
    gc.callbacks.clear()
    yield
    gc.callbacks[:] = hooks
    signal.signal(signal.SIGINT, handler)


@pytest.hookimpl(tryfirst=True)  # before `-m` chooses
def pytest_collection_modifyitems(config, items):
    """On other games than the samples, some tests wait for the slow ones, and some never run."""
    others = {name_of(game_id) for game_id in set(GAME_IDS) - set(SAMPLE_GAMES)}
    spared = set()
    for item in items:
        # For `--dist loadgroup`. Each worker that got a GPU test would compile the kernels anew.
        folder = item.path.parent.name
        group = folder if folder == "gpu" else f"{folder}/{item.path.stem}"
        item.add_marker(pytest.mark.xdist_group(group))
        params = getattr(getattr(item, "callspec", None), "params", {}).values()
        if others & {name_of(each) for each in params if isinstance(each, str)}:
            if item.get_closest_marker("any_game") and not config.getoption("every_game"):
                spared.add(item)
            elif folder == "agents" or item.get_closest_marker("compiles_more"):
                item.add_marker(pytest.mark.slow)
    config.hook.pytest_deselected(items=list(spared))
    items[:] = [item for item in items if item not in spared]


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

"""Two workers on loopback. The product's own start keeps Ray from asking any other address."""

import importlib.metadata
import importlib.util
import json
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import pytest

import cardagents
import cardenvs
from cardagents.evaluation.over_ray import connected, working_on
from tests.agents import test_shared_agents
from tests.common.helpers import some_starts

pytestmark = pytest.mark.slow
if importlib.util.find_spec("ray") is None:  # importing it here would fix its settings too early
    pytest.skip("could not import 'ray'", allow_module_level=True)

GAME = cardenvs.load("president")


class DiesOnce:
    """Kills its process in the middle of a shard, the first time that a worker gets so far."""

    def __init__(self, folder):
        self.folder, self.driver, self.calls = Path(folder), os.getpid(), 0

    def act_batch(self, turn):
        self.calls += 1
        if os.getpid() != self.driver:
            (self.folder / f"worker {os.getpid()}").touch()
            if self.calls == 10 and not (self.folder / "killed").exists():
                (self.folder / "killed").touch()
                os.kill(os.getpid(), signal.SIGKILL)
        return turn.action_mask.argmax(axis=1)


@pytest.fixture(scope="module")
def ray():
    with connected("local"):
        pass  # a second cluster in one process must work too
    with connected("local") as module:
        module.cloudpickle.register_pickle_by_value(sys.modules[__name__])
        yield module


def test_a_league_over_ray_equals_a_local_one(ray):
    agents = ["random", "heuristic", "search:simulations=20", "pretrained:temperature=1"]
    here, there = (cardagents.league(GAME, agents, 21, ray=where) for where in (None, "auto"))
    assert there.to_dict() == here.to_dict()
    for one, other in zip(here.results, there.results, strict=True):
        assert np.array_equal(one.rewards, other.rewards)


def test_an_agent_whose_needs_allow_small_shards_plays_as_it_does_here(ray):
    ray.cloudpickle.register_pickle_by_value(test_shared_agents)
    agents = {"mine": test_shared_agents.Sloppy(), "other": "heuristic"}
    here, there = (
        cardagents.league(test_shared_agents.GAME, agents, 20, illegal="forfeit", ray=where)
        for where in (None, "auto")
    )
    for one, other in zip(here.results, there.results, strict=True):
        assert test_shared_agents.facts(other) == test_shared_agents.facts(one)
        assert other.first_forfeit.startswith("mine: ")


def test_starts_forfeits_and_outcomes_travel(ray):
    class Careless:
        def act(self, table):
            return "no idea" if len(table.history) == 40 else table.legal_actions()[0]

    terms = {"starts": some_starts(GAME), "illegal": "forfeit", "batch_size": 8}
    here, there = (
        cardagents.arena(GAME, Careless(), "heuristic", 9, ray=where, **terms)
        for where in (None, "auto")
    )
    assert (str(there), there.by("place")) == (str(here), here.by("place"))
    assert 0 < here.forfeits < here.rewards.size


def test_a_killed_worker_changes_nothing(ray, tmp_path):
    here, there = (
        cardagents.arena(GAME, DiesOnce(tmp_path), "random", 200, batch_size=40, ray=where)
        for where in (None, "auto")
    )
    assert (tmp_path / "killed").exists()
    assert len(list(tmp_path.glob("worker *"))) >= 2
    assert np.array_equal(here.rewards, there.rewards)


def test_an_agents_generator_does_not_begin_anew_in_each_batch(ray):
    generator = np.random.default_rng(0)

    def drawing(seen, masks):
        return (generator.random(masks.shape) * masks).argmax(axis=1)

    game = cardenvs.load("president", rounds=1)
    terms = {"starts": [game.table(0)], "batch_size": 4 * 8, "ray": "auto"}
    one, again = (cardagents.arena(game, drawing, drawing, 4 * 8, **terms) for _ in range(2))
    assert len(np.unique(one.rewards.reshape(4, -1), axis=0)) == 4
    assert np.array_equal(one.rewards, again.rewards)


def test_an_agents_fault_arrives_as_itself(ray):
    with pytest.raises(cardenvs.IllegalAction, match=r"^row .*chosen by agent '<lambda>'"):
        cardagents.arena(GAME, lambda seen, masks: masks.argmin(axis=1), "random", 9, ray="auto")
    lock = threading.Lock()
    with pytest.raises(TypeError, match="must be picklable"):
        cardagents.arena(GAME, lambda seen, masks: lock, "random", 9, ray="auto")


def on_loopback():
    return os.environ | {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}


def test_only_a_task_that_goes_on_is_cancelled(ray, monkeypatch):
    """To cancel one that is just ending would abort this process, now and then."""
    cancelled, cancel = [], ray.cancel
    monkeypatch.setattr(ray, "cancel", lambda one, **k: cancelled.append(one) or cancel(one, **k))
    sleep = ray.remote(lambda seconds: time.sleep(seconds))
    short, long = sleep.remote(0), sleep.remote(600)
    with working_on("sleep", [short, long], "auto"):
        ray.get(short)
    assert cancelled == [long]
    with pytest.raises((ray.exceptions.TaskCancelledError, ray.exceptions.WorkerCrashedError)):
        ray.get(long, timeout=60)


def test_a_task_ends_with_the_connection_that_was_made_for_it(ray, tmp_path):
    code = """
import os, pathlib, sys, time, psutil
from cardagents.evaluation.over_ray import working_on
def sleep(path):
    path.symlink_to(str(os.getpid()))
    time.sleep(600)
tasks, path = [], pathlib.Path(sys.argv[2])
with working_on("sleep", tasks, sys.argv[1]) as ray:
    ray.cancel = None
    tasks.append(ray.remote(sleep).remote(path))
    while not path.is_symlink():
        time.sleep(0.05)
    worker = psutil.Process(int(os.readlink(path)))
worker.wait(60)
"""
    program = [sys.executable, "-c", code, ray.get_runtime_context().gcs_address, tmp_path / "pid"]
    outcome = subprocess.run(
        program, capture_output=True, text=True, env=on_loopback(), timeout=200
    )
    assert outcome.returncode == 0, outcome.stderr


def command(*arguments, cwd=None):
    arena = [sys.executable, "-m", "cardagents", "arena", "president", *arguments]
    return subprocess.run(arena, capture_output=True, text=True, cwd=cwd, env=on_loopback())


def test_the_command_joins_a_cluster_by_its_address(ray, tmp_path):
    (tmp_path / "mine.py").write_text("def act(seen, masks):\n    return masks.argmax(axis=1)\n")
    arguments = "mine:act", "random", "--deals", "3000", "--json"
    there = command(*arguments, "--ray", ray.get_runtime_context().gcs_address, cwd=tmp_path)
    assert there.returncode == 0, there.stderr
    assert json.loads(there.stdout) == json.loads(command(*arguments, cwd=tmp_path).stdout)


def test_an_address_where_nothing_listens_is_named():
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{ours.getsockname()[1]}"
        outcome = command("random", "random", "--ray", address)
    assert outcome.returncode == 2
    assert f"cannot reach a Ray cluster at '{address}'" in outcome.stderr


def test_a_private_cluster_stays_on_loopback_though_ray_was_imported_first(tmp_path):
    """No cluster starts, and the call that would look for an outer address is a mock."""
    code = """
import os, ray
from unittest.mock import patch
from ray._private import ray_constants, services
from cardagents.evaluation.over_ray import connected
def init(*arguments, _node_ip_address, **keywords):
    print(services.resolve_ip_for_localhost(_node_ip_address))
    print(os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"], os.environ["RAY_USAGE_STATS_ENABLED"])
with patch.object(services, "node_ip_address_from_perspective", lambda address: "outside"):
    with patch.object(ray, "init", init), connected("local"):
        pass
print(ray_constants.ENABLE_RAY_CLUSTER)
"""
    variables = os.environ | {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "1", "HOME": str(tmp_path)}
    printed = subprocess.check_output([sys.executable, "-c", code], env=variables, text=True)
    assert printed.split() == ["127.0.0.1", "0", "0", "True"]


def test_the_queue_grows_with_the_cluster(ray, monkeypatch):
    cores, queued, wait = iter([0]), [], ray.wait
    monkeypatch.setattr(ray, "cluster_resources", lambda: {"CPU": next(cores, 8)})
    monkeypatch.setattr(ray, "wait", lambda refs, **k: queued.append(len(refs)) or wait(refs, **k))
    result = cardagents.arena(GAME, "random", "random", 640, ray="auto")
    assert (queued[0], max(queued)) == (4, 32)
    assert np.array_equal(result.rewards, cardagents.arena(GAME, "random", "random", 640).rewards)


def test_the_extra_brings_rays_client(ray):
    assert "ray[client]" in " ".join(importlib.metadata.requires("cardenvs"))
    assert ray.client_builder.ClientBuilder("127.0.0.1:1").address == "127.0.0.1:1"


def test_a_study_over_ray_trains_the_same_agents(ray, tmp_path, monkeypatch):
    pytest.importorskip("torch")
    from cardagents.training import study

    monkeypatch.delattr(ray, "cancel")  # as every run ends by itself
    terms = {"settings": {"decisions": 1024, "tables": 32, "arena_deals": 2}, "threads": 1}
    here, there = (
        study(GAME, tmp_path / str(where), ["dmc"], 2, deals=20, ray=where, **terms)
        for where in (None, "auto")
    )
    assert [row["reward"] for row in here.rows] == [row["reward"] for row in there.rows]
    assert {path.name for path in (tmp_path / "auto").iterdir()} == {
        "dmc",
        "results.csv",
        "curves.png",
    }

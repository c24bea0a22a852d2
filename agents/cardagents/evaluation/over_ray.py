"""Matches, shared out by deal over Ray. A shard is a pure function, so Ray may simply retry it."""

import os
import pickle
import secrets
import site
import socket
import sys
from collections.abc import Callable, Collection, Generator, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch
from urllib.parse import urlsplit

import cardenvs
from cardagents.evaluation.match import Match, Outcome, shards
from cardagents.evaluation.reseeding import unpickled_with_own_chance
from cardenvs.errors import missing_extra
from cardenvs.support.threads import usable_cores

RETRIES = 10  # of a task whose worker died
_SHARDS_A_CORE = 4  # in the queue at a time
_FEWEST_SHARDS = 64  # of a match, so that a cluster that grows finds work for its new cores
_SECONDS_TO_ANSWER = 5
_SECONDS_TO_RECOUNT = 2
_SECONDS_TO_END = 1
_QUIET = {"RAY_USAGE_STATS_ENABLED": "0"}
_ON_LOOPBACK = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
_CLUSTER_SWITCH = "ray._private.ray_constants.ENABLE_RAY_CLUSTER"
_HOME = ("HOME", "USERPROFILE")


def outcomes_over_ray(
    matches: list[Match], deals: int, at_once: int, address: str
) -> Generator[tuple[int, range, Outcome], None, None]:
    """Each shard's outcome as it comes in, with the number of its match."""
    running: dict[object, tuple[int, range]] = {}
    with working_on("deals", running, address) as ray:
        try:
            # As bytes, because Ray would hand the agents' arrays over read-only.
            parcels = [ray.put(ray.cloudpickle.dumps(match)) for match in matches]
        except (pickle.PicklingError, TypeError) as error:
            raise TypeError(f"an agent must be picklable to go to Ray's workers: {error}") from None
        room = _room(ray)
        waiting = (
            (number, shard)
            for number, match in enumerate(matches)
            for shard in shards(deals, _shard_size(match, at_once, deals, room))
        )
        task = ray.remote(max_retries=RETRIES)(_play)
        while True:
            for number, shard in islice(waiting, max(room - len(running), 0)):
                given = parcels[number], shard, matches[number].seed, cardenvs.__version__
                running[task.remote(*given)] = number, shard
            if not running:
                return
            for ready in ray.wait(list(running), timeout=_SECONDS_TO_RECOUNT)[0]:
                yield *running.pop(ready), ray.get(ready)
            room = _room(ray)


@contextmanager
def working_on(work: str, tasks: Collection[object], address: str) -> Iterator[Any]:
    """As `connected`. A worker's error comes as it was raised, and no task outlives the block."""
    stays_open = "ray" in sys.modules and sys.modules["ray"].is_initialized()
    with connected(address) as ray:
        try:
            yield ray
        except ray.exceptions.RayTaskError as error:
            raise error.cause from error
        except ray.exceptions.RayError as error:
            raise ConnectionError(f"Ray could not finish the {work}: {error}") from error
        finally:
            if stays_open:  # or else the tasks end with the connection
                _cancel_the_long_ones(ray, list(tasks))


def _cancel_the_long_ones(ray: Any, tasks: list[object]) -> None:
    """Ray 2.61 aborts the whole process if it cancels a task in the instant when that one ends."""
    for task in ray.wait(tasks, num_returns=len(tasks), timeout=_SECONDS_TO_END)[1]:
        ray.cancel(task, force=True)


def check_worker(version: str) -> None:
    if cardenvs.__version__ != version:
        raise ValueError(f"a Ray worker has cardenvs {cardenvs.__version__}, not {version}")


def _room(ray: Any) -> int:
    """More than the cores can take, as an autoscaler adds machines only for waiting tasks."""
    return _SHARDS_A_CORE * max(int(ray.cluster_resources().get("CPU", 0)), 1)


def _shard_size(match: Match, at_once: int, deals: int, room: int) -> int:
    """Other agents get the very batches of a local run, which their rounding may depend on."""
    fine = -(-deals // max(room, _FEWEST_SHARDS))
    return min(at_once, fine) if match.is_shareable else at_once


def _play(parcel: bytes, deals: range, seed: int, version: str) -> Outcome:
    check_worker(version)
    match: Match = unpickled_with_own_chance(parcel, seed, deals.start)
    return match.play(deals)


@contextmanager
def connected(address: str) -> Iterator[Any]:
    """The module `ray`, connected to a cluster. A connection that exists is used and left open."""
    if not isinstance(address, str) or not address:
        raise TypeError(f"ray must be an address, 'auto' or 'local', not {address!r}")
    with ExitStack() as stack:
        with patch.dict(os.environ, _QUIET):
            with missing_extra("Ray", "ray"):
                import ray
            if not ray.is_initialized():
                home = stack.enter_context(TemporaryDirectory())
                if address == "local":  # Ray has read `_ON_LOOPBACK` for good, as it was imported
                    stack.enter_context(patch(_CLUSTER_SWITCH, False))
                stack.callback(ray.shutdown)
                start = partial(ray.init, address, logging_level="warning", log_to_driver=False)
                if address == "local":
                    _start_privately(start, home)
                else:
                    _check_reachable(address)
                    start()
        yield ray


def _start_privately(start: Callable[..., object], home: str) -> None:
    """Even with its statistics off, a new cluster asks the clouds' metadata addresses where it
    runs, unless this file is in its home folder. The workers get the real home back."""
    Path(home, "ray_bootstrap_config.yaml").write_text("{}")
    workers = {"env_vars": dict.fromkeys(_HOME, str(Path.home()))}
    variables = dict.fromkeys(_HOME, home) | token_at_home() | _ON_LOOPBACK
    with patch.dict(os.environ, variables, PYTHONUSERBASE=site.getuserbase()):
        start(
            num_cpus=usable_cores(),
            include_dashboard=False,
            _node_ip_address="127.0.0.1",
            runtime_env=workers,
        )


def token_at_home() -> dict[str, str]:
    """Points Ray at the token in the real home folder, which is made if need be, as Ray would.

    A process reads its token only once, so one in a passing folder would spoil later clusters.
    """
    if {"RAY_AUTH_TOKEN", "RAY_AUTH_TOKEN_PATH"} & os.environ.keys():
        return {}
    path = Path.home() / ".ray" / "auth_token"
    path.parent.mkdir(0o700, exist_ok=True)
    with suppress(FileExistsError), open(path, "x", opener=partial(os.open, mode=0o600)) as file:
        file.write(secrets.token_hex(32))
    return {"RAY_AUTH_TOKEN_PATH": str(path)}


def _check_reachable(address: str) -> None:
    """Ray itself would keep trying for minutes."""
    if address == "auto":
        return
    try:
        place = urlsplit(address if "//" in address else f"//{address}")
        if place.port is None:
            raise ValueError("an address is HOST:PORT, ray://HOST:PORT, auto or local")
        socket.create_connection((place.hostname, place.port), _SECONDS_TO_ANSWER).close()
    except (OSError, ValueError) as error:
        raise ConnectionError(f"cannot reach a Ray cluster at {address!r}: {error}") from None

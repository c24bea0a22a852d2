"""The threads that share a batch's work. What they do is compiled: see `work_stealing.py`.

Numba's own `prange` is no choice: under OpenMP it kills a forked child at its first kernel.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from threading import Thread, get_native_id
from typing import Any

import numpy as np

from cardenvs.compiler import work_stealing
from cardenvs.compiler.cache import entry_point, machine_address, specialise
from cardenvs.engine.loading import dispatcher_of, driver_named
from cardenvs.engine.spec import GameSpec
from cardenvs.support.threads import MAX_THREADS

# The finer the parts, the less time all but the last thread stand idle at the end.
_MOST_PARTS_EACH = 32
_LONGEST_PAUSE = 63  # calls


class _Crew:
    """The caller and its helpers, who live as long as the process."""

    def __init__(self) -> None:
        self.results = np.zeros(MAX_THREADS * _MOST_PARTS_EACH, np.int64)
        self.board = (
            np.zeros(1, work_stealing.JOB),
            np.zeros(MAX_THREADS, work_stealing.WORKER),
            self.results,
        )
        self.size = 1

    def grow(self, size: int) -> None:
        serve = entry_point(_server(), *self.board, size)
        while self.size < size:
            # Counted first, so that Ctrl-C cannot give two threads one number. If one never
            # starts, as when Python is shutting down, the others do its share.
            self.size += 1
            arguments = get_native_id(), serve, *self.board, self.size - 1
            with suppress(RuntimeError):
                Thread(
                    target=_in_a_real_thread, args=arguments, name="cardenvs", daemon=True
                ).start()


def _in_a_real_thread(starter: int, serve: Callable[..., None], *arguments: Any) -> None:
    # Under gevent a Thread is a coroutine, which `serve` would never leave.
    if get_native_id() != starter:
        serve(*arguments)


class Backoff:
    """Where no thread came to help, as on a busy core, the caller does not ask for a while."""

    def __init__(self) -> None:
        self._pause = self._left = 0

    def is_alone(self) -> bool:
        self._left -= 1
        return self._left >= 0

    def note(self, was_helped: bool) -> None:
        self._left = self._pause = 0 if was_helped else min(2 * self._pause + 1, _LONGEST_PAUSE)


@cache
def _server() -> Any:
    return specialise(work_stealing.serve, "threads")


@cache
def _idle_crews(process: int) -> list[_Crew]:
    """Each caller at a time needs one. A forked child inherits them, but not their threads."""
    return []


_leads: dict[tuple[GameSpec[Any], str], tuple[Callable[..., int], int]] = {}


def share_out(
    spec: GameSpec[Any], driver: str, rows: int, threads: int, smallest_part: int, *args: Any
) -> tuple[list[int], bool]:
    """The results of `driver(begin, end, *args)` on consecutive ranges, and if any thread helped.

    It is one compiled call, so Ctrl-C cannot leave a table a step behind.
    """
    idle = _idle_crews(os.getpid())
    try:
        crew = idle.pop()
    except IndexError:
        crew = _Crew()
    try:
        if crew.size < threads:
            crew.grow(threads)
        parts_each = max(1, min(rows // (threads * smallest_part), _MOST_PARTS_EACH))
        job = rows, threads, parts_each, args
        if (spec, driver) not in _leads:
            _leads[spec, driver] = _bound_lead(spec, driver, crew, job)
        lead, address = _leads[spec, driver]
        helped = lead(*crew.board, address, *job)
        return crew.results[: threads * parts_each].tolist(), helped > 0
    finally:
        idle.append(crew)


def _bound_lead(
    spec: GameSpec[Any], driver: str, crew: _Crew, job: tuple[Any, ...]
) -> tuple[Callable[..., int], int]:
    """The threads call the very code that a single one runs, so the rules compile only once."""
    address = machine_address(dispatcher_of(spec, driver), 0, 0, *job[-1])
    lead = specialise(work_stealing.lead, spec.id, *spec.sources, driver_named(driver))
    return entry_point(lead, *crew.board, address, *job), address

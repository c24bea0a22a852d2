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
from cardenvs.engine.loading import DRIVERS, dispatcher_of
from cardenvs.engine.spec import GameSpec
from cardenvs.support.threads import MAX_THREADS

# The finer the parts, the less time all but the last thread stand idle at the end.
_MOST_PARTS_EACH = 32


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


@cache
def _server() -> Any:
    return specialise(work_stealing.serve, "threads")


@cache
def _idle_crews(process: int) -> list[_Crew]:
    """Each caller at a time needs one. A forked child inherits them, but not their threads."""
    return []


_leads: dict[tuple[GameSpec[Any], str], tuple[Callable[..., None], int]] = {}


def share_out(
    spec: GameSpec[Any], driver: str, rows: int, threads: int, smallest_part: int, *args: Any
) -> list[int]:
    """The results of `driver(begin, end, *args)` on consecutive ranges that make up the rows.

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
        lead(*crew.board, address, *job)
        return crew.results[: threads * parts_each].tolist()  # type: ignore[no-any-return]
    finally:
        idle.append(crew)


def _bound_lead(
    spec: GameSpec[Any], driver: str, crew: _Crew, job: tuple[Any, ...]
) -> tuple[Callable[..., None], int]:
    """The threads call the very code that a single one runs, so the rules compile only once."""
    address = machine_address(dispatcher_of(spec, driver), 0, 0, *job[-1])
    lead = specialise(work_stealing.lead, spec.id, *spec.sources, DRIVERS[driver])
    return entry_point(lead, *crew.board, address, *job), address

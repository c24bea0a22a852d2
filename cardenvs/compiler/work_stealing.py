"""How compiled threads share a driver's rows, without ever taking the GIL.

Thread 0, the caller, posts a job and wakes the others. Each works through a share of its own,
whose tables are still in its cache from the last call, and then helps with the others'. So a thread
that wakes late, or shares its core, holds nobody up. Between jobs, a thread spins for a moment and
then sleeps.
"""

import os
from typing import Any

import numpy as np
from numba import types

from cardenvs.compiler.atomics import (
    HAS_PAUSE,
    add,
    call_packed,
    pack,
    pause,
    peek,
    raise_again,
    swap,
    swap_if,
)
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.records import member, record_dtype
from cardenvs.compiler.views import row_at, state_at
from cardenvs.support.arrays import Ints, Records

# About a quarter of a millisecond: longer than Python takes between the calls of a step.
_SPINS = 12_000 if HAS_PAUSE else 500_000
_SPINS_A_YIELD = _SPINS // 32
_OPEN = 1 << 32
_QUIET, _RUNG, _ASLEEP = range(3)

# Python's own locks need no GIL, and exist on every system.
_new_lock: Any = types.ExternalFunction("PyThread_allocate_lock", types.intp())
_acquire: Any = types.ExternalFunction("PyThread_acquire_lock", types.intc(types.intp, types.intc))
_release: Any = types.ExternalFunction("PyThread_release_lock", types.none(types.intp))
# If another thread waits for this core, it gets it between jobs, and so seldom takes it within one.
_YIELD = "SwitchToThread" if os.name == "nt" else "sched_yield"
_yield_core: Any = types.ExternalFunction(_YIELD, types.intc())


class Job:
    # _OPEN while threads may join, plus how many are inside. Only they may read the rest.
    door: Ints = member(np.int64, 1)
    relay: int = member(np.int64)
    driver: int = member(np.int64)
    packed: int = member(np.int64)
    rows: int = member(np.int64)
    threads: int = member(np.int64)
    parts_each: int = member(np.int64)
    error: Ints = member(np.int64, 2)


class Worker:
    bell: Ints = member(np.int64, 1)
    lock: int = member(np.int64)  # always held, so that the worker sleeps by acquiring it
    claimed: Ints = member(np.int64, 1)  # parts of its share
    # No two workers on one cache line, nor on the neighbouring ones that are fetched in pairs.
    padding: Ints = member(np.int64, 28)


JOB, WORKER = record_dtype(Job, {}), record_dtype(Worker, {})


def lead(
    jobs: Records,
    workers: Records,
    results: Ints,
    driver: int,
    rows: int,
    threads: int,
    parts_each: int,
    arguments: tuple[Any, ...],
) -> int:
    """Run a driver on all rows, with a result for each part. Returns how many the others did."""
    job = state_at(jobs, 0)
    job.relay, job.packed = pack(arguments)
    job.driver, job.rows, job.threads, job.parts_each = driver, rows, threads, parts_each
    job.error[0] = 0
    for number in range(threads):
        state_at(workers, number).claimed[0] = 0
    add(job.door, _OPEN)
    own = _work(job, workers, row_at(results, 0), 0)
    add(job.door, -_OPEN)
    while peek(job.door):
        _wait_for_bell(state_at(workers, 0))
    raise_again(job.error)
    return threads * parts_each - own


def serve(jobs: Records, workers: Records, results: Ints, number: int) -> None:
    """The whole life of a thread other than the caller."""
    job = state_at(jobs, 0)
    while True:
        _wait_for_bell(state_at(workers, number))
        if add(job.door, 1) >= _OPEN and number < job.threads:
            _work(job, workers, row_at(results, 0), number)
        if add(job.door, -1) == 1:  # the last to leave a finished job
            _ring(state_at(workers, 0))
        _yield_core()


@jitable
def _work(job: Job, workers: Records, results: Ints, number: int) -> int:
    # Waking a sleeper takes a call into the system, so each thread wakes two more.
    for other in range(2 * number + 1, min(2 * number + 3, job.threads)):
        _ring(state_at(workers, other))
    parts, done = job.threads * job.parts_each, 0
    for turn in range(job.threads):
        share = (number + turn) % job.threads
        claimed = state_at(workers, share).claimed
        while peek(claimed) < job.parts_each:
            taken = add(claimed, 1)
            if taken < job.parts_each:
                part = share * job.parts_each + taken
                begin, end = job.rows * part // parts, job.rows * (part + 1) // parts
                call_packed(job.relay, job.driver, job.packed, begin, end, results, part, job.error)
                done += 1
    return done


@jitable
def _ring(worker: Worker) -> None:
    if swap(worker.bell, _RUNG) == _ASLEEP:
        _release(worker.lock)


@jitable
def _wait_for_bell(worker: Worker) -> None:
    """A ring is a reason to look, and no promise: it may be left from an earlier job."""
    spins = 0
    while spins < _SPINS and peek(worker.bell) == _QUIET:
        pause()
        spins += 1
        if spins % _SPINS_A_YIELD == 0:
            _yield_core()
    if not worker.lock:
        worker.lock = _new_lock()
        _acquire(worker.lock, 1)
    if swap_if(worker.bell, _QUIET, _ASLEEP) == _QUIET:
        _acquire(worker.lock, 1)
    swap(worker.bell, _QUIET)

"""The CPU's drivers as CUDA kernels, with a thread for each table."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import cuda

import cardenvs.compiler.cuda  # noqa: F401 (it teaches numba-cuda our kernel functions)
from cardenvs.compiler import jit
from cardenvs.compiler.simd import copy_16, starts_at_multiple
from cardenvs.compiler.views import row_at, rules_at, state_at
from cardenvs.engine import drivers, flow, journal, journal_drivers
from cardenvs.engine.drivers import Outputs
from cardenvs.engine.journal import JournalArrays
from cardenvs.play.gpu.launches import WIDEST_COPY
from cardenvs.play.gpu.protocol import Work
from cardenvs.play.gpu.verdict import NONE_REFUSED
from cardenvs.support.arrays import Bools, Bytes, Ints, Records, Words


def admit(
    states: Records,
    given: tuple[Bytes, bool, Bytes],
    admitted: tuple[Ints, Bools],
    refusals: Records,
    lowest_refused: Ints,
) -> None:
    """Copy the caller's actions and active rows. A table whose action is illegal stays inactive."""
    row = cuda.grid(1)
    if row < len(states):
        (given_actions, is_signed, given_active), (actions, active) = given, admitted
        state, action = state_at(states, row), _integer(given_actions, row, is_signed)
        is_active = given_active[row, 0] != 0
        is_refused = drivers.is_refused(state, action, is_active)
        actions[row], active[row] = action, is_active and not is_refused
        if is_refused:
            refusal = state_at(refusals, row)
            refusal.action, refusal.is_signed, refusal.player = action, is_signed, state.player
            for word in range(len(state.legal)):
                refusal.legal[word] = state.legal[word]
            cuda.atomic.min(lowest_refused, 0, row)


@jit.jitable
def _integer(items: Bytes, row: int, is_signed: bool) -> int:
    """From a row of up to eight bytes, the lowest first."""
    value, unused = 0, 64 - 8 * items.shape[1]
    for byte in range(items.shape[1]):
        value |= int(np.int64(items[row, byte])) << 8 * byte
    return value << unused >> unused if is_signed else value


def _stepping(step_row: Callable[..., None]) -> Callable[..., None]:
    def step(
        states: Records,
        options: Records,
        arguments: tuple[Any, ...],
        outputs: Outputs,
        lowest_refused: Ints,
        all_or_none: bool,
    ) -> None:
        """Observations and masks are put together in shared memory, and leave it side by side."""
        if all_or_none and lowest_refused[0] != NONE_REFUSED:
            return
        row, own, threads = cuda.grid(1), cuda.threadIdx.x, cuda.blockDim.x
        rules, observations = rules_at(options, 0), cuda.shared.array(0, np.int8, WIDEST_COPY)
        size = rules.observation_size
        masks = observations[(threads * size + WIDEST_COPY - 1) & -WIDEST_COPY :]
        if row < len(states):
            step_row(row, states, rules, *arguments)
            observation, mask = observations[own * size :], masks[own * rules.actions :]
            flow.write_turn(state_at(states, row), rules, row_at(observation, 0), row_at(mask, 0))
        cuda.syncthreads()
        first = row - own
        tables = min(threads, len(states) - first)
        _copy_together(row_at(outputs[0], first), observations, tables * size, own, threads)
        _copy_together(row_at(outputs[1], first), masks, tables * rules.actions, own, threads)

    return step


@jit.jitable
def _copy_together(target: Bytes, staged: Bytes, length: int, own: int, threads: int) -> None:
    """The caller's `out` may start anywhere, and then all goes a byte at a time."""
    source = row_at(staged, 0)
    wide = length & -WIDEST_COPY if starts_at_multiple(target, WIDEST_COPY) else 0
    at = WIDEST_COPY * own
    while at < wide:
        copy_16(target, source, at)
        at += WIDEST_COPY * threads
    at = wide + own
    while at < length:
        target[at] = source[at]
        at += threads


def events(states: Records, arguments: tuple[JournalArrays, Ints, Words]) -> None:
    """Without any seats, those of the seat to act."""
    row, (arrays, seats, out) = cuda.grid(1), arguments
    if row < len(states):
        seat = row_at(seats, 0)[row] if len(seats) else state_at(states, row).player
        journal.write_events(arrays, row, seat, row_at(out, row))


def _counting(driver: Callable[..., int]) -> Callable[..., None]:
    def kernel(states: Records, arguments: tuple[Any, ...], decisions: Ints) -> None:
        row = cuda.grid(1)
        if row < len(states):
            cuda.atomic.add(decisions, 0, driver(row, row + 1, states, *arguments))

    return kernel


def _for_each_row(driver: Callable[..., None]) -> Callable[..., None]:
    def kernel(states: Records, arguments: tuple[Any, ...]) -> None:
        row = cuda.grid(1)
        if row < len(states):
            driver(row, row + 1, states, *arguments)

    return kernel


KERNELS: dict[str, Any] = {
    "admit": admit,
    "step": _stepping(drivers.step_row),
    "journal_step": _stepping(journal_drivers.journal_step_row),
    "events": events,
    "playouts": _counting(jit.jitable(drivers.playouts)),
    "journal_playouts": _counting(jit.jitable(journal_drivers.some_journal_playouts)),
    "full_views": _for_each_row(drivers.full_views),
    "journal_restart": _for_each_row(jit.jitable(journal_drivers.journal_restart)),
} | {
    name: _for_each_row(jit.jitable(getattr(drivers, name)))
    for name in ("number_tables", "restart", "random_actions", "evaluate", "observe")
}


def kernel_of(work: Work) -> Any:
    if isinstance(work, str):
        return KERNELS[work]

    def kernel(rows: int, arguments: tuple[Any, ...]) -> None:
        row = cuda.grid(1)
        if row < rows:
            work(row, *arguments)

    return kernel

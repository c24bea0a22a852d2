"""The CPU's drivers as CUDA kernels, with a thread for each table."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numba import cuda
from numba.cuda.compiler import compile_cuda

from cardenvs.core import drivers, flow, jit
from cardenvs.core.cache import cache_if_possible, renamed
from cardenvs.core.contract import GameSpec
from cardenvs.core.drivers import Outputs
from cardenvs.core.struct import Bools, Bytes, Ints, Records
from cardenvs.core.views import row_at, rules_at, state_at

# One warp. More tables' observations might not fit into a block's shared memory.
TABLES_A_BLOCK = 32
ALL_LEGAL = 2**62
_OLDEST_GPU = (7, 5)


def _translate(function: Callable[..., Any], arguments: tuple[Any, ...], inline: bool) -> Any:
    return compile_cuda(function, None, arguments, forceinline=inline, cc=_OLDEST_GPU)


jit.TRANSLATORS["CUDATypingContext"] = _translate
_playouts = jit.jitable(drivers.playouts)


def admit(
    states: Records, given: Ints, chosen: Bools, actions: Ints, active: Bools, verdict: Ints
) -> None:
    """Copy the caller's arrays, and lower `verdict` to the first row with an illegal action."""
    row = cuda.grid(1)
    if row < len(states):
        actions[row], active[row] = given[row], chosen[row]
        if drivers.is_refused(state_at(states, row), actions[row], active[row]):
            cuda.atomic.min(verdict, 0, row)


def step(
    states: Records,
    options: Records,
    actions: Ints,
    active: Bools,
    autoreset: bool,
    outputs: Outputs,
    verdict: Ints,
) -> None:
    """Observations and masks are put together in shared memory, and leave it side by side."""
    if verdict[0] != ALL_LEGAL:
        return
    row, rules, staged = cuda.grid(1), rules_at(options, 0), cuda.shared.array(0, np.int8)
    own, size, masks = (
        cuda.threadIdx.x,
        rules.observation_size,
        TABLES_A_BLOCK * rules.observation_size,
    )
    if row < len(states):
        drivers.step_row(row, states, rules, actions, active, autoreset, outputs)
        observation, mask = staged[own * size :], staged[masks + own * rules.actions :]
        flow.write_turn(state_at(states, row), rules, row_at(observation, 0), row_at(mask, 0))
    cuda.syncthreads()
    first = row - own
    tables = min(TABLES_A_BLOCK, len(states) - first)
    _copy_together(row_at(outputs[0], first), staged, tables * size, own)
    _copy_together(row_at(outputs[1], first), staged[masks:], tables * rules.actions, own)


@jit.jitable
def _copy_together(target: Bytes, staged: Bytes, length: int, own: int) -> None:
    source = row_at(staged, 0)
    for index in range(own, length, TABLES_A_BLOCK):
        target[index] = source[index]


def playouts(states: Records, arguments: tuple[Any, ...], decisions: Ints) -> None:
    row = cuda.grid(1)
    if row < len(states):
        cuda.atomic.add(decisions, 0, _playouts(row, row + 1, states, *arguments))


def _for_each_row(driver: Callable[..., None]) -> Callable[..., None]:
    def kernel(states: Records, arguments: tuple[Any, ...]) -> None:
        row = cuda.grid(1)
        if row < len(states):
            driver(row, row + 1, states, *arguments)

    return kernel


_KERNELS: dict[str, Any] = {"admit": admit, "step": step, "playouts": playouts} | {
    name: _for_each_row(jit.jitable(getattr(drivers, name)))
    for name in ("number_tables", "restart", "random_actions", "evaluate", "observe", "full_views")
}


@cache
def kernel_of(spec: GameSpec[Any], name: str) -> Any:
    kernel = cuda.jit(renamed(_KERNELS[name], f"{name}_{spec.id}", *spec.sources))
    with cache_if_possible():
        kernel.enable_caching()
    return kernel

"""A batch whose tables and arrays lie on the GPU."""

import warnings
from functools import cached_property
from typing import Any

import numpy as np
from numba import cuda
from numba.cuda.core.errors import NumbaPerformanceWarning
from numpy.typing import ArrayLike

from cardenvs.batch import Batch, bytes_needed
from cardenvs.core import checks
from cardenvs.core.memory import refuse_above
from cardenvs.core.struct import Ints, Records
from cardenvs.gpu.arrays import GPU, borrowed, is_on_gpu, supply_of
from cardenvs.gpu.kernels import ALL_LEGAL, TABLES_A_BLOCK, kernel_of
from cardenvs.step import Step, arrays_of


class GpuBatch(Batch):
    """Made by `game.batch(..., device="cuda")`. Each call returns when the GPU has finished."""

    device = "cuda"
    _supply = staticmethod(supply_of)
    _memory = GPU
    _states: Any

    def step(
        self, actions: ArrayLike, *, active: ArrayLike | None = None, out: Step | None = None
    ) -> Step:
        given = self._given("actions", actions, checks.integers)
        chosen = self._all_rows if active is None else self._given("active", active, checks.flags)
        return self._step(given, chosen, self._output(out))

    def resample(self, seats: ArrayLike, seed: int | None = None) -> None:
        """On the CPU: Schafkopf's would need 52 kB of memory in each thread."""
        twin = object.__new__(Batch)
        twin.__setstate__(self.__getstate__())
        twin.resample(_fetched(seats), seed)
        self._adopt(self._own(twin._states), self._autoreset)

    def __repr__(self) -> str:
        return f"<Batch of {len(self):,} tables of {self.game.id} on the GPU>"

    def _check_room(self, size: int) -> None:
        free = cuda.current_context().get_memory_info().free
        refuse_above(free, f"a batch of {size:,} tables on the GPU", bytes_needed(self.game, size))

    def _blank_states(self, size: int) -> Any:
        states = cuda.device_array(size, self.game._spec.state_dtype)
        cuda.driver.device_memset(states, 0, states.nbytes)
        return states

    def _own(self, states: Records) -> Any:
        return cuda.to_device(np.require(states, requirements="W"))

    def _on_host(self) -> Records:
        return self._states.copy_to_host().view(self.game._spec.state_dtype)  # type: ignore[no-any-return]

    @cached_property
    def _options(self) -> Any:
        return cuda.to_device(self.game._rules_record)

    @cached_property
    def _all_rows(self) -> Any:
        return cuda.to_device(np.ones(len(self), np.bool_))

    @cached_property
    def _workspace(self) -> tuple[Any, Any, Any]:
        """Private copies of the actions and the active rows, and the verdict on them."""
        copies = cuda.device_array(len(self), np.int64), cuda.device_array(len(self), np.bool_)
        return *copies, cuda.device_array(1, np.int64)

    def _given(self, name: str, values: Any, check: Any) -> Any:
        if not is_on_gpu(values):
            checked = check(name, values, len(self))
            return cuda.to_device(checked.astype(checked.dtype.newbyteorder("="), order="C"))
        array = borrowed(values)
        check(name, np.broadcast_to(np.zeros((), array.dtype), array.shape), len(self))
        return array

    def _seats(self, seats: ArrayLike) -> Ints:
        return super()._seats(_fetched(seats))

    def _chosen(self, rows: ArrayLike) -> Ints:
        return super()._chosen(_fetched(rows))

    def _step(self, actions: Any, active: Any, out: Step) -> Step:
        game, (*inputs, verdict) = self.game, self._workspace
        actions, active = map(_sent, (actions, active))
        verdict.copy_to_device(np.array([ALL_LEGAL], np.int64))
        self._launch("admit", actions, active, *inputs, verdict)
        outputs = tuple(map(borrowed, arrays_of(out)))
        staged = TABLES_A_BLOCK * (game.observation_size + game.num_actions)
        self._launch(
            "step", self._options, *inputs, self._autoreset, outputs, verdict, shared=staged
        )
        if (row := int(verdict.copy_to_host()[0])) != ALL_LEGAL:
            raise self._illegal(row, int(actions[row]))
        self._untouched = False
        return out

    def _run(self, driver: str, *args: Any) -> list[Any]:
        decisions = [cuda.to_device(np.zeros(1, np.int64))] if driver == "playouts" else []
        self._launch(driver, tuple(map(_sent, args)), *decisions)
        cuda.default_stream().synchronize()
        return [count[0] for count in decisions]

    def _launch(self, name: str, *args: Any, shared: int = 0) -> None:
        blocks = -(-len(self) // TABLES_A_BLOCK)
        with warnings.catch_warnings(action="ignore", category=NumbaPerformanceWarning):
            kernel = kernel_of(self.game._spec, name)[blocks, TABLES_A_BLOCK, 0, shared]
        kernel(self._states, *args)


def _sent(value: Any) -> Any:
    return cuda.to_device(value) if isinstance(value, np.ndarray) else value


def _fetched(values: Any) -> Any:
    return borrowed(values).copy_to_host() if is_on_gpu(values) else values

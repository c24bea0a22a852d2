"""A batch whose tables and arrays lie on the GPU."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from cardenvs.engine.contract import NOBODY
from cardenvs.episodes.journal import Journal, bytes_needed
from cardenvs.play.batch import Batch
from cardenvs.play.gpu import arrays, device
from cardenvs.play.gpu.arrays import ON_GPU, DeviceArray, as_bytes, as_words, borrowed
from cardenvs.play.gpu.launches import Launches
from cardenvs.play.gpu.protocol import DEFAULT_STREAM, NoSuchGpu
from cardenvs.play.gpu.streams import stream_for
from cardenvs.play.gpu.verdict import Verdict, refusal_dtype
from cardenvs.play.step import Step, arrays_of, check_step
from cardenvs.support import checks
from cardenvs.support.arrays import Ints, Records
from cardenvs.support.guards import exclusive
from cardenvs.support.lazy import lazy
from cardenvs.support.memory import refuse_above


class GpuBatch(Batch):
    """A `Batch` whose tables lie on an NVIDIA GPU, and play just as they do on the CPU.

    Made by `game.batch(..., device="cuda")`. It takes arrays on the GPU or on the host, and returns
    a `DeviceArray` wherever a `Batch` returns a NumPy array. Only `turn` gives arrays on the host.

    Each method without `async` in its name starts with `wait`, and returns when the GPU is done.
    """

    device = "cuda"
    _states: Any
    # For good, as a CUDA graph may repeat that step without a word to this object.
    _has_stepped_async = False

    def __init__(self, *arguments: Any, on: object = "cuda", **keywords: Any) -> None:
        self._gpu = device.gpu_named(on)
        super().__init__(*arguments, **keywords)

    @property
    def device_index(self) -> int:
        """The number of its GPU, on which it stays whichever is current later."""
        return self._gpu.number

    @exclusive
    def step(
        self, actions: ArrayLike, *, active: ArrayLike | None = None, out: Step | None = None
    ) -> Step:
        """Play an action at each table, as `Batch.step` does, and wait for the result.

        Args:
            actions: An action id for each table, on the GPU or on the host.
            active: A bool for each table, which says whether it moves. By default all do.
            out: A `Step` of arrays on the GPU to overwrite, in place of fresh ones.

        Returns:
            The tables after the move, in arrays on the GPU.

        Raises:
            IllegalAction: If an active table's action is illegal. No table has moved then.
            TypeError: If an array has the wrong type, or one of `out` is not on the GPU.
            ValueError: If an array has the wrong shape or lies on another GPU, or `out` cannot be
                written into.
        """
        given = self._actions(actions), self._active(active)
        return self._step(*given, self._output(out))

    @exclusive
    def step_async(
        self, actions: Any, *, out: Step, active: Any = None, stream: Any = None
    ) -> None:
        """Queue a step and return at once, so that a CUDA graph can capture it.

        An illegal action raises nothing here. Its table stands still while the others move, and
        the next `wait` raises `IllegalAction`.

        Args:
            actions: An action id for each table, on the GPU.
            out: The `Step` of arrays on the GPU that gets the result, such as one from `reset`.
            active: A bool for each table, on the GPU, which says whether it moves. By default all
                do.
            stream: The CUDA stream, or its handle. By default it is the current stream of PyTorch
                or CuPy, and without those CUDA's default stream.

        Raises:
            TypeError: If an array is not on the GPU or has the wrong type, or `stream` is invalid.
            ValueError: If an array has the wrong shape, `out` cannot be written into, an array or
                the stream belongs to another GPU, or a graph's capture would miss the step.
        """
        for name, values in {"actions": actions, "active": active}.items():
            if values is not None and not hasattr(values, "__cuda_array_interface__"):
                raise TypeError(
                    f"step_async takes {name} on the GPU only, not a {type(values).__name__}"
                )
        given = self._actions(actions), self._active(active), self._outputs(out)
        handle = stream_for(self._gpu, stream)
        self._has_stepped_async, self._untouched = True, False
        self._queue_step(*given, handle, all_or_none=False)

    @exclusive
    def state_async(self, *, out: Any, stream: Any = None) -> None:
        """Queue what `state` does and return at once. A CUDA graph can capture it after a `state`.

        Args:
            out: The array on the GPU that gets the result, such as one from `state`.
            stream: As in `step_async`.

        Raises:
            TypeError: If `out` is not on the GPU or not of int8, or `stream` is invalid.
            ValueError: As in `step_async`.
        """
        given = self._options, self._bytes_to_write(out, (len(self), self.game.state_size), 1)
        handle = stream_for(self._gpu, stream)
        self._launches.queue("full_views", self._states, given, stream=handle)

    @exclusive
    def events_async(self, *, out: Any, stream: Any = None) -> None:
        """As `state_async`, for the `events` of the seat to act, with the same `out` and `stream`.

        Raises:
            TypeError: If `out` is not on the GPU or not of int8, or `stream` is invalid.
            ValueError: If the batch was made without `events`, or as in `step_async`.
        """
        journal, size = self._journal_of_events(), self.game.event_size
        words = as_words(self._bytes_to_write(out, (len(self), journal.window, size), size))
        given, handle = (journal.arrays, self._seats_to_act, words), stream_for(self._gpu, stream)
        self._launches.queue("events", self._states, given, stream=handle)

    @exclusive
    def wait(self) -> None:
        """Wait until the GPU has finished, on all streams.

        Raises:
            IllegalAction: For the lowest row that `step_async` has refused since the last wait.
        """
        self._gpu.synchronize()
        if self._has_stepped_async:
            self._verdict.check()

    @exclusive
    def resample(self, seats: ArrayLike, seed: int | None = None) -> None:
        """Draw the hidden cards anew, as `Batch.resample` does, by way of the CPU.

        The tables are copied there and back, as Schafkopf would need 52 kB in each GPU thread.

        Args:
            seats: The seat whose knowledge is kept: one for all tables, or one for each.
            seed: Fixes the draws. `None` draws a seed.

        Raises:
            ValueError: If a seat does not exist, or the game cannot resample.
        """
        twin = object.__new__(Batch)
        vars(twin).update(self.__getstate__())
        twin.resample(self._fetched("seats", seats), seed)
        arrays.upload(twin._states, self._states)  # in place, where a CUDA graph expects them
        if self._journal and twin._journal:
            own: Any = self._journal.arrays.tracks
            arrays.upload(twin._journal.arrays.tracks, own)
        self._untouched = False
        self._gpu.synchronize()

    @exclusive
    def __copy__(self) -> Self:
        self._check_room(len(self))
        self.wait()
        states = arrays.duplicated(self._states)
        journal = self._journal and self._journal.converted(arrays.duplicated)
        self._gpu.synchronize()  # a copy within the GPU is only queued
        return self._with_tables(states, journal)

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_gpu": self.device_index}

    def __setstate__(self, state: dict[str, Any]) -> None:
        try:
            self._gpu = device.numbered_gpu(state["_gpu"])
        except NoSuchGpu:  # as in a worker that is shown only one
            self._gpu = device.current_gpu()
        super().__setstate__(state | {"_gpu": self._gpu})

    def __repr__(self) -> str:
        return f"<Batch of {len(self):,} tables of {self.game.id} on the GPU>"

    def _check_room(self, size: int) -> None:
        needed = bytes_needed(self.game, size) + size * (refusal_dtype(self.game).itemsize + 10)
        refuse_above(self._gpu.free_bytes(), f"a batch of {size:,} tables on the GPU", needed)

    def _blank_states(self, size: int) -> Any:
        return arrays.zeros(self._gpu, (size,), self.game.spec.state_dtype)

    def _own(self, states: Records) -> Any:
        return arrays.uploaded(self._gpu, states)

    def _on_host(self) -> Records:
        self.wait()
        return arrays.downloaded(self._states)

    def _own_journal(self, journal: Journal | None) -> Journal | None:
        if not journal:
            return None
        needed = sum(np.asarray(part).nbytes for part in journal.arrays)
        refuse_above(self._gpu.free_bytes(), "a batch's events on the GPU", needed)
        own = journal.converted(partial(arrays.uploaded, self._gpu))
        self._gpu.synchronize()  # so that any stream may read it at once
        return own

    def _journal_on_host(self) -> Journal | None:
        self.wait()
        return self._journal and self._journal.converted(arrays.downloaded)

    def _latest_events(self, journal: Journal, seats: ArrayLike | None) -> Any:
        chosen = self._seats_to_act if seats is None else self._seats(seats, NOBODY)
        out: Any = self._events()
        self._run("events", journal.arrays, chosen, as_words(out))
        return out

    def _bytes_of_tables(self) -> Any:
        return as_bytes(self._states)

    def _supply(self, shape: tuple[int, ...], dtype: DTypeLike) -> Callable[[], Any]:
        return arrays.supply_of(self._gpu, shape, dtype)

    @lazy
    def _launches(self) -> Launches:
        return Launches(self._gpu, self.game, len(self))

    @lazy
    def _options(self) -> Any:
        return self._settled(self.game.kernel.rules)

    @lazy
    def _all_rows(self) -> Any:
        return self._settled(np.ones(len(self), np.bool_))

    @lazy
    def _seats_to_act(self) -> DeviceArray:
        """No seats stand for those."""
        return arrays.empty(self._gpu, (0,), np.int64)

    @lazy
    def _admitted(self) -> tuple[DeviceArray, ...]:
        """The step's own copies of the actions and the active rows, which `out` may overwrite."""
        return tuple(arrays.empty(self._gpu, (len(self),), kind) for kind in (np.int64, np.bool_))

    @lazy
    def _verdict(self) -> Verdict:
        return Verdict(self._gpu, self.game, len(self))

    def _settled(self, values: Any) -> DeviceArray:
        """An upload that any stream may read at once."""
        array = arrays.uploaded(self._gpu, values)
        self._gpu.synchronize()
        return array

    def _actions(self, actions: Any) -> Any:
        return self._checked("actions", actions, checks.integers)

    def _active(self, active: Any) -> Any:
        return self._all_rows if active is None else self._checked("active", active, checks.flags)

    def _checked(self, name: str, values: Any, check: Callable[..., Any]) -> Any:
        if (array := borrowed(self._gpu, name, values)) is None:
            return check(name, values, len(self))
        stand_in = np.ndarray(array.shape, array.dtype, bytes(16), strides=[0] * len(array.shape))
        check(name, stand_in, len(self))
        return array

    def _fetched(self, name: str, values: Any) -> Any:
        array = borrowed(self._gpu, name, values)
        return values if array is None else array.copy_to_host()

    def _sent(self, value: Any) -> Any:
        return arrays.uploaded(self._gpu, value) if isinstance(value, np.ndarray) else value

    def _seats(self, seats: ArrayLike, low: int = 0) -> Ints:
        return super()._seats(self._fetched("seats", seats), low)

    def _chosen(self, rows: ArrayLike) -> Ints:
        return super()._chosen(self._fetched("rows", rows))

    def _output(self, out: Step | None) -> Step:
        if out is None:
            return super()._output(None)
        self._outputs(out)
        return out

    def _outputs(self, out: Step) -> tuple[DeviceArray, ...]:
        """The caller's arrays, if a kernel may write into them."""
        check_step(out := self._borrowed(out), self._forms, ON_GPU)
        return tuple(arrays_of(out))

    def _borrowed(self, out: Step) -> Step:
        """What is no step, or not on the GPU, is left for `check_step` to name."""
        if not isinstance(out, Step):
            return out
        pairs = zip(self._forms, arrays_of(out), strict=True)
        return Step(*(self._to_write(f"out.{name}", array) for name, array in pairs))

    def _to_write(self, name: str, values: Any) -> Any:
        array = borrowed(self._gpu, name, values, to_write=True)
        return values if array is None else array

    def _bytes_to_write(self, out: Any, shape: tuple[int, ...], alignment: int) -> DeviceArray:
        if (array := borrowed(self._gpu, "out", out, to_write=True)) is None:
            raise TypeError(f"out must be an array on the GPU, not {type(out).__name__}")
        if array.dtype != np.int8:
            raise TypeError(f"out must have dtype int8, not {array.dtype}")
        if array.shape != shape:
            raise ValueError(f"out must have shape {shape}, not {array.shape}")
        if array._layout != "C" or array._address % alignment:
            raise ValueError("out must be aligned and C-contiguous")
        return array

    def _next_stream(self) -> tuple[int, int]:
        self.wait()  # which may raise, and then no random numbers have been used up
        return super()._next_stream()

    def _step(self, actions: Any, active: Any, out: Step) -> Step:
        self.wait()
        _ = self._all_rows  # now, as a CUDA graph cannot capture its upload
        given = self._sent(actions), self._sent(active), arrays_of(self._borrowed(out))
        self._queue_step(*given, DEFAULT_STREAM, all_or_none=True)
        self._verdict.check()
        self._untouched = False
        return out

    def _queue_step(
        self,
        actions: DeviceArray,
        active: DeviceArray,
        outputs: tuple[DeviceArray, ...],
        stream: int,
        all_or_none: bool,
    ) -> None:
        queue, states, admitted = self._launches.queue, self._states, self._admitted
        refusals, lowest_row = self._verdict.refusals, self._verdict.lowest_row
        given = as_bytes(actions), actions.dtype.kind == "i", as_bytes(active)
        queue("admit", states, given, admitted, refusals, lowest_row, stream=stream)
        moves, name = (*admitted, self._autoreset), "journal_step" if self._journal else "step"
        arguments = (moves, outputs, self._journal.arrays) if self._journal else (*moves, outputs)
        results = outputs, lowest_row, all_or_none
        queue(name, states, self._options, arguments, *results, stream=stream)

    def _run_long(self, driver: str, *args: Any) -> int:
        """In one launch, as each table has a thread of its own."""
        if driver == "journal_playouts":
            args += (np.zeros(len(self), np.int32),)  # its progress
        return int(sum(self._run(driver, *args)))

    def _run(self, driver: str, *args: Any) -> list[Any]:
        self.wait()
        sent = tuple(map(self._sent, args))
        counts = [arrays.zeros(self._gpu, (1,), np.int64)] if "playouts" in driver else []
        self._launches.queue(driver, self._states, sent, *counts)
        self._gpu.synchronize()
        return [arrays.downloaded(count)[0] for count in counts]

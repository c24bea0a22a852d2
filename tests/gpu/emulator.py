"""A `Gpu` that runs the kernels' PTX on the CPU. It needs numba-cuda and a C compiler.

Like a real one, it runs nothing until somebody waits, and refuses all but launches while a graph
is captured.
"""

import ctypes
import subprocess
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from weakref import WeakSet, WeakValueDictionary

import numpy as np

from cardenvs.play.gpu.protocol import DEFAULT_STREAM
from tests.gpu.ptx import as_c, parameter_count

_FAULTS = {1: "misaligned address", 2: "illegal address", 3: "threads miss a barrier"}
_ALIGNMENT = 256  # of CUDA's allocations
SIDE_STREAM, STREAMS_A_GPU = 7, 100


class GpuFault(Exception):
    pass


@cache
def ptx_of(spec, name, types):
    from numba import cuda

    from cardenvs.compiler.cuda import OLDEST_GPU
    from cardenvs.play.gpu.kernels import kernel_of

    return cuda.compile_ptx(kernel_of(name), types, cc=OLDEST_GPU)[0]


@cache
def built(ptx):
    with TemporaryDirectory() as folder:
        library = Path(folder, "kernel.so")
        flags = ["-O0", "-w", "-fwrapv", "-shared", "-fPIC", f"-I{Path(__file__).parent}"]
        command = ["cc", *flags, "-xc", "-", "-lm", "-o", library]
        subprocess.run(command, input=as_c(ptx), text=True, check=True)
        launch = ctypes.CDLL(library).launch
    launch.argtypes = [ctypes.c_uint64] * 6
    return launch


def _as_words(parameters):
    bits = (np.float64(p).view(np.int64) if isinstance(p, float) else p for p in parameters)
    return np.fromiter(bits, np.int64)


class EmulatedGpu:
    def __init__(self, number=0):
        self.number, self.neighbours = number, []
        self.calls = []  # the names of the methods and kernels, in order
        self.ptx = {}
        self._blocks = WeakValueDictionary()
        self._lent = WeakSet()  # arrays in another library's memory
        self._queued = []
        self._graph = None

    def free_bytes(self):
        return 2**30

    def allocate(self, size):
        self._called("allocate")
        memory = np.full(size + _ALIGNMENT, 0xA5, np.uint8)
        block = memory[-memory.ctypes.data % _ALIGNMENT :][:size]
        self._blocks[block.ctypes.data] = block
        return block.ctypes.data, block

    def zero(self, address, size):
        self._called("zero")
        self._queued.append((DEFAULT_STREAM, partial(ctypes.memset, address, 0, size)))

    def copy(self, target, source, size):
        self._called("copy")
        self._queued.append((DEFAULT_STREAM, partial(ctypes.memmove, target, source, size)))
        if not (target in self._blocks and source in self._blocks):  # the host takes part
            self.finish(DEFAULT_STREAM)

    def launcher(self, spec, name, types):
        self._called("launcher")
        ptx = self.ptx[name] = ptx_of(spec, name, types)
        expected = parameter_count(ptx)

        def queue(grid, stream, parameters):
            assert len(parameters) == expected
            assert stream != DEFAULT_STREAM or not self.is_capturing(stream)
            self.calls.append(name)
            run = partial(self.run, ptx, _as_words(parameters), grid)
            (self._graph if self.is_capturing(stream) else self._queued).append((stream, run))

        return queue

    def synchronize(self):
        self._called("synchronize")
        for stream in dict(self._queued):
            self.finish(stream)

    def holder_of(self, address):
        for gpu in self.neighbours:
            if any(at <= address < at + block.size for at, block in gpu._blocks.items()):
                return gpu.number
        return self.number

    def is_capturing(self, stream):
        return self._graph is not None and (
            stream == self._captured or (stream == DEFAULT_STREAM and self._is_blocking)
        )

    def owns(self, stream):
        return stream == DEFAULT_STREAM or stream // STREAMS_A_GPU == self.number

    def lend(self, array):
        self._lent.add(array)
        if self._graph is not None:
            self.note(lambda: array)  # a graph keeps its memory
        return array

    def note(self, work):
        """Add another library's work to the graph that is being captured."""
        self._graph.append((self._captured, work))

    def run(self, ptx, parameters, grid):
        own = [(at, block.size) for at, block in self._blocks.items()]
        spans = np.array(own + [(each._address, each.nbytes) for each in self._lent], np.uint64)
        if fault := built(ptx)(parameters.ctypes.data, spans.ctypes.data, len(spans), *grid):
            raise GpuFault(_FAULTS[fault])

    @contextmanager
    def capture(self, stream=SIDE_STREAM, is_blocking=True):
        """Gives a function that replays what was launched on that stream meanwhile.

        PyTorch's streams do not block, and then the default stream works on as if nothing were up.
        """
        graph = self._graph = []
        self._captured, self._is_blocking = stream, is_blocking
        try:
            yield lambda: self._queued.extend(graph)
        finally:
            self._graph = None

    def _called(self, name):
        assert self._graph is None, f"{name} is not allowed while a graph is captured"
        self.calls.append(name)

    def finish(self, stream):
        due = [run for each, run in self._queued if each == stream]
        self._queued = [entry for entry in self._queued if entry[0] != stream]
        for run in due:
            run()


class IdleGpu(EmulatedGpu):
    """Notes its launches, and runs none."""

    def launcher(self, spec, name, types):
        return lambda grid, stream, parameters: self.calls.append((name, stream))

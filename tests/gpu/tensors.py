"""PyTorch's side of the emulated GPU, whose memory is the host's: tensors on the CPU stand in."""

import ctypes
from contextlib import contextmanager, nullcontext
from functools import partial

import numpy as np
import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map_only

from cardagents.rollouts import on_device
from cardagents.training import graphs
from cardenvs.play.gpu.protocol import DEFAULT_STREAM
from cardenvs.play.gpu.queue import Queue
from tests.gpu.emulator import SIDE_STREAM


class EmulatedMemory(on_device.DeviceMemory):
    """These tensors never lag behind, so a kernel on their stream must run at once too."""

    def __init__(self, gpu):
        super().__init__(torch.device("cpu"), queue := Queue("cuda"))
        self.gpu, array = gpu, queue.array
        queue.array = lambda *about: gpu.lend(array(*about))

    def shared(self, array):
        memory = (ctypes.c_char * array.nbytes).from_address(array._address)
        memory.owner = array
        return torch.from_numpy(np.frombuffer(memory, array.dtype).reshape(array.shape))

    def run(self, function, spec, rows, *arguments):
        lent = self._lent(arguments)  # which must live until the kernel has run
        super().run(function, spec, rows, *lent)
        self.gpu.finish(DEFAULT_STREAM)


def install_torch(monkeypatch, gpu):
    memory, is_capturing = EmulatedMemory(gpu), partial(gpu.is_capturing, SIDE_STREAM)
    monkeypatch.setattr(on_device, "memory_on", lambda device: memory)
    monkeypatch.setattr(torch.cuda, "is_current_stream_capturing", is_capturing)
    monkeypatch.setattr(torch.cuda, "current_stream", lambda device: SIDE_STREAM * is_capturing())
    monkeypatch.setattr(graphs, "aside", nullcontext)
    monkeypatch.setattr(graphs, "recording", partial(captured, gpu))


class _Recording(TorchDispatchMode):
    """Nothing is computed. Meta tensors give the shapes, and raise where those depend on data."""

    def __init__(self, gpu):
        super().__init__()
        self.gpu = gpu

    def __torch_dispatch__(self, operation, types, arguments=(), keywords=None):
        run = partial(operation, *arguments, **(keywords := keywords or {}))
        if operation is torch.ops.aten.lift_fresh.default:
            assert not arguments[0].ndim, "a copy from the host cannot be captured"
        if operation.is_view or operation is torch.ops.aten.promote_types.default:
            return run()
        if operation._schema.is_mutable and not operation._schema.returns:  # an optimiser's
            return self.gpu.note(run)
        if "index" in operation.name():
            kinds = [getattr(each, "dtype", None) for each in tree_leaves(arguments[1])]
            assert torch.bool not in kinds, "a GPU would count the mask's entries"
        given, named = tree_map_only(torch.Tensor, lambda t: t.to("meta"), (arguments, keywords))
        shapes = operation(*given, **named | ({"device": "meta"} if "device" in named else {}))
        if operation._schema.is_mutable:
            self.gpu.note(run)
            return keywords.get("out", arguments[0])
        outputs = tree_map_only(torch.Tensor, lambda t: torch.empty_like(t, device="cpu"), shapes)
        self.gpu.note(lambda: torch._foreach_copy_(tree_leaves(outputs), tree_leaves(run())))
        return outputs


@contextmanager
def captured(gpu):
    """Gives the function that replays the graph, of the emulated GPU or of a real one."""
    if not hasattr(gpu, "capture"):
        with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
            yield graph.replay
        return
    with gpu.capture(is_blocking=False) as replay, _Recording(gpu):
        yield torch.no_grad()(lambda: (replay(), gpu.finish(SIDE_STREAM)))

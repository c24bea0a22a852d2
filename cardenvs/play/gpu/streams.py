"""The stream on which a step is queued.

A launch on a stream that is not capturing runs at once, and is silently left out of the graph. CUDA
cannot list the streams that are capturing, so the libraries that the program has loaded are asked.
"""

import sys
from typing import Any

from cardenvs.play.gpu.protocol import DEFAULT_STREAM, Gpu


def stream_for(gpu: Gpu, stream: Any) -> int:
    """The handle of the caller's stream, or else of the one on which the caller's work goes."""
    torch = sys.modules.get("torch")
    if torch and not torch.cuda.is_initialized():
        torch = None
    handle = _current(gpu, torch) if stream is None else _given(gpu, stream)
    if handle == DEFAULT_STREAM and gpu.is_capturing(handle):
        raise ValueError("a CUDA graph is being captured: pass its stream to step_async as stream")
    if torch and torch.cuda.is_current_stream_capturing():
        if (number := torch.cuda.current_device()) != gpu.number:
            raise ValueError(
                f"a CUDA graph is being captured on cuda:{number}, but the batch lies on "
                f"cuda:{gpu.number}: capture it on a stream of that GPU"
            )
        if not gpu.is_capturing(handle):
            raise ValueError(
                "a CUDA graph is being captured on another stream, and would miss this step: "
                "pass stream=torch.cuda.current_stream()"
            )
    return handle


def _current(gpu: Gpu, torch: Any) -> int:
    handles = set()
    if torch:
        handles.add(int(torch.cuda.current_stream(gpu.number).cuda_stream))
    if cupy := sys.modules.get("cupy"):
        handles.add(int(cupy.cuda.get_current_stream(gpu.number).ptr))
    handles.discard(DEFAULT_STREAM)
    if len(handles) > 1:
        raise ValueError("PyTorch and CuPy each have another current stream: pass one as stream")
    return handles.pop() if handles else DEFAULT_STREAM


def _given(gpu: Gpu, stream: Any) -> int:
    if hasattr(stream, "__cuda_stream__"):
        handle = int(stream.__cuda_stream__()[1])
    else:
        handle = getattr(stream, "cuda_stream", stream)  # as in older versions of torch
    if type(handle) is not int or handle < 0:
        raise TypeError(f"stream must be a CUDA stream or its handle, not {stream!r}")
    if not gpu.owns(handle):
        raise ValueError(f"stream must belong to the batch's GPU, cuda:{gpu.number}")
    return handle

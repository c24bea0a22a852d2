"""`cuda_driver.py` with the true numba-cuda and cuda-core, over a stand-in for NVIDIA's driver."""

import ctypes
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import cardenvs
from cardagents.rollouts.decisions import Estimates
from cardagents.rollouts.threads import write_advantages
from cardenvs.play.gpu.queue import Queue

pytestmark = pytest.mark.slow


def test_two_gpus(tmp_path):
    pytest.importorskip("numba_cuda")
    source = Path(__file__).with_name("two_gpus.c")
    build = ["cc", "-w", "-shared", "-fPIC", "-Wl,-soname,libcuda.so.1", source, "-ldl", "-o"]
    subprocess.run([*build, tmp_path / "libcuda.so.1"], check=True)
    (tmp_path / "libcuda.so").symlink_to("libcuda.so.1")
    variables = os.environ | {"LD_LIBRARY_PATH": str(tmp_path)}
    subprocess.run([sys.executable, "-m", __name__], env=variables, check=True)


def use_two_gpus():
    from numba import cuda
    from numba.cuda.cudadrv.driver import driver

    books, game = ctypes.CDLL("libcuda.so.1"), cardenvs.load("leduc")
    launches = (ctypes.c_long * 2).in_dll(books, "launches")
    stream, captured = (ctypes.c_long.in_dll(books, name) for name in ("last_stream", "captured"))

    first = cuda.current_context().handle
    batch = game.batch(4, device="cuda:1")
    out = batch.reset()
    batch.step([0] * 4)
    with ThreadPoolExecutor() as pool:  # whose thread has no context
        pool.submit(batch.step, out.player).result()
    assert (batch.device_index, list(launches), driver.cuCtxGetCurrent()) == (1, [0, 8], first)
    with pytest.raises(ValueError, match="no GPU cuda:2, only cuda:0, cuda:1"):
        game.batch(4, device="cuda:2")

    with pytest.raises(ValueError, match="cuda:1, not cuda:0"):
        batch.step(cuda.device_array(4, np.int64))
    with cuda.gpus[1]:
        actions, other = cuda.device_array(4, np.int64), game.batch(4, device="cuda")
    assert other.device_index == 1
    for given, used in ((None, 0), (107, 107)):
        batch.step_async(actions, out=out, stream=given)
        assert stream.value == used
    with pytest.raises(ValueError, match="stream must belong"):
        batch.step_async(actions, out=out, stream=7)

    captured.value = 108
    with pytest.raises(ValueError, match="pass its stream"):
        batch.step_async(actions, out=out)
    batch.step_async(actions, out=out, stream=108)
    assert (stream.value, launches[0], driver.cuCtxGetCurrent()) == (108, 0, first)

    before, queue = launches[1], Queue("cuda:1")
    floats = queue.array(out.rewards._address, (4,), float, out)
    given = Estimates(floats, floats, floats, out.terminated, out.terminated, out.player, 1.0, 0.5)
    queue.run(write_advantages, None, 4, out.player, given, floats, stream=108)
    assert (launches[0], launches[1] - before) == (0, 1)


if __name__ == "__main__":
    use_two_gpus()

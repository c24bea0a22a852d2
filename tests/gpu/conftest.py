from importlib.util import find_spec

import pytest

from cardenvs.play.gpu import device
from tests.gpu.emulator import EmulatedGpu


def has_gpu():
    if not find_spec("numba_cuda"):
        return False
    from numba import cuda

    return cuda.is_available()


@pytest.fixture
def emulator(monkeypatch):
    pytest.importorskip("numba_cuda")
    gpu = EmulatedGpu()
    monkeypatch.setattr(device, "current_gpu", lambda: gpu)
    return gpu


@pytest.fixture
def real_gpu():
    if not has_gpu():
        pytest.skip("needs a GPU")
    return device.current_gpu()


@pytest.fixture(params=["emulator", "real_gpu"])
def gpu(request):
    return request.getfixturevalue(request.param)

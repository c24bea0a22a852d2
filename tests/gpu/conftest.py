from importlib.util import find_spec

import pytest

from cardenvs.play.gpu import device
from cardenvs.play.gpu.protocol import NoSuchGpu
from tests.gpu.emulator import EmulatedGpu


def has_gpu():
    if not find_spec("numba_cuda"):
        return False
    from numba import cuda

    return cuda.is_available()


def install(monkeypatch, *gpus):
    """As the machine's, of which the first is current. Gives the function that chooses another."""

    def numbered(number):
        if number >= len(gpus):
            raise NoSuchGpu(f"there is no GPU cuda:{number}")
        return gpus[number]

    def set_current(number):
        monkeypatch.setattr(device, "current_gpu", lambda: gpus[number])

    for gpu in gpus:
        gpu.neighbours = gpus
    monkeypatch.setattr(device, "numbered_gpu", numbered)
    set_current(0)
    return set_current


@pytest.fixture
def emulator(monkeypatch):
    pytest.importorskip("numba_cuda")
    install(monkeypatch, gpu := EmulatedGpu())
    return gpu


@pytest.fixture
def real_gpu():
    if not has_gpu():
        pytest.skip("needs a GPU")
    return device.current_gpu()


@pytest.fixture(params=["emulator", "real_gpu"])
def gpu(request):
    return request.getfixturevalue(request.param)

"""On which GPU and on which stream a batch works. These tests need no GPU and no numba-cuda."""

import copy
import dataclasses
import pickle
import sys
from types import SimpleNamespace

import numpy as np
import pytest

import cardenvs
from cardenvs.play.gpu.arrays import uploaded
from tests.gpu.conftest import install
from tests.gpu.emulator import SIDE_STREAM, STREAMS_A_GPU, IdleGpu
from tests.gpu.helpers import Foreign

GAME = cardenvs.load("president")


@pytest.fixture
def machine(monkeypatch):
    gpus = IdleGpu(0), IdleGpu(1)
    for library in ("torch", "cupy"):  # which know of the true GPUs only
        monkeypatch.setitem(sys.modules, library, None)
    return SimpleNamespace(gpus=gpus, set_current=install(monkeypatch, *gpus))


def load_torch(monkeypatch, gpu, stream):
    """With this GPU current, and this stream on it."""
    cuda = SimpleNamespace(
        is_initialized=lambda: True,
        current_device=lambda: gpu.number,
        current_stream=lambda number: SimpleNamespace(cuda_stream=stream * (number == gpu.number)),
        is_current_stream_capturing=lambda: gpu.is_capturing(stream),
    )
    monkeypatch.setitem(sys.modules, "torch", SimpleNamespace(cuda=cuda))


def load_cupy(monkeypatch, gpu, stream):
    cuda = SimpleNamespace(get_current_stream=lambda number: SimpleNamespace(ptr=stream))
    monkeypatch.setitem(sys.modules, "cupy", SimpleNamespace(cuda=cuda))


def ready(machine, number):
    batch = GAME.batch(4, device=f"cuda:{number}")
    out = batch.reset()
    machine.gpus[number].calls.clear()
    return batch, out


@pytest.mark.parametrize(("name", "current"), [("cuda:1", 0), ("cuda", 1)])
def test_a_batch_and_its_copies_stay_on_their_gpu(machine, name, current):
    machine.set_current(current)
    batch, table = GAME.batch(4, device=name), GAME.table(0)
    batches = [batch, GAME.batch_from([table], device=name)]
    machine.set_current(0)
    batches += batch.take([1]), copy.copy(batch), copy.deepcopy(batch)
    for each in (*batches, pickle.loads(pickle.dumps(batch))):
        each.step(each.reset().player)
        each.evaluate(0)
        assert (each.device, each.device_index) == ("cuda", 1)
    assert not machine.gpus[0].calls


def test_a_pickle_opens_where_its_gpu_is_not_shown(machine, monkeypatch):
    content = pickle.dumps(GAME.batch(4, device="cuda:1"))
    install(monkeypatch, IdleGpu())
    assert pickle.loads(content).device_index == 0


@pytest.mark.parametrize("method", ["step", "step_async"])
@pytest.mark.parametrize("placed", [uploaded, Foreign])
@pytest.mark.parametrize("name", ["actions", "active", "out.player"])
def test_an_array_on_another_gpu_is_refused(machine, method, placed, name):
    batch, out = ready(machine, 1)
    array = placed(machine.gpus[0], np.zeros(4, bool if name == "active" else np.int64))
    given = {"actions": out.last_action, "out": out}
    given |= {"out": dataclasses.replace(out, player=array)} if "." in name else {name: array}
    with pytest.raises(ValueError, match=f"{name} must lie on the batch's GPU, cuda:1, not cuda:0"):
        getattr(batch, method)(**given)
    assert not machine.gpus[1].calls


@pytest.mark.parametrize("method", ["observe", "resample", "take", "turn"])
def test_so_are_seats_and_rows(machine, method):
    with pytest.raises(ValueError, match="cuda:1, not cuda:0"):
        getattr(ready(machine, 1)[0], method)(Foreign(machine.gpus[0], np.zeros(4, np.int64)))


@pytest.mark.parametrize("load", [load_torch, load_cupy])
@pytest.mark.parametrize("number", [0, 1])
def test_without_a_stream_a_capture_gets_the_step(machine, monkeypatch, load, number):
    (batch, out), gpu = ready(machine, number), machine.gpus[number]
    load(monkeypatch, gpu, stream := SIDE_STREAM + number * STREAMS_A_GPU)
    with gpu.capture(stream, is_blocking=False):
        batch.step_async(out.player, out=out)
    assert gpu.calls == [("admit", stream), ("step", stream)]


@pytest.mark.parametrize(
    ("number", "stream", "cause"),
    [
        (0, 0, "on another stream, and would miss this step"),
        (0, SIDE_STREAM + 1, "on another stream, and would miss this step"),
        (1, None, "captured on cuda:0, but the batch lies on cuda:1"),
        (1, SIDE_STREAM, "stream must belong to the batch's GPU, cuda:1"),
    ],
)
def test_a_step_that_torchs_capture_would_miss_is_refused(
    machine, monkeypatch, number, stream, cause
):
    (batch, out), first = ready(machine, number), machine.gpus[0]
    load_torch(monkeypatch, first, SIDE_STREAM)
    with first.capture(is_blocking=False), pytest.raises(ValueError, match=cause):
        batch.step_async(out.player, out=out, stream=stream)
    assert not machine.gpus[number].calls


def test_a_stream_that_cannot_be_known_is_asked_for(machine, monkeypatch):
    (batch, out), gpu = ready(machine, 0), machine.gpus[0]
    with gpu.capture(), pytest.raises(ValueError, match="pass its stream"):
        batch.step_async(out.player, out=out)
    load_torch(monkeypatch, gpu, SIDE_STREAM)
    load_cupy(monkeypatch, gpu, SIDE_STREAM + 1)
    with pytest.raises(ValueError, match="pass one as stream"):
        batch.step_async(out.player, out=out)
    assert not gpu.calls

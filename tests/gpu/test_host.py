"""The host's side of a batch on the GPU. These tests need neither a GPU nor numba-cuda."""

import copy
import dataclasses
import sys
from types import SimpleNamespace

import numpy as np
import pytest

import cardenvs
from cardenvs.play.gpu.arrays import uploaded
from cardenvs.play.gpu.launches import grid_of
from cardenvs.play.gpu.verdict import refusal_dtype
from tests.gpu.conftest import has_gpu, install
from tests.gpu.emulator import IdleGpu
from tests.gpu.helpers import Foreign

GAME = cardenvs.load("president")


@pytest.fixture
def idle(monkeypatch):
    install(monkeypatch, gpu := IdleGpu())
    return gpu


def misaligned(dtype, start=0, path="the record"):
    """The numbers in a record that a GPU cannot load, in any item of an array of records."""
    if dtype.subdtype:
        return misaligned(dtype.base, start, path)
    if not dtype.names:
        return [path] if start % dtype.itemsize else []
    return [
        found
        for name, (field, offset, *_) in dtype.fields.items()
        for item in (start, start + dtype.itemsize)
        for found in misaligned(field, item + offset, name)
    ]


@pytest.mark.parametrize("game_id", cardenvs.game_ids())
def test_every_field_of_every_record_is_aligned(game_id):
    game = cardenvs.load(game_id)
    for dtype in (game._spec.state_dtype, game._spec.rules_dtype, refusal_dtype(game)):
        assert misaligned(dtype) == []


def test_that_check_sees_into_nested_records_and_later_items():
    packed = np.dtype([("offset", np.int16, 3)])
    assert "offset" in misaligned(np.dtype([("flag", bool), ("at", packed)], align=True))
    assert misaligned(np.dtype([("key", np.int64), ("flag", bool)])) == ["key"]


@pytest.mark.skipif(has_gpu(), reason="needs a machine without a GPU")
def test_without_a_gpu_the_error_says_so():
    pytest.importorskip("numba_cuda")
    with pytest.raises(RuntimeError, match="needs an NVIDIA GPU"):
        GAME.batch(4, device="cuda")


def test_without_numba_cuda_the_error_names_the_extras(monkeypatch):
    monkeypatch.setitem(sys.modules, "numba_cuda", None)
    with pytest.raises(ModuleNotFoundError, match=r"cardenvs\[cuda12\] or cardenvs\[cuda13\]"):
        GAME.batch(4, device="cuda")


def test_the_names_of_devices(idle):
    names = "cpu", "cuda", "cuda:0"
    assert [GAME.batch(4, device=name).device for name in names] == ["cpu", "cuda", "cuda"]
    with pytest.raises(ValueError, match="no GPU cuda:1"):
        GAME.batch(4, device="cuda:1")
    for name in ("tpu", "gpu", "cuda:", None, 0):
        with pytest.raises(ValueError, match="device accepts cpu or cuda"):
            GAME.batch(4, device=name)


@pytest.mark.parametrize(
    ("kernel", "sizes", "grid"),
    [
        ("admit", (33, 501, 60), (2, 32, 0)),
        ("step", (1, 501, 60), (1, 32, 32 * 561)),
        ("step", (64, 1500, 36), (2, 32, 48 * 1024)),
        ("step", (64, 1500, 37), (4, 16, 16 * 1537)),
        ("step", (9, 9001, 10), (3, 4, 36_016 + 40)),
    ],
)
def test_a_block_has_as_many_tables_as_fit_into_shared_memory(kernel, sizes, grid):
    assert grid_of(kernel, *sizes) == grid


def test_what_cannot_fit_is_refused(idle):
    with pytest.raises(ValueError, match="49,152 bytes together, not 50,010"):
        grid_of("step", 1, 50_000, 10)
    with pytest.raises(MemoryError, match=r"2,000,000 tables on the GPU would need .* 1\.0 GiB"):
        GAME.batch(2_000_000, device="cuda")
    assert not idle.calls


@pytest.mark.parametrize(
    ("stream", "handle"),
    [
        (None, 0),
        (77, 77),
        (SimpleNamespace(cuda_stream=77), 77),
        (SimpleNamespace(__cuda_stream__=lambda: (0, 77)), 77),
    ],
)
def test_a_queued_step_is_two_launches_on_the_callers_stream(idle, stream, handle):
    batch = GAME.batch(4, device="cuda")
    out = batch.reset()
    idle.calls.clear()
    batch.step_async(out.player, out=out, stream=stream)
    assert idle.calls == [("admit", handle), ("step", handle)]


def ints(*shape):
    return np.zeros(shape, np.int64)


@pytest.mark.parametrize("method", ["step", "step_async"])
@pytest.mark.parametrize(
    ("name", "values", "interface", "cause"),
    [
        ("actions", np.zeros(4), {}, "actions must be integers"),
        ("actions", np.zeros(4, bool), {}, "actions must be integers"),
        ("actions", np.zeros(4, ">i4"), {}, "actions must be a plain array"),
        ("actions", ints(4), {"mask": ints(4)}, "actions must be a plain array"),
        ("actions", ints(3), {}, r"actions must have shape \(4,\)"),
        ("actions", ints(4, 1), {}, r"actions must have shape \(4,\)"),
        ("actions", ints(), {}, r"actions must have shape \(4,\)"),
        ("active", ints(4), {}, "active must be a mask of bools"),
        ("active", np.zeros(5, bool), {}, r"active must have shape \(4,\)"),
        ("player", np.zeros(4, np.int32), {}, "out.player must have dtype int64"),
        ("player", ints(5), {}, r"out.player must have shape \(4,\)"),
        ("player", ints(8)[::2], {}, "out.player must be .* C-contiguous"),
        ("player", np.zeros(33, np.int8)[1:].view(np.int64), {}, "out.player must be .*aligned"),
        ("player", ints(4), {"data": (256, True)}, "out.player must be writable"),
    ],
)
def test_a_bad_array_is_refused_before_any_launch(idle, method, name, values, interface, cause):
    batch = GAME.batch(4, device="cuda")
    out, bad = batch.reset(), {name: Foreign(idle, values, **interface)}
    given = {"actions": out.last_action, "out": out}
    given |= {"out": dataclasses.replace(out, **bad)} if name == "player" else bad
    idle.calls.clear()
    with pytest.raises((TypeError, ValueError), match=cause):
        getattr(batch, method)(**given)
    assert not idle.calls


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda b, out: b.step([0] * 4, out=GAME.batch(4).reset()), "observation must be an array"),
        (lambda b, out: b.reset(out=dataclasses.replace(out, player=out.last_action)), "share"),
        (lambda b, out: b.step_async(out.player, out=None), "out must be a Step"),
        (lambda b, out: b.step_async(ints(4), out=out), "actions on the GPU only"),
        (lambda b, out: b.step_async(out.player, out=out, active=[True] * 4), "active on the GPU"),
        (lambda b, out: b.step_async(out.player, out=out, stream="main"), "stream must be"),
        (lambda b, out: b.observe(uploaded(b._gpu, ints(4) + 9)), r"seats\[0\] is 9"),
        (lambda b, out: copy.deepcopy(out), "copy_to_host"),
        (lambda b, out: b.events(), "keeps no events"),
        (lambda b, out: b.events_async(out=out.observation), "keeps no events"),
        (lambda b, out: b.state_async(out=ints(4)), "out must be an array on the GPU"),
        (lambda b, out: b.state_async(out=out.player), "out must have dtype int8"),
        (lambda b, out: b.state_async(out=out.observation), r"shape \(4, 264\), not \(4, 224\)"),
        (lambda b, out: b.state_async(out=Foreign(b._gpu, np.zeros((8, 264), "b")[::2])), "contig"),
        (lambda b, out: GAME.batch(4, device="cuda", starts=[GAME.deck]), "on the CPU"),
    ],
)
def test_other_bad_input_is_refused_with_its_cause(idle, call, cause):
    batch = GAME.batch(4, device="cuda")
    with pytest.raises((TypeError, ValueError), match=cause):
        call(batch, batch.reset())


def test_an_array_is_reused_only_once_nobody_holds_it(idle):
    def address(array):
        return array.__cuda_array_interface__["data"][0]

    batch = GAME.batch(4, device="cuda")
    held = batch.reset().observation
    first = address(held)
    assert first not in [address(batch.reset().observation) for _ in range(4)]
    del held
    assert address(batch.reset().observation) == first


def test_numpy_takes_an_array_as_a_copy(idle):
    values = np.arange(6.0).reshape(2, 3)
    np.testing.assert_array_equal(np.asarray(uploaded(idle, values)), values, strict=True)

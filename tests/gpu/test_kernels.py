"""What the PTX and the emulator show, where there is no GPU."""

import copy
import re

import numpy as np
import pytest

import cardenvs
from cardenvs.play.gpu.arrays import upload, uploaded
from cardenvs.play.gpu.protocol import Grid
from tests.gpu.emulator import SIDE_STREAM, GpuFault
from tests.gpu.helpers import TABLES, assert_all_assemble, assert_same, twins

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("game_id", cardenvs.game_ids())
def test_every_kernel_of_every_registered_game_compiles_and_assembles(game_id, emulator):
    from cardenvs.play.gpu.kernels import KERNELS

    cpu, device = twins(cardenvs.load(game_id), moves=3)
    assert_same(cpu.observe(0), device.observe(0))
    assert_same(cpu.state(), device.state())
    assert_same(cpu.evaluate(seed=0), device.evaluate(seed=0))
    assert cpu.playouts() == device.playouts()
    assert emulator.ptx.keys() == {name for name in KERNELS if not re.match("journal|events", name)}
    assert_all_assemble(emulator)
    for wide_access in ("ld.shared.v4.u32", "st.global.v4.u32"):
        assert wide_access in emulator.ptx["step"]


@pytest.mark.parametrize(("offset", "fault"), [(1, "misaligned"), (8, "illegal"), (-4, "illegal")])
def test_the_emulator_notices_a_bad_address(emulator, offset, fault):
    ptx = "{\nld.param.u64 %rd1, [k_param_0];\nst.global.u32 [%rd1], 5;\nret;\n}"
    address, block = emulator.allocate(8)
    emulator.run(ptx, np.array([address + 4]), Grid(1, 1, 0))
    assert block.view(np.int32)[1] == 5
    with pytest.raises(GpuFault, match=fault):
        emulator.run(ptx, np.array([address + offset]), Grid(1, 1, 0))


def test_a_step_binds_allocates_and_uploads_nothing(default_game, emulator):
    _, device = twins(default_game, moves=3)
    emulator.calls.clear()
    device.step(device.random_actions())
    work = [call for call in emulator.calls if call != "synchronize"]
    assert work == ["random_actions", "admit", "step", "copy"]


def test_a_call_that_waits_comes_after_a_step_on_another_stream(default_game, emulator):
    cpu, device = twins(default_game)
    out, actions = device.reset(), device.random_actions()
    emulator.calls.clear()
    device.step_async(actions, out=out, stream=SIDE_STREAM)
    assert emulator.calls == ["admit", "step"]
    assert_same(cpu.step(cpu.random_actions()).action_mask, out.action_mask)
    device.step_async(upload(chosen := cpu.random_actions(), actions), out=out, stream=SIDE_STREAM)
    cpu.step(chosen)
    assert_same(cpu.state(), device.state())


def test_a_graph_can_capture_a_queued_step_right_after_a_reset(default_game, emulator):
    cpu, device = twins(default_game)
    cpu.reset()
    out, actions = device.reset(), uploaded(emulator, np.zeros(TABLES, np.int32))
    with emulator.capture() as replay:
        device.step_async(actions, out=out, stream=SIDE_STREAM)
    for number in range(20):
        upload(chosen := cpu.random_actions(), actions)
        replay()
        assert_same(cpu.step(chosen), out)
        if number % 6 == 0:  # the graph must still find the tables
            for batch in (cpu, device):
                batch.resample(0, seed=1) if number else batch.reset(seed=2)
    upload(np.full(TABLES, -1), actions)
    replay()
    with pytest.raises(cardenvs.IllegalAction, match="row 0"):
        device.wait()


def test_a_graph_can_capture_the_state_and_the_events(emulator):
    cpu, device = twins(cardenvs.load("leduc"), events=5)
    cpu.reset()
    out, state, events = device.reset(), device.state(), device.events()
    actions = uploaded(emulator, np.zeros(TABLES, np.int32))
    with emulator.capture() as replay:
        device.step_async(actions, out=out, stream=SIDE_STREAM)
        device.state_async(out=state, stream=SIDE_STREAM)
        device.events_async(out=events, stream=SIDE_STREAM)
    for number in range(9):
        upload(chosen := cpu.random_actions(), actions)
        replay()
        assert_same(cpu.step(chosen), out)
        assert_same(cpu.state(), state)
        assert_same(cpu.events(), events)
        if number == 4:  # the graph must still find the journal
            for batch in (cpu, device):
                batch.resample(0, seed=1)


def test_a_graph_can_capture_a_step_of_a_copy(default_game, emulator):
    cpu, device = twins(default_game)
    out, actions, nobody = device.reset(), device.random_actions(), np.zeros(TABLES, bool)
    twin = copy.copy(device)
    # The original moves on at once, on a stream that does not wait for the copy.
    device.step_async(actions, out=out, stream=SIDE_STREAM)
    emulator.finish(SIDE_STREAM)
    twin.step(actions, active=nobody, out=out)
    with emulator.capture() as replay:
        twin.step_async(actions, out=out, stream=SIDE_STREAM)
    replay()
    assert_same(cpu.step(cpu.random_actions()), out)


def test_the_benchmark_runs(emulator, monkeypatch, capsys):
    pytest.importorskip("pgx")
    from benchmarks import gpu, peers

    on_cpu = peers.jax_device("cpu")
    monkeypatch.setattr(peers, "jax_device", lambda platform: on_cpu)
    monkeypatch.setattr(gpu, "OPTIONS", {"shithead": {}})
    gpu.main([3, 40], repeats=1, seconds=0.01)
    rows = [line.split(" | ")[:2] for line in capsys.readouterr().out.splitlines()[-3:]]
    assert rows[1:] == [["| Shithead", "playouts"], ["| Pgx leduc_holdem", "stepping"]]

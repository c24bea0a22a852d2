"""A batch on the GPU equals one on the CPU, byte for byte: in the emulator, and on a real one."""

import copy
import pickle

import numpy as np
import pytest

import cardenvs
from cardenvs import Batch
from cardenvs.play.gpu import launches
from cardenvs.play.gpu.arrays import upload, uploaded
from cardenvs.play.step import arrays_of
from tests.common.helpers import an_illegal_action, positions
from tests.gpu.helpers import TABLES, Foreign, assert_all_assemble, assert_same, twins

pytestmark = pytest.mark.slow


def test_every_step_is_the_same(game, gpu):
    (cpu, device), rng = twins(game), np.random.default_rng(0)
    assert_same(cpu.reset(), device.reset())
    for number in range(300):
        actions, on_gpu = cpu.random_actions(), device.random_actions()
        assert_same(actions, on_gpu)
        active = rng.random(TABLES) < 0.7 if number % 5 == 0 else None
        assert_same(cpu.step(actions, active=active), device.step(on_gpu, active=active))
        if number % 100 == 50:
            seats = rng.integers(game.num_players, size=TABLES)
            assert_same(cpu.observe(seats), device.observe(seats))
            assert_same(cpu.state(), device.state())
            assert_same(cpu.evaluate(seed=number), device.evaluate(seed=number))
    assert cpu.playouts() == device.playouts()
    assert_same(cpu.state(), device.state())
    assert_same(cpu.reset(), device.reset())
    assert_same(cpu.reset(seed=8), device.reset(seed=8))


def assert_events_are_the_same(game, window):
    (cpu, device), rng = twins(game, events=window), np.random.default_rng(0)
    for number in range(120):
        active = rng.random(TABLES) < 0.9
        assert_same(*(b.step(b.random_actions(), active=active) for b in (cpu, device)))
        seats = rng.integers(-1, game.num_players, size=TABLES) if number % 2 else None
        assert_same(cpu.events(seats), device.events(seats))
    assert cpu.playouts() == device.playouts()
    assert_same(cpu.events(), device.events())
    assert_same(*(batch.step(batch.random_actions()) for batch in (cpu, device)))
    assert_same(cpu.reset(rows=[3, 9]), device.reset(rows=[3, 9]))
    assert_same(cpu.events(1), device.events(1))


@pytest.mark.parametrize("window", [3, 20, 64])
def test_events_are_the_same(gpu, window):
    assert_events_are_the_same(cardenvs.load("leduc", rounds=9), window)


def test_their_kernels_assemble(emulator):
    assert_events_are_the_same(cardenvs.load("leduc"), 8)
    assert {"journal_step", "journal_restart", "journal_playouts", "events"} < emulator.ptx.keys()
    assert_all_assemble(emulator)


def test_so_they_are_in_every_game(game, real_gpu):
    assert_events_are_the_same(game, 64)


def test_events_follow_the_tables_through_the_cpu(gpu):
    game = cardenvs.load("leduc", rounds=9)
    cpu, device = twins(game, moves=10, events=16)
    assert np.array_equal(cpu.turn([5, 2]).events, device.turn([5, 2]).events)
    assert_same(cpu.take([7, 1]).events(), device.take([7, 1]).events())
    tables = [table.copy() for table in positions(game.table(0))][5:8]
    assert_same(*(game.batch_from(tables, 2, device=d, events=9).events() for d in ("cpu", "cuda")))
    for batch in (cpu, device):
        batch.resample(1, seed=4)
    clones = copy.copy(device), copy.deepcopy(device), pickle.loads(pickle.dumps(device)), device
    expected = cpu.step(actions := cpu.random_actions())
    for clone in clones:
        assert_same(expected, clone.step(actions))
        assert_same(cpu.events(0), clone.events(0))


def test_many_tables(default_game, real_gpu):
    cpu, device = twins(default_game, moves=100, tables=100_001)
    assert_same(cpu.step(cpu.random_actions()), device.step(device.random_actions()))
    assert cpu.playouts() == device.playouts()


def test_rows_too_long_for_a_whole_warp(default_game, gpu, monkeypatch):
    row = default_game.observation_size + default_game.num_actions
    monkeypatch.setattr(launches, "_SHARED_BYTES_A_BLOCK", 5 * row)
    cpu, device = twins(default_game, moves=5)
    assert_same(cpu.step(cpu.random_actions()), device.step(device.random_actions()))


def test_what_goes_through_the_cpu(default_game, gpu):
    cpu, device = twins(default_game, moves=20)
    assert np.array_equal(cpu.turn([5, 2]).observation, device.turn([5, 2]).observation)
    rows = np.array([1, 0, 7, 0, 7])[::-2]
    assert_same(cpu.take(rows).state(), device.take(Foreign(gpu, rows)).state())
    seats = np.arange(TABLES) % 2
    cpu.resample(seats, seed=4)
    device.resample(Foreign(gpu, seats), seed=4)
    clones = copy.copy(device), copy.deepcopy(device), pickle.loads(pickle.dumps(device)), device
    expected = cpu.step(cpu.random_actions())
    for clone in clones:
        assert clone.device == "cuda"
        assert_same(expected, clone.step(clone.random_actions()))


def test_a_batch_from_tables(default_game, gpu):
    tables = [table.copy() for table in positions(default_game.table(0))]
    tables = [tables[0], tables[len(tables) // 2], tables[-1]]
    cpu, device = (default_game.batch_from(tables, 15, device=name) for name in ("cpu", "cuda"))
    assert_same(cpu.step(cpu.random_actions()), device.step(device.random_actions()))
    assert cpu.playouts() == device.playouts()
    assert_same(cpu.state(), device.state())


def test_tables_that_stay_finished_until_they_are_reset(default_game, gpu):
    cpu, device = (default_game.batch(6, 0, device=d, autoreset=False) for d in ("cpu", "cuda"))
    assert_same(cpu.evaluate(0, agent="heuristic"), device.evaluate(0, agent="heuristic"))
    assert cpu.playouts() == device.playouts()
    assert_same(cpu.observe(1), device.observe(1))
    assert_same(step := cpu.reset(rows=[1, 4]), device.reset(rows=[1, 4]))
    assert np.flatnonzero(step.player >= 0).tolist() == [1, 4]


def test_returned_arrays_never_change(default_game, gpu):
    cpu, device = twins(default_game)
    expected, kept = cpu.reset(), arrays_of(device.reset())
    for _ in range(5):
        device.step(device.random_actions())
    assert_same(expected, cardenvs.Step(*kept))


def test_actions_come_in_any_integer_form(default_game, gpu):
    cpu, device = twins(default_game)
    kinds = [kind for kind in "bBhHiIqQ" if np.iinfo(kind).max >= default_game.num_actions]
    forms = [
        *(lambda a, kind=kind: Foreign(gpu, a.astype(kind)) for kind in kinds),
        lambda actions: Foreign(gpu, actions.astype(np.int16).repeat(3)[1::3]),
        lambda actions: Foreign(gpu, actions[::-1].copy()[::-1]),
        lambda actions: actions.tolist(),
        lambda actions: actions.astype(">u2"),
    ]
    for convert in forms:
        actions, active = cpu.random_actions(), (np.arange(2 * TABLES) % 3 > 0)[::2]
        step = device.step(convert(actions), active=Foreign(gpu, active))
        assert_same(cpu.step(actions, active=active), step)


@pytest.mark.parametrize("offset", [0, 1, 8, 16])
def test_out_may_start_anywhere_and_nothing_beside_it_is_written(default_game, gpu, offset):
    cpu, device = twins(default_game)
    views = []
    for array in arrays_of(cpu.reset()):
        room = np.ones(array.size + 40, array.dtype)
        views.append(room[offset : offset + array.size].reshape(array.shape))
    out = cardenvs.Step(*(Foreign(gpu, view) for view in views))
    expected = cpu.step(cpu.random_actions())
    assert device.step(device.random_actions(), out=out) is out
    for view, array, written in zip(views, arrays_of(expected), arrays_of(out), strict=True):
        view[...] = array
        assert written.whole.copy_to_host().tobytes() == view.base.tobytes()


def test_out_may_hold_the_actions(default_game, gpu):
    cpu, device = twins(default_game)
    out, actions = device.reset(), cpu.random_actions()
    assert_same(cpu.step(actions), device.step(upload(actions, out.last_action), out=out))


def test_an_illegal_action_changes_no_row(default_game, gpu):
    cpu, device = twins(default_game, moves=9)
    good, mask = cpu.random_actions(), cpu.turn().action_mask[11]
    wrongs = an_illegal_action(default_game, mask), -1, 128, 2**40, -(2**63)
    for wrong in (*map(np.int64, wrongs), np.int8(-3), np.uint8(253), np.uint64(2**64 - 1)):
        actions = good.astype(wrong.dtype)
        actions[[70, 11, 40]] = wrong
        with pytest.raises(cardenvs.IllegalAction, match="row 11") as expected:
            cpu.step(actions)
        with pytest.raises(cardenvs.IllegalAction) as error:
            device.step(uploaded(gpu, actions))
        assert str(error.value) == str(expected.value)
    assert_same(cpu.step(good), device.step(good))


def test_an_illegal_action_in_a_queued_step_leaves_its_table_standing(default_game, gpu):
    cpu, device = twins(default_game)
    out, actions, others = device.reset(), cpu.random_actions(), np.arange(TABLES) % 30 != 11
    actions[~others] = -5
    with pytest.raises(cardenvs.IllegalAction) as expected:
        cpu.step(actions)
    device.step_async(first := uploaded(gpu, actions), out=out)
    assert_same(cpu.step(actions, active=others), out)
    # The message tells of the table as it was then.
    device.step_async(upload(actions := cpu.random_actions(), first), out=out)
    with pytest.raises(cardenvs.IllegalAction) as error:
        device.wait()
    assert str(error.value) == str(expected.value)
    device.wait()
    assert_same(cpu.step(actions), out)


@pytest.mark.parametrize(
    "call", [Batch.state, Batch.reset, Batch.random_actions, copy.copy, pickle.dumps]
)
def test_every_call_that_waits_raises_a_queued_illegal_action(default_game, gpu, call):
    cpu, device = twins(default_game)
    wrong, out = uploaded(gpu, np.full(TABLES, -1)), device.reset()
    device.step_async(wrong, out=out)
    with pytest.raises(cardenvs.IllegalAction, match="row 0"):
        call(device)
    assert_same(cpu.state(), device.state())
    assert_same(cpu.random_actions(), device.random_actions())

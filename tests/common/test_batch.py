import dataclasses

import numpy as np
import pytest
from numba.core import event

import cardenvs
from tests.common.helpers import an_illegal_action, arrays, assert_same_step, in_mid_game


def test_a_step_has_the_documented_arrays(game):
    forms = {name: (a.shape, a.dtype) for name, a in arrays(game.batch(3, 0).reset()).items()}
    assert forms == {
        "observation": ((3, game.observation_size), np.int8),
        "action_mask": ((3, game.num_actions), np.int8),
        "player": ((3,), np.int64),
        "rewards": ((3, game.num_players), np.float64),
        "terminated": ((3,), np.bool_),
        "last_action": ((3,), np.int64),
    }


@pytest.mark.compiles_more
def test_returned_arrays_never_change(default_game):
    batch, step = in_mid_game(default_game)
    before = cardenvs.Step(**arrays(step))
    for _ in range(5):
        batch.step(batch.random_actions())
    batch.playouts()
    batch.reset()
    assert_same_step(step, before)


def test_writing_into_returned_arrays_harms_nothing(default_game):
    (batch, step), (twin, _) = in_mid_game(default_game), in_mid_game(default_game)
    turn = batch.turn()
    for array in (*vars(step).values(), turn.seat, turn.row):
        array.fill(100)
    assert np.array_equal(turn.observation, twin.turn().observation)
    assert_same_step(batch.step(batch.random_actions()), twin.step(twin.random_actions()))


def test_out_receives_what_fresh_arrays_would(game):
    (batch, out), (twin, _) = in_mid_game(game), in_mid_game(game)
    observation = out.observation
    for _ in range(60):
        out.last_action[:] = actions = batch.random_actions()
        assert batch.step(out.last_action, out=out) is out
        assert_same_step(out, twin.step(actions))
    assert out.observation is observation


def read_only(array):
    array.flags.writeable = False
    return array


@pytest.mark.parametrize(
    ("name", "spoil", "cause"),
    [
        ("observation", lambda step: step.observation[:-1], "shape"),
        ("observation", lambda step: np.asfortranarray(step.observation), "contiguous"),
        ("action_mask", lambda step: step.action_mask.astype(bool), "dtype int8"),
        ("rewards", lambda step: step.rewards.astype(np.float32), "dtype float64"),
        ("rewards", lambda step: read_only(step.rewards), "writable"),
        ("terminated", lambda step: step.terminated.tolist(), "NumPy array"),
        ("player", lambda step: np.ma.array(step.player), "plain NumPy array"),
        ("last_action", lambda step: step.player, "share memory"),
    ],
)
def test_a_bad_out_is_refused(default_game, name, spoil, cause):
    batch, step = in_mid_game(default_game)
    before, out = batch.state(), dataclasses.replace(step, **{name: spoil(step)})
    with pytest.raises((TypeError, ValueError), match=f"out.{name} .*{cause}"):
        batch.step(batch.random_actions(), out=out)
    assert np.array_equal(batch.state(), before)


def test_an_illegal_action_changes_no_row(game):
    batch, step = in_mid_game(game)
    before, actions = batch.state(), batch.random_actions()
    for action in (an_illegal_action(game, step.action_mask[11]), -1, 128, 2**32, -(2**63)):
        actions[11] = action
        with pytest.raises(cardenvs.IllegalAction) as error:
            batch.step(actions)
        message = str(error.value)
        assert message.startswith(f"row 11: seat {step.player[11]} cannot play")
        assert str(action) in message
        assert all(game.action_names[a] in message for a in np.flatnonzero(step.action_mask[11]))
        assert np.array_equal(batch.state(), before)


@pytest.mark.parametrize(
    "convert",
    [
        np.ndarray.tolist,
        lambda actions: actions.astype(np.uint8),
        lambda actions: actions.astype(">i4"),
        lambda actions: actions.astype(np.uint64),
        lambda actions: actions.repeat(2)[::2],
        read_only,
    ],
)
def test_actions_come_in_any_integer_form(default_game, convert):
    (batch, _), (twin, _) = in_mid_game(default_game), in_mid_game(default_game)
    actions = batch.random_actions()
    expected = twin.step(actions)
    with event.install_recorder("numba:compile") as compiled:
        assert_same_step(expected, batch.step(convert(actions)))
    assert not compiled.buffer


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda batch: batch.step(np.zeros(16)), "actions must be integers"),
        (lambda batch: batch.step([True] * 16), "actions must be integers"),
        (lambda batch: batch.step([2**70] * 16), "actions must be integers"),
        (lambda batch: batch.step([0] * 15), r"actions must have shape \(16,\)"),
        (lambda batch: batch.step([[0]] * 16), r"actions must have shape \(16,\)"),
        (lambda batch: batch.step([0] * 16, active=[1] * 16), "active must be a mask of bools"),
        (lambda batch: batch.step([0] * 16, active=[True]), "active must have shape"),
        (lambda batch: batch.step([0] * 16, out=()), "out must be a Step"),
        (lambda batch: batch.observe([9] * 16), r"seats\[0\] is 9"),
        (lambda batch: batch.observe(-1), "seats must be from 0"),
        (lambda batch: batch.take([3, 16]), r"rows\[1\] is 16"),
        (lambda batch: batch.take([]), "at least one table"),
        (lambda batch: batch.reset(seed=-1), "seed must be at least 0"),
        (lambda batch: batch.reset(seed=1.0), "seed must be an integer"),
        (lambda batch: batch.game.batch(0), "size must be from 1"),
        (lambda batch: batch.game.batch(10**12), "size must be from 1"),
        (lambda batch: batch.game.batch(4, threads=0), "threads must be from 1"),
    ],
)
def test_bad_input_is_refused_with_its_cause(default_game, call, cause):
    batch, _ = in_mid_game(default_game)
    before = batch.state()
    with pytest.raises((TypeError, ValueError), match=cause):
        call(batch)
    assert np.array_equal(batch.state(), before)


def test_inactive_tables_stand_still(game):
    batch, before = in_mid_game(game)
    active = np.arange(16) % 3 == 0
    movers = batch.take(active)
    for _ in range(80):
        actions = np.where(active, batch.random_actions(), -7)
        step = batch.step(actions, active=active)
        assert_same_step(movers.step(actions[active]), step, active)
        assert np.array_equal(step.observation[~active], before.observation[~active])
        assert np.array_equal(step.action_mask[~active], before.action_mask[~active])
        assert not step.rewards[~active].any()
        assert not step.terminated[~active].any()
        assert (step.last_action[~active] == -1).all()


def test_any_byte_but_zero_is_true(default_game):
    (batch, _), (twin, _) = in_mid_game(default_game), in_mid_game(default_game)
    actions, twos = batch.random_actions(), np.full(16, 2, np.uint8).view(bool)
    assert_same_step(twin.step(actions), batch.step(actions, active=twos))


@pytest.mark.compiles_more
def test_take_copies(default_game):
    batch, _ = in_mid_game(default_game)
    before, taken = batch.state(), batch.take([5, 2, 5])
    assert np.array_equal(taken.state(), before[[5, 2, 5]])
    taken.playouts()
    assert np.array_equal(batch.state(), before)


@pytest.mark.compiles_more
def test_playouts_count_as_many_decisions_as_stepping_makes(default_game):
    batch = default_game.batch(2000, seed=0)
    lengths, playing = np.zeros(2000), np.ones(2000, bool)
    while playing.any():
        lengths += playing
        playing &= ~batch.step(batch.random_actions(), active=playing).terminated
    error = lengths.std() * (2 / 2000) ** 0.5
    assert batch.playouts() / 2000 == pytest.approx(lengths.mean(), abs=5 * error)


def test_a_turn_is_a_snapshot_that_marks_first_decisions(game):
    batch = game.batch(8, seed=0)
    step, has_acted = batch.reset(), np.zeros((8, game.num_players), bool)
    for _ in range(150):
        turn = batch.turn([6, 1])
        before, step = step, batch.step(batch.random_actions())
        assert turn.row.tolist() == [6, 1]
        assert np.array_equal(turn.seat, before.player[turn.row])
        assert np.array_equal(turn.observation, before.observation[turn.row])
        assert np.array_equal(turn.action_mask, before.action_mask[turn.row])
        assert np.array_equal(turn.first, ~has_acted[turn.row, turn.seat])
        has_acted[np.arange(8), before.player] = True
        has_acted[step.terminated] = False

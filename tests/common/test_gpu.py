"""A batch on the GPU equals one on the CPU, byte for byte. All but two of these need a GPU."""

import copy
import pickle
from importlib.util import find_spec

import numba
import numpy as np
import pytest

import cardenvs
from cardenvs.step import arrays_of, step_forms


def has_gpu():
    if not find_spec("numba_cuda"):
        return False
    from numba import cuda

    return cuda.is_available()


needs_gpu = pytest.mark.skipif(not has_gpu(), reason="needs numba-cuda and a GPU")
TABLES = 1001  # the last block is not full


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


def twins(game, moves=0):
    cpu, gpu = game.batch(TABLES, seed=3), game.batch(TABLES, seed=3, device="cuda")
    for _ in range(moves):
        cpu.step(cpu.random_actions())
        gpu.step(gpu.random_actions())
    return cpu, gpu


def assert_same(on_cpu, on_gpu):
    if isinstance(on_cpu, cardenvs.Step):
        for pair in zip(arrays_of(on_cpu), arrays_of(on_gpu), strict=True):
            assert_same(*pair)
    else:
        fetched = on_gpu.copy_to_host()
        assert (on_cpu.dtype, on_cpu.shape) == (fetched.dtype, fetched.shape)
        assert on_cpu.tobytes() == fetched.tobytes()


@pytest.mark.skipif(has_gpu(), reason="needs a machine without a GPU")
def test_without_a_gpu_the_error_names_what_is_missing(default_game):
    with pytest.raises((ImportError, RuntimeError), match=r"needs (numba-cuda|an NVIDIA GPU)"):
        default_game.batch(4, device="cuda")
    with pytest.raises(ValueError, match="device accepts cpu or cuda"):
        default_game.batch(4, device="tpu")


def test_the_rules_compile_for_the_gpu(default_game):
    pytest.importorskip("numba_cuda")
    from numba import cuda

    from cardenvs.gpu import kernels

    game, ints, flags = default_game, np.zeros(1, np.int64), np.zeros(1, bool)
    outputs = tuple(np.empty(*form) for form in step_forms(game, 1).values())
    arguments = game._blank_states(1), game._rules_record, ints, flags, True, outputs, ints
    ptx, _ = cuda.compile_ptx(kernels.step, tuple(map(numba.typeof, arguments)), cc=(7, 5))
    assert ".entry" in ptx


@needs_gpu
def test_every_step_is_the_same(game):
    (cpu, gpu), rng = twins(game), np.random.default_rng(0)
    assert_same(cpu.reset(), gpu.reset())
    for number in range(300):
        actions, on_gpu = cpu.random_actions(), gpu.random_actions()
        assert_same(actions, on_gpu)
        active = rng.random(TABLES) < 0.7 if number % 5 == 0 else None
        assert_same(cpu.step(actions, active=active), gpu.step(on_gpu, active=active))
        if number % 50 == 0:
            seats = rng.integers(game.num_players, size=TABLES)
            assert_same(cpu.observe(seats), gpu.observe(seats))
            assert_same(cpu.state(), gpu.state())
            assert_same(cpu.evaluate(seed=number), gpu.evaluate(seed=number))
    assert cpu.playouts() == gpu.playouts()
    assert_same(cpu.state(), gpu.state())
    assert_same(cpu.reset(), gpu.reset())
    assert_same(cpu.reset(seed=8), gpu.reset(seed=8))


@needs_gpu
def test_what_goes_through_the_cpu(default_game):
    cpu, gpu = twins(default_game, moves=20)
    assert np.array_equal(cpu.turn([5, 2]).observation, gpu.turn([5, 2]).observation)
    assert_same(cpu.take([7, 7, 1]).state(), gpu.take([7, 7, 1]).state())
    cpu.resample(1, seed=4)
    gpu.resample(1, seed=4)
    clones = copy.deepcopy(gpu), pickle.loads(pickle.dumps(gpu)), gpu
    expected = cpu.step(cpu.random_actions())
    for clone in clones:
        assert_same(expected, clone.step(clone.random_actions()))


@needs_gpu
def test_torch_takes_the_outputs_without_a_copy_and_they_stay(default_game, torch):
    cpu, gpu = twins(default_game)
    expected, step = cpu.step(cpu.random_actions()), gpu.step(gpu.random_actions())
    tensors = [torch.as_tensor(array, device="cuda") for array in arrays_of(step)]
    addresses = [array.__cuda_array_interface__["data"][0] for array in arrays_of(step)]
    assert [tensor.data_ptr() for tensor in tensors] == addresses
    del step
    for _ in range(5):
        gpu.step(gpu.random_actions())
    for array, tensor in zip(arrays_of(expected), tensors, strict=True):
        assert np.array_equal(array, tensor.cpu().numpy())


@needs_gpu
def test_torch_gives_actions_and_takes_out(default_game, torch):
    cpu, gpu = twins(default_game)
    cpu.reset()
    out = cardenvs.Step(
        *(torch.as_tensor(a, device="cuda").clone() for a in arrays_of(gpu.reset()))
    )
    forms = [
        lambda actions: actions,
        lambda actions: actions.int(),
        lambda actions: actions.repeat_interleave(2)[::2],
        lambda actions: actions.tolist(),
        lambda actions: actions.cpu().numpy().astype(">u2"),
    ]
    for convert in forms:
        actions, active = out.action_mask.argmax(dim=1), out.player != 1
        expected = cpu.step(actions.cpu().numpy(), active=active.cpu().numpy())
        assert gpu.step(convert(actions), active=active, out=out) is out
        for array, tensor in zip(arrays_of(expected), arrays_of(out), strict=True):
            assert np.array_equal(array, tensor.cpu().numpy())


@needs_gpu
def test_bad_input_changes_nothing(default_game, torch):
    cpu, gpu = twins(default_game, moves=9)
    good = torch.as_tensor(cpu.random_actions(), device="cuda")
    for wrong in (-1, 128, 2**40):
        actions = good.clone()
        actions[[900, 70]] = wrong
        with pytest.raises(cardenvs.IllegalAction, match=f"row 70: .* {wrong}"):
            gpu.step(actions)
    for actions, cause in ((good.float(), "integers"), (good[1:], "shape"), (good[None], "shape")):
        with pytest.raises((TypeError, ValueError), match=f"actions must .*{cause}"):
            gpu.step(actions)
    with pytest.raises(TypeError, match="active must be a mask of bools"):
        gpu.step(good, active=good)
    with pytest.raises(TypeError, match=r"out\.observation must be an array on the GPU"):
        gpu.step(good, out=cpu.take(range(TABLES)).reset())
    with pytest.raises(MemoryError, match="on the GPU would need"):
        default_game.batch(2 * 10**9, device="cuda")
    assert_same(cpu.step(good.cpu().numpy()), gpu.step(good))

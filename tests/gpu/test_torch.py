"""With torch, on a real GPU."""

import numpy as np
import pytest

import cardenvs
from cardenvs.play.step import arrays_of
from tests.gpu.helpers import assert_same, twins

pytestmark = pytest.mark.slow


@pytest.fixture
def torch(real_gpu):
    return pytest.importorskip("torch")


def assert_equal(on_cpu, tensors):
    for array, tensor in zip(arrays_of(on_cpu), arrays_of(tensors), strict=True):
        np.testing.assert_array_equal(tensor.cpu().numpy(), array, strict=True)


def as_tensors(torch, step):
    return cardenvs.Step(*(torch.as_tensor(array, device="cuda") for array in arrays_of(step)))


def test_torch_takes_the_outputs_without_a_copy_and_they_stay(default_game, torch):
    cpu, device = twins(default_game)
    expected, step = cpu.step(cpu.random_actions()), device.step(device.random_actions())
    tensors = as_tensors(torch, step)
    addresses = [array.__cuda_array_interface__["data"][0] for array in arrays_of(step)]
    assert [tensor.data_ptr() for tensor in arrays_of(tensors)] == addresses
    del step
    for _ in range(5):
        device.step(device.random_actions())
    assert_equal(expected, tensors)


def test_torch_gives_actions_and_takes_out(default_game, torch):
    cpu, device = twins(default_game)
    cpu.reset()
    out = cardenvs.Step(*(each.clone() for each in arrays_of(as_tensors(torch, device.reset()))))
    for convert in (torch.clone, torch.Tensor.int, lambda a: a.repeat_interleave(2)[::2]):
        actions, active = out.action_mask.argmax(dim=1), out.player != 1
        expected = cpu.step(actions.cpu().numpy(), active=active.cpu().numpy())
        assert device.step(convert(actions), active=active, out=out) is out
        assert_equal(expected, out)


@pytest.mark.parametrize("is_told", [False, True])
def test_a_cuda_graph_plays_as_the_cpu_does(default_game, torch, is_told):
    cpu, device = twins(default_game)
    expected, out = cpu.reset(), as_tensors(torch, device.reset())
    out.action_mask.argmax(dim=1)  # torch loads its kernel
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        actions = out.action_mask.argmax(dim=1)
        device.step_async(actions, out=out, stream=torch.cuda.current_stream() if is_told else None)
    for _ in range(50):
        graph.replay()
        expected = cpu.step(expected.action_mask.argmax(axis=1))
    device.wait()
    assert_equal(expected, out)
    assert_same(cpu.state(), device.state())

import os
import subprocess
import sys
from itertools import pairwise

import numpy as np
import pytest
from llvmlite.binding import get_host_cpu_features

from cardagents.networks.rounded_network import RoundedNetwork
from cardagents.networks.weights import Layer


def a_network(sizes, scale=1.0, mean=0.0):
    chance = np.random.default_rng(0)
    return [
        Layer(
            (scale * chance.normal(mean, 1, (outputs, inputs)) / inputs**0.5).astype(np.float32),
            chance.normal(size=outputs).astype(np.float32),
        )
        for inputs, outputs in pairwise(sizes)
    ]


def some_inputs(size):
    chance = np.random.default_rng(1)
    inputs = chance.integers(-128, 128, (20, size)) * (chance.random((20, size)) < 0.3)
    inputs[0], inputs[1] = 0, 127
    return inputs.astype(np.int8)


@pytest.mark.parametrize(
    ("sizes", "scale", "mean"),
    [
        ((5, 3), 1, 0),
        ((64, 64, 64), 1, 0),
        ((501, 256, 70, 51), 1, 0),
        ((30, 40, 2), 1e-4, 0),
        ((30, 40, 2), 1e4, 0),
        ((30, 40, 2), 0, 0),
        ((700, 2000, 3), 1, 50),  # where every sum comes near its limit
    ],
)
def test_it_is_close_to_the_network_in_floats(sizes, scale, mean):
    layers, inputs = a_network(sizes, scale, mean), some_inputs(sizes[0])
    values = inputs.astype(np.float64)
    for weight, bias in layers:
        exact = values @ weight.T + bias
        values = np.maximum(exact, 0)
    errors = abs(RoundedNetwork.of(layers).outputs(inputs, sizes[-1]) - exact)
    assert (errors.max(axis=1) <= 0.01 * abs(exact).max(axis=1)).all()


def some_outputs():
    return (
        RoundedNetwork.of(a_network((70, 130, 65, 9))).outputs(some_inputs(70), 9).tobytes().hex()
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    "setting",
    [
        {"NUMBA_CPU_NAME": "generic"},
        pytest.param(
            {"NUMBA_CPU_NAME": "x86-64", "NUMBA_CPU_FEATURES": "+avx2"},
            marks=pytest.mark.skipif(not get_host_cpu_features().get("avx2"), reason="no AVX2"),
        ),
        {"NUMBA_DISABLE_JIT": "1"},
        {"NUMBA_BOUNDSCHECK": "1"},
    ],
)
def test_every_processor_gives_the_same_bits(setting):
    code = f"from {__name__} import some_outputs; print(some_outputs())"
    printed = subprocess.check_output([sys.executable, "-c", code], env=os.environ | setting)
    assert printed.decode().strip() == some_outputs()

"""A network rounded to 16-bit integers, for a search that runs it thousands of times a decision.

Half as many bytes fit a core's own cache, and the inputs that are 0 are never read.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from cardagents.drivers import compiled
from cardagents.networks.weights import Layer
from cardenvs.compiler.dense import BLOCK, largest_in_block, nonzero_in_block, weighted_sums
from cardenvs.compiler.jit import jitable, seldom
from cardenvs.compiler.simd import copy_items
from cardenvs.compiler.views import rest_of, row_at
from cardenvs.engine.bits import first, size, without_first
from cardenvs.support.arrays import Bytes, Ints, Singles, Words

_LARGEST_WEIGHT, _LARGEST_ACTIVATION, _LARGEST_SUM = 2**15 - 1, 2**12 - 1, 2**31 - 1
_CACHE_LINE = 64

Shorts = NDArray[np.int16]


class RoundedNetwork(NamedTuple):
    """Every size is padded to whole blocks."""

    weights: Shorts  # by layer, block of outputs, input and output
    units: Singles  # for each output of each layer: what 1 in its sum stands for
    biases: Singles
    sizes: Ints  # the inputs, and then each layer's outputs

    @classmethod
    def of(cls, layers: Sequence[Layer]) -> Self:
        blocks, units, biases = [], [], []
        for weight, bias in layers:
            wide = np.pad(weight.astype(np.float64), [(0, -n % BLOCK) for n in weight.shape])
            # So that no sum overflows, even if each weight was rounded up.
            room = _LARGEST_SUM // _LARGEST_ACTIVATION - wide.shape[1]
            unit = np.maximum(abs(wide).max(axis=1) / _LARGEST_WEIGHT, abs(wide).sum(axis=1) / room)
            unit = 2 ** np.ceil(np.log2(np.maximum(unit, np.finfo(np.float32).tiny)))
            rounded = np.rint(wide / unit[:, None]).reshape(-1, BLOCK, wide.shape[1])
            blocks.append(rounded.transpose(0, 2, 1).ravel())
            units.append(unit)
            biases.append(np.pad(bias, (0, -len(bias) % BLOCK)))
        sizes = np.array([len(blocks[0]) // len(units[0]), *map(len, units)], np.int64)
        weights = _aligned(np.concatenate(blocks).astype(np.int16))
        joined = partial(np.concatenate, dtype=np.float32)
        return cls(weights, joined(units), joined(biases), sizes)

    def outputs(self, inputs: Bytes, count: int) -> Singles:
        """The first so many, for each row."""
        out = np.empty((len(inputs), count), np.float32)
        compiled(_run_rounded, vectorise=True)(inputs, self, Workspace.of(self), out)
        return out


class Workspace(NamedTuple):
    """What one thread needs to run networks."""

    inputs: Bytes
    outputs: Singles
    activations: Shorts
    active: Words  # the inputs of a layer that are not 0
    values: Shorts  # of those
    sums: Words

    @classmethod
    def of(cls, *networks: RoundedNetwork) -> Self:
        kinds = np.int8, np.float32, np.int16, np.int32, np.int16, np.int32
        width = max(network.sizes.max() for network in networks) + BLOCK
        return cls._make(np.zeros(width, kind) for kind in kinds)


def _aligned(items: Shorts) -> Shorts:
    room = np.empty(len(items) + _CACHE_LINE, items.dtype)
    start = -room.ctypes.data % _CACHE_LINE // items.itemsize
    room[start : start + len(items)] = items
    return room[start : start + len(items)]


@seldom
def run(network: RoundedNetwork, space: Workspace) -> None:
    """From `space.inputs` to `space.outputs`, with ReLU between the layers."""
    sizes, outputs = row_at(network.sizes, 0), row_at(space.outputs, 0)
    active, values, sums = row_at(space.active, 0), row_at(space.values, 0), row_at(space.sums, 0)
    count, step = _list_active(row_at(space.inputs, 0), sizes[0], space), np.float32(1)
    start = earlier = 0
    for layer in range(1, len(sizes)):
        for block in range(0, sizes[layer], BLOCK):
            weights = rest_of(row_at(network.weights, 0), start + block * sizes[layer - 1])
            weighted_sums(rest_of(sums, block), weights, active, values, count)
        units, biases = row_at(network.units, 0), row_at(network.biases, 0)
        for output in range(sizes[layer]):
            unit = np.float32(units[earlier + output]) * step
            outputs[output] = np.float32(sums[output]) * unit + np.float32(biases[earlier + output])
        start, earlier = start + sizes[layer - 1] * sizes[layer], earlier + sizes[layer]
        if layer + 1 < len(sizes):
            step = _activate(outputs, sizes[layer], row_at(space.activations, 0))
            count = _list_active(row_at(space.activations, 0), sizes[layer], space)


@jitable
def _activate(outputs: Singles, width: int, activations: Shorts) -> np.float32:
    """Round them so that the largest uses all its bits. Returns what 1 then stands for."""
    top = np.float32(1e-30)
    for block in range(0, width, BLOCK):
        top = max(top, largest_in_block(outputs, block))
    scale = np.float32(_LARGEST_ACTIVATION) / top
    for output in range(width):
        scaled = np.float32(outputs[output]) * scale + np.float32(0.5)
        activations[output] = np.int32(scaled if scaled > 0 else np.float32(0))
    return top / np.float32(_LARGEST_ACTIVATION)


@jitable
def _list_active(inputs: Any, width: int, space: Workspace) -> int:
    """Returns their number, which a 0 makes even."""
    active, values, count = row_at(space.active, 0), row_at(space.values, 0), 0
    for block in range(0, width, BLOCK):
        left = nonzero_in_block(inputs, block)
        for _ in range(size(left)):
            active[count], values[count] = block + first(left), inputs[block + first(left)]
            left, count = without_first(left), count + 1
    active[count] = values[count] = 0
    return count + (count & 1)


def _run_rounded(inputs: Bytes, network: RoundedNetwork, space: Workspace, out: Singles) -> None:
    for row in range(len(out)):
        copy_items(row_at(space.inputs, 0), row_at(inputs, row), inputs.shape[1])
        run(network, space)
        copy_items(row_at(out, row), row_at(space.outputs, 0), out.shape[1])

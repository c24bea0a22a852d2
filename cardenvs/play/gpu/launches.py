"""How a batch's kernels are launched: their grids, and their arguments as plain numbers."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numba
from numba import types

from cardenvs.engine.loaded import LoadedGame
from cardenvs.play.gpu.arrays import DeviceArray
from cardenvs.play.gpu.protocol import DEFAULT_STREAM, Gpu, Grid

_WARP = 32
_SHARED_BYTES_A_BLOCK = 48 * 1024  # what every GPU gives without being asked for more
WIDEST_COPY = 16


def grid_of(name: str, tables: int, observation_size: int, actions: int) -> Grid:
    """A block is one warp, or fewer tables where their rows would not fit into shared memory."""
    if name not in ("step", "journal_step"):
        return plain_grid(tables)
    threads = _WARP
    while (shared := _staged(threads, observation_size, actions)) > _SHARED_BYTES_A_BLOCK:
        threads //= 2
    if not threads:
        raise ValueError(
            f"on the GPU, an observation and a mask may take {_SHARED_BYTES_A_BLOCK:,} bytes "
            f"together, not {observation_size + actions:,}"
        )
    return Grid(-(-tables // threads), threads, shared)


def plain_grid(rows: int) -> Grid:
    return Grid(-(-rows // _WARP), _WARP, 0)


def _staged(tables: int, observation_size: int, actions: int) -> int:
    """The observations, and then the masks from the next place where a wide copy may start."""
    return -(-tables * observation_size // WIDEST_COPY) * WIDEST_COPY + tables * actions


class Launches:
    """Each kernel is bound at its first launch. Later ones must pass the same types."""

    def __init__(self, gpu: Gpu, game: LoadedGame, tables: int) -> None:
        self._gpu, self._spec = gpu, game.spec
        self._sizes = tables, game.observation_size, game.num_actions
        self._launchers: dict[str, Callable[[int, list[float]], None]] = {}

    def queue(self, name: str, *arguments: Any, stream: int = DEFAULT_STREAM) -> None:
        if name not in self._launchers:
            signature, grid = types_of(arguments), grid_of(name, *self._sizes)
            self._launchers[name] = partial(self._gpu.launcher(self._spec, name, signature), grid)
        self._launchers[name](stream, flattened(arguments))


def types_of(arguments: Iterable[Any]) -> tuple[Any, ...]:
    return tuple(map(_type_of, arguments))


def _type_of(argument: Any) -> Any:
    if isinstance(argument, DeviceArray):
        return types.Array(numba.from_dtype(argument.dtype), len(argument.shape), argument._layout)
    if isinstance(argument, tuple):
        return types.BaseTuple.from_types(types_of(argument), type(argument))
    return numba.typeof(argument)


def flattened(arguments: Iterable[Any]) -> list[float]:
    parameters: list[float] = []
    for argument in arguments:
        if isinstance(argument, DeviceArray):
            parameters += argument._parameters
        elif isinstance(argument, tuple):
            parameters += flattened(argument)
        else:
            parameters.append(argument)
    return parameters

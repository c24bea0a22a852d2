"""Random numbers of its own for each copy of an agent, as all copies begin in the same state."""

import io
import pickle
import random
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

_LIBRARIES = {*sys.stdlib_module_names, "cardagents", "cardenvs", "numpy", "ray", "torch"}
_DEPTH, _MOST_ITEMS = 3, 10_000  # of the search among a module's globals, which may hold much data


def unpickled_with_own_chance(parcel: bytes, run: int, number: int) -> Any:
    """Copy `number` of a run. Copy 0 keeps the generators that came in the parcel as they are."""
    reader = pickle.Unpickler(io.BytesIO(parcel))
    loaded = reader.load()
    parts = list(reader.memo.copy().values())
    own = _generators(parts)
    for generator in own if number else ():
        _seed(generator, [number, _draw(generator)])
    # These lie in the worker, where their state depends on what it has played before.
    shared = _generators(_within_reach(parts))
    for place, generator in enumerate(each for each in shared if each not in own):
        _seed(generator, [number, run, place])
    return loaded


def _within_reach(parts: Iterable[object]) -> Iterator[object]:
    """The libraries' global generators, and what users' classes and modules hold."""
    yield from (vars(random)["_inst"], vars(np.random.mtrand)["_rand"])
    if torch := sys.modules.get("torch"):
        yield torch.default_generator
    code = [part for part in parts if isinstance(part, type | FunctionType)]
    code = [each for each in code if (each.__module__ or "").split(".")[0] not in _LIBRARIES]
    names = dict.fromkeys(each.__module__ for each in code)
    layer: list[object] = [
        *code,
        *(vars(sys.modules[name]) for name in names if name in sys.modules),
    ]
    for _ in range(_DEPTH):
        layer = list({id(part): part for each in layer for part in _held_by(each)}.values())
        yield from layer
        layer = [each for each in layer if not isinstance(each, ModuleType)]


def _held_by(thing: object) -> Iterable[object]:
    if isinstance(thing, dict | list | tuple):
        return islice(thing.values() if isinstance(thing, dict) else thing, _MOST_ITEMS)
    defaults = thing.__defaults__ if isinstance(thing, FunctionType) else None
    return [*getattr(thing, "__dict__", {}).values(), *(defaults or ())]


def _generators(values: Iterable[Any]) -> list[Any]:
    """Each once. NumPy's are known by their bit generators, which several may share."""
    kinds: tuple[type, ...] = np.random.BitGenerator, random.Random
    if torch := sys.modules.get("torch"):
        kinds += (torch.Generator,)
    wrappers = np.random.Generator, np.random.RandomState
    inner = (each._bit_generator if type(each) in wrappers else each for each in values)  # noqa: SLF001
    return list({id(each): each for each in inner if issubclass(type(each), kinds)}.values())


def _draw(generator: Any) -> int:
    if isinstance(generator, np.random.BitGenerator):
        return int(generator.random_raw())
    if isinstance(generator, random.Random):
        return generator.getrandbits(64)
    return int.from_bytes(generator.get_state().numpy().tobytes())


def _seed(generator: Any, entropy: Sequence[int]) -> None:
    seed = int(np.random.SeedSequence(entropy).generate_state(1, np.uint64)[0])
    if isinstance(generator, np.random.BitGenerator):
        generator.__init__(seed)  # type: ignore[misc]  # its state alone would leave out `spawn`
    elif isinstance(generator, random.Random):
        generator.seed(seed)
    else:
        generator.manual_seed(seed)

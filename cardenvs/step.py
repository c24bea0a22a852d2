"""What a batch's step returns."""

import math
from collections.abc import Callable
from dataclasses import dataclass, fields
from itertools import combinations
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from cardenvs.core.struct import Bools, Bytes, Floats, Ints

if TYPE_CHECKING:
    from cardenvs.game import Game


@dataclass(eq=False)
class Step:
    """A batch after a step, a row for each table.

    Where an episode ended, `rewards`, `terminated` and `last_action` belong to it, and the
    other fields to the next one.
    """

    observation: Bytes  # of the seat to act
    action_mask: Bytes
    player: Ints
    rewards: Floats  # by seat
    terminated: Bools
    last_action: Ints  # as all seats saw it; -1 if it was secret or there was none


arrays_of = attrgetter(*(field.name for field in fields(Step)))


class Form(NamedTuple):
    shape: tuple[int, ...]
    dtype: np.dtype[Any]


class Placed(NamedTuple):
    """An array of the caller's, on any device."""

    form: Form
    address: int
    is_plain: bool  # writable, aligned and C-contiguous


def step_forms(game: "Game", rows: int) -> dict[str, Form]:
    return {
        "observation": Form((rows, game.observation_size), np.dtype(np.int8)),
        "action_mask": Form((rows, game.num_actions), np.dtype(np.int8)),
        "player": Form((rows,), np.dtype(np.int64)),
        "rewards": Form((rows, game.num_players), np.dtype(np.float64)),
        "terminated": Form((rows,), np.dtype(np.bool_)),
        "last_action": Form((rows,), np.dtype(np.int64)),
    }


def in_memory(name: str, array: object) -> Placed:
    if not isinstance(array, np.ndarray):
        raise TypeError(f"{name} must be a NumPy array, not {type(array).__name__}")
    return Placed(Form(array.shape, array.dtype), array.ctypes.data, array.flags.carray)


def check_step(out: object, forms: dict[str, Form], place: Callable[[str, object], Placed]) -> None:
    """That a driver may write into `out`."""
    if not isinstance(out, Step):
        raise TypeError(f"out must be a Step, not {type(out).__name__}")
    spans = []
    for field, (shape, dtype) in forms.items():
        name = f"out.{field}"
        given, start, is_plain = place(name, getattr(out, field))
        if given.dtype != dtype:
            raise TypeError(f"{name} must have dtype {dtype}, not {given.dtype}")
        if given.shape != shape:
            raise ValueError(f"{name} must have shape {shape}, not {given.shape}")
        if not is_plain:
            raise ValueError(f"{name} must be writable, aligned and C-contiguous")
        spans.append((name, start, start + math.prod(shape) * dtype.itemsize))
    for (name, start, end), (other, other_start, other_end) in combinations(spans, 2):
        if start < other_end and other_start < end:
            raise ValueError(f"{name} and {other} must not share memory")

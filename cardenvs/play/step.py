"""What a batch's step returns."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, fields
from itertools import combinations, compress, starmap
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from cardenvs.engine.loaded import LoadedGame
from cardenvs.support.arrays import Bools, Bytes, Floats, Ints


@dataclass(eq=False)
class Step:
    """What a batch returns from `reset` and `step`: arrays with a row for each table.

    The next observation at a table usually belongs to another seat, so two consecutive steps are
    not one player's transition. `cardagents.Collector` pairs each seat's own decisions.

    Where an episode ended, a row mixes two: `rewards`, `terminated` and `last_action` belong to
    the old one, and the other fields to the next.

    Attributes:
        observation: What the seat to act knows, as int8 of shape (tables, observation size).
        action_mask: 1 for each of that seat's legal actions, as int8 of shape (tables, actions).
        player: The seat to act, as int64. It is -1 at a table that stays finished.
        rewards: What each seat was paid in this step, as float64 of shape (tables, seats).
            Rewards come when a round ends.
        terminated: Whether the episode ended, as bools.
        last_action: The action just taken as all seats saw it, as int64. It is -1 if the action
            was secret or there was none.
    """

    observation: Bytes
    action_mask: Bytes
    player: Ints
    rewards: Floats
    terminated: Bools
    last_action: Ints


arrays_of = attrgetter(*(field.name for field in fields(Step)))


class Form(NamedTuple):
    shape: tuple[int, ...]
    dtype: np.dtype[Any]


def step_forms(game: LoadedGame, rows: int) -> dict[str, Form]:
    return {
        "observation": Form((rows, game.observation_size), np.dtype(np.int8)),
        "action_mask": Form((rows, game.num_actions), np.dtype(np.int8)),
        "player": Form((rows,), np.dtype(np.int64)),
        "rewards": Form((rows, game.num_players), np.dtype(np.float64)),
        "terminated": Form((rows,), np.dtype(np.bool_)),
        "last_action": Form((rows,), np.dtype(np.int64)),
    }


class Memory(NamedTuple):
    """How to look at the caller's arrays on some device."""

    # (name, array): its form, and whether it is writable, aligned and C-contiguous
    inspect: Callable[[str, Any], tuple[tuple[int, ...], np.dtype[Any], bool]]
    overlap: Callable[[Any, Any], bool]


def _inspect_on_host(name: str, array: object) -> tuple[tuple[int, ...], np.dtype[Any], bool]:
    if not isinstance(array, np.ndarray) or hasattr(array, "mask"):
        raise TypeError(f"out.{name} must be a plain NumPy array, not {type(array).__name__}")
    return array.shape, array.dtype, array.flags.carray


_ON_HOST = Memory(_inspect_on_host, np.may_share_memory)


def check_step(out: object, forms: dict[str, Form], memory: Memory = _ON_HOST) -> None:
    """That a driver may write into `out`."""
    if not isinstance(out, Step):
        raise TypeError(f"out must be a Step, not {type(out).__name__}")
    arrays = arrays_of(out)
    for (name, form), array in zip(forms.items(), arrays, strict=True):
        shape, dtype, is_plain = memory.inspect(name, array)
        if dtype != form.dtype:
            raise TypeError(f"out.{name} must have dtype {form.dtype}, not {dtype}")
        if shape != form.shape:
            raise ValueError(f"out.{name} must have shape {form.shape}, not {shape}")
        if not is_plain:
            raise ValueError(f"out.{name} must be writable, aligned and C-contiguous")
    overlaps = starmap(memory.overlap, combinations(arrays, 2))
    for one, other in compress(combinations(forms, 2), overlaps):
        raise ValueError(f"out.{one} and out.{other} must not share memory")

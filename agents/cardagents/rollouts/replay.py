"""Buffers of past decisions, for a method that learns from them again."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cardenvs.engine.chance import checked_seed
from cardenvs.support.arrays import Ints
from cardenvs.support.checks import whole_number
from cardenvs.support.memory import check_fits


class _Buffer(ABC):
    def __init__(self, capacity: int, seed: int | None = None) -> None:
        self.capacity, self.added = whole_number("capacity", capacity, 1), 0
        self._chance = np.random.default_rng(checked_seed(seed))
        self._columns: dict[str, NDArray[Any]] = {}

    def __len__(self) -> int:
        return min(self.added, self.capacity)

    @property
    def columns(self) -> dict[str, NDArray[Any]]:
        """All that it holds, by name, without a copy."""
        return {name: column[: len(self)] for name, column in self._columns.items()}

    def add(self, **columns: ArrayLike) -> None:
        """Add some decisions.

        Args:
            **columns: Arrays with a row for each, such as `observation=data.observation`. The first
                call fixes their names, and their rows' shapes and types. So observations stay int8.

        Raises:
            ValueError: If the arrays differ in length, or do not fit those of the first call.
            MemoryError: If the full buffer would not fit.
        """
        arrays = self._checked(columns)
        count = len(next(iter(arrays.values())))
        rows, places = self._places(self.added + np.arange(count))
        for name, array in arrays.items():
            self._columns[name][places] = array.take(rows, axis=0)
        self.added += count

    def sample(self, count: int) -> dict[str, NDArray[Any]]:
        """Draw `count` of its decisions, each equally likely and with replacement, by column.

        Raises:
            ValueError: If it is empty.
        """
        if not len(self):
            raise ValueError("the buffer is empty, so add some decisions first")
        rows = self._chance.integers(len(self), size=whole_number("count", count, 0))
        return {name: column.take(rows, axis=0) for name, column in self._columns.items()}

    def restore(self, columns: Mapping[str, ArrayLike], added: int) -> None:
        """Go on from the `columns` of a buffer of this capacity, and its number of `added` rows.

        Raises:
            ValueError: If they do not fit together, or as in `add`.
        """
        held = min(whole_number("added", added, 0), self.capacity)
        arrays = self._checked(columns) if columns or held else {}
        for name, array in arrays.items():
            if len(array) != held:
                raise ValueError(f"after {added:,} rows, it must hold {held:,}, not {len(array):,}")
            self._columns[name][:held] = array
        self.added = added

    @abstractmethod
    def _places(self, numbers: Ints) -> tuple[Ints, Ints]:
        """Which of the decisions with these running numbers stay, and in which distinct places."""

    def _checked(self, columns: Mapping[str, ArrayLike]) -> dict[str, NDArray[Any]]:
        arrays = {name: np.asarray(column) for name, column in columns.items()}
        shapes = {name: array.shape for name, array in arrays.items()}
        if len({shape[:1] for shape in shapes.values()} - {()}) != 1 or () in shapes.values():
            raise ValueError(f"the columns must have a row for each decision, unlike {shapes}")
        if not self._columns:
            size = sum(each.itemsize * int(np.prod(each.shape[1:])) for each in arrays.values())
            check_fits(f"a buffer of {self.capacity:,} decisions", size * self.capacity)
            for name, array in arrays.items():
                self._columns[name] = np.empty((self.capacity, *array.shape[1:]), array.dtype)
        if (given := _forms(arrays)) != (first := _forms(self._columns)):
            raise ValueError(f"the buffer's rows are {first}, not {given}")
        return arrays


class ReplayBuffer(_Buffer):
    """The latest decisions, as Q-learning needs them. `len` gives how many it holds.

    Args:
        capacity: The most decisions that it holds.
        seed: Fixes its samples. `None` draws one.

    Attributes:
        added (int): How many decisions it has been given in all.
    """

    def _places(self, numbers: Ints) -> tuple[Ints, Ints]:
        rows = np.arange(len(numbers))[-self.capacity :]
        return rows, numbers[rows] % self.capacity


class Reservoir(_Buffer):
    """An even sample of all decisions so far, as an average policy needs it (Vitter, 1985).

    Args:
        capacity: The most decisions that it holds.
        seed: Fixes which it keeps, and its samples. `None` draws one.

    Attributes:
        added (int): How many decisions it has been given in all.
    """

    def _places(self, numbers: Ints) -> tuple[Ints, Ints]:
        places = np.where(numbers < self.capacity, numbers, self._chance.integers(numbers + 1))
        latest_first = np.flatnonzero(places < self.capacity)[::-1]
        distinct, firsts = np.unique(places[latest_first], return_index=True)
        return latest_first[firsts], distinct


def _forms(arrays: Mapping[str, NDArray[Any]]) -> dict[str, str]:
    return {name: f"{array.dtype}{list(array.shape[1:])}" for name, array in arrays.items()}

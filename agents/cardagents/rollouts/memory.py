"""Where a collector's arrays lie, and where its `decisions` run."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from cardagents.drivers import call
from cardagents.rollouts import loops
from cardagents.rollouts.decisions import Estimates, write_advantage
from cardenvs.engine.spec import GameSpec
from cardenvs.support.memory import check_fits, supply_of

_Supply = tuple[int, Callable[[], NDArray[Any]]]  # with the rows that its arrays have


class Memory:
    """The host's. A GPU's has the same methods, of which only `put` and `fetch` wait."""

    library: Any = np  # for what NumPy and PyTorch spell alike

    def __init__(self) -> None:
        self._supplies: dict[tuple[Any, ...], _Supply] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Memory, ()

    def threads_for(self, rows: int) -> int:
        return 1

    def check_fits(self, what: str, size: int) -> None:
        check_fits(what, size)

    def blank(self, name: str, shape: tuple[int, ...], dtype: Any) -> Any:
        """Memory that is used again, as fresh pages would cost more than what goes into them."""
        key, rows = (name, shape[1:], dtype), shape[0]
        if key not in self._supplies or not rows <= self._supplies[key][0] <= 2 * rows:
            room = rows + rows // 4  # as the number of transitions varies
            self._supplies[key] = room, supply_of((room, *shape[1:]), dtype)
        return self._supplies[key][1]()[:rows]

    def numbers(self, count: int) -> Any:
        return np.arange(count, dtype=np.int64)

    def array(self, values: ArrayLike, dtype: DTypeLike | None = None) -> Any:
        """Of a user's values."""
        return np.asarray(values, dtype, order="C")

    def put(self, values: NDArray[Any]) -> Any:
        return values

    def fetch(self, array: Any) -> NDArray[Any]:
        return np.asarray(array)

    def take(self, column: Any, numbers: Any, out: Any) -> Any:
        """Any row stands for NONE."""
        return column.take(numbers, 0, out, "clip")  # which, unlike "raise", needs no buffer

    def zero_where(self, is_chosen: Any, column: Any) -> Any:
        column[is_chosen] = 0
        return column

    def as_records(self, rows: Any, dtype: np.dtype[Any]) -> Any:
        """Rows of bytes as an argument for `run`, since PyTorch has no records."""
        return np.ndarray(len(rows), dtype, rows)

    def run(self, function: Any, spec: GameSpec[Any] | None, rows: int, *arguments: Any) -> None:
        call(loops.backwards(function), spec, rows, arguments)

    def advantages(self, given: Estimates) -> Any:
        out = self.blank("advantages", given.reward.shape, np.float64)
        self.run(write_advantage, None, len(out), given, out)
        return out

    def see(
        self, spec: GameSpec[Any], options: Any, sources: Any, views: Any, masks: Any, copies: Any
    ) -> None:
        """As `loops.see`."""
        call(loops.see, spec, options, sources, views, masks, copies)

"""Some rows of a dataset, as plain arrays."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from cardenvs.support.arrays import Bytes, Floats, Ints


@dataclass(frozen=True)
class RecordedGames:
    """Game n has the moves from `move_ends[n]` up to `move_ends[n + 1]`, and so for its rolls."""

    first_row: int
    decks: Bytes  # (games, rounds, cards)
    actions: Ints
    seats: Ints
    move_ends: Ints
    rolls: Bytes
    roll_ends: Ints
    returns: Floats  # (games, seats)
    outcomes: dict[str, NDArray[Any]]  # each (games, rounds, seats)

    def __len__(self) -> int:
        return len(self.decks)


class BadData(ValueError):
    """Its message says what is wrong, but not in which file."""


def bad_row(row: int, cause: str) -> BadData:
    return BadData(f"row {row}: {cause}")

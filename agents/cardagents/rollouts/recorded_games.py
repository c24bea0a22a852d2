"""Some rows of a dataset, as plain arrays."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardenvs import Game
from cardenvs.support.arrays import Bytes, Floats, Ints

_ROUNDS_AT_ONCE = 4096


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

    def between(self, first: int, end: int) -> "RecordedGames":
        """As a slice."""
        move_ends, roll_ends = self.move_ends[first : end + 1], self.roll_ends[first : end + 1]
        moves = slice(move_ends[0], move_ends[-1])
        return RecordedGames(
            self.first_row + first,
            self.decks[first:end],
            self.actions[moves],
            self.seats[moves],
            move_ends - move_ends[0],
            self.rolls[roll_ends[0] : roll_ends[-1]],
            roll_ends - roll_ends[0],
            self.returns[first:end],
            {name: values[first:end] for name, values in self.outcomes.items()},
        )


def games_at_once(game: Game) -> int:
    """How many are played or read together. `record` makes a row group of them."""
    return max(_ROUNDS_AT_ONCE // game.num_rounds, 1)


def ends_of(lengths: NDArray[Any]) -> Ints:
    return np.concatenate([[0], lengths.cumsum(dtype=np.int64)])


class BadData(ValueError):
    """Its message says what is wrong, but not in which file."""


def bad_row(row: int, cause: str) -> BadData:
    return BadData(f"row {row}: {cause}")

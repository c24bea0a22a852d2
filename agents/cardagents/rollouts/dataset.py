"""Recorded games, as tables and as training batches."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from cardagents.rollouts.recorded_games import BadData, RecordedGames
from cardagents.rollouts.replaying import Pool
from cardagents.rollouts.samples import Samples
from cardenvs import Game, Table
from cardenvs.engine.chance import checked_seed
from cardenvs.play import access
from cardenvs.support.checks import integer, whole_number
from cardenvs.support.files import PathLike
from cardenvs.support.memory import check_fits

if TYPE_CHECKING:
    from cardagents.rollouts.parquet import Reader

USUAL_BUFFER = 2**16


class Dataset:
    """The games in a file from `record`. It needs the extra `data`.

    `len(dataset)` is the number of games. Opening it reads only the header. Each row is checked
    against the rules when it is used, and a bad one raises a `ValueError` that names it.

    Args:
        path: The Parquet file.

    Attributes:
        path (pathlib.Path): That file.
        game (Game): The game, under the options that it was recorded with.

    Raises:
        ValueError: If the file is no dataset, is damaged, or has a later format.
        OSError: If it cannot be opened.
        ModuleNotFoundError: If pyarrow is not installed.
    """

    def __init__(self, path: PathLike) -> None:
        self.path = Path(path).absolute()
        self._stamp: tuple[int, int] | None = None
        with self._opened() as reader:
            self.game: Game = reader.game
            self._length = len(reader)
        # The rows that `table` read last, as a loop over it needs the next ones.
        self._part: tuple[Reader, tuple[int, Any]] | None = None

    def __len__(self) -> int:
        return self._length

    def table(self, row: int) -> Table:
        """Play one game again.

        Args:
            row: Its row in the file. A negative one counts from the end.

        Returns:
            The finished table, with its history and the agents' names.

        Raises:
            IndexError: If there is no such row.
            ValueError: If the row is damaged, or the file has changed since it was opened.
        """
        if not -len(self) <= (row := integer("row", row)) < len(self):
            raise IndexError(f"{self.path} has {len(self):,} games, so there is no row {row}")
        row %= len(self)
        known = self._part
        if not (known and 0 <= row - known[1][0] < len(known[1][1])):
            with self._opened() as reader:
                known = self._part = reader, reader.part_with(row)
        pool = Pool(self.game, 0, 0)
        with self._named_in_errors():
            games, agents = known[0].one_game(known[1], row)
            pool.add(games, range(1))
        names = access.card_names(self.game)
        table = self.game.table(0, deals=[[names[c] for c in deck] for deck in games.decks[0]])
        outcomes = iter(games.rolls.tolist())
        for action, count in zip(games.actions.tolist(), pool.rolls.tolist(), strict=True):
            access.play_with_rolls(table, action, tuple(islice(outcomes, count)))
        printable = ("".join(filter(str.isprintable, name))[-200:] for name in agents)
        table.names = [f"{name} #{seat}" for seat, name in enumerate(printable)]
        return table

    def batches(
        self,
        size: int,
        seed: int | None = None,
        *,
        events: int = access.USUAL_WINDOW,
        buffer: int = USUAL_BUFFER,
    ) -> Iterator[Samples]:
        """Go once through all decisions of all games, in shuffled batches.

        The file's row groups are read in random order, and their decisions are mixed in a buffer.
        So the memory does not grow with the file.

        Args:
            size: The number of decisions in a batch. The last one has those that are left.
            seed: Fixes the order. `None` draws a seed.
            events: How many of the seat's latest events each decision gets, or 0.
            buffer: How many decisions are mixed at a time. It holds at least a batch and a game.

        Returns:
            An iterator of `Samples`. Call this again, with another seed, for each epoch.

        Raises:
            ValueError: If a number is out of range. While iterating, if a row is damaged or the
                file has changed since it was opened.
            MemoryError: If the buffer or a batch would not fit.
        """
        game, size = self.game, whole_number("size", size, 1)
        window, chance = access.checked_window(events), np.random.default_rng(checked_seed(seed))
        each = game.observation_size + game.state_size + game.num_actions + 4 * window
        check_fits(f"a batch of {size:,} decisions", size * each)
        pool = Pool(game, max(whole_number("buffer", buffer, 1), size), window)
        return self._batches(pool, size, chance)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_part": None}

    def __repr__(self) -> str:
        return f"<Dataset of {len(self):,} games of {self.game.id} in {self.path}>"

    def _batches(self, pool: Pool, size: int, chance: np.random.Generator) -> Iterator[Samples]:
        with self._opened() as reader:
            for group in chance.permutation(len(reader.group_starts) - 1).tolist():
                for games in reader.games_in(group):
                    yield from _pour(games, pool, size, chance)
        order = chance.permutation(len(pool))
        for start in range(0, len(order), size):
            yield pool.samples(order[start : start + size])

    @contextmanager
    def _opened(self) -> Iterator[Reader]:
        from cardagents.rollouts.parquet import Reader

        with self.path.open("rb") as file, self._named_in_errors():
            status = self.path.stat()
            self._stamp = self._stamp or (status.st_size, status.st_mtime_ns)
            if self._stamp != (status.st_size, status.st_mtime_ns):
                raise BadData("it has changed since it was opened, so make a new Dataset")
            yield Reader(file)

    @contextmanager
    def _named_in_errors(self) -> Iterator[None]:
        try:
            yield
        except BadData as error:
            raise ValueError(f"cannot use {self.path}: {error}") from None


def _pour(
    games: RecordedGames, pool: Pool, size: int, chance: np.random.Generator
) -> Iterator[Samples]:
    """Put the games into the pool, and draw all whole batches from it whenever it is full."""
    first, ends = 0, games.move_ends
    while first < len(games):
        last = int(ends.searchsorted(ends[first] + pool.room, side="right")) - 1
        if last == first and len(pool) >= size:
            order, left = chance.permutation(len(pool)), len(pool) % size
            for start in range(left, len(order), size):
                yield pool.samples(order[start : start + size])
            pool.keep_only(order[:left])
        else:
            chosen = range(first, max(last, first + 1))
            pool.add(games, chosen)
            first = chosen.stop

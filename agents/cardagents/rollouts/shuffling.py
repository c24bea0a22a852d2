"""A dataset's games in pieces, which come in random order however its files are laid out."""

import pickle
import tempfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from functools import cached_property
from itertools import groupby
from typing import IO

import numpy as np

from cardagents.rollouts.recorded_games import RecordedGames, games_at_once
from cardagents.rollouts.shards import Shard

_PIECES_OF_A_PART = 32  # they are small, as a copy may be sorted
# Its place is the number of a row group, or where it lies in the spool.
_PIECE = np.dtype([("shard", np.int32), ("is_spooled", np.bool_), ("place", np.int64)])


def pieces(
    shards: Sequence[Shard], chance: np.random.Generator
) -> Iterator[tuple[Shard, RecordedGames]]:
    with closing(_Spool()) as spool:
        plan = np.fromiter(_plan(shards, spool), _PIECE)
        chance.shuffle(plan)
        for number, run in groupby(map(np.void.item, plan), lambda piece: piece[0]):
            with shards[number].opened() as reader:
                for _, is_spooled, place in run:
                    for games in [spool.read(place)] if is_spooled else reader.games_in(place):
                        yield shards[number], games


class _Spool:
    """A temporary file with no name. It is made when it is first needed."""

    def write(self, games: RecordedGames) -> int:
        """Returns its place."""
        try:
            place = self._file.tell()
            pickle.dump(zlib.compress(pickle.dumps(games), 1), self._file)
            self._file.flush()
        except OSError as error:
            cause = "long row groups are shuffled in a temporary file, whose folder TMPDIR sets"
            raise OSError(error.errno, f"{error.strerror} ({cause})") from None
        return place

    def read(self, place: int) -> RecordedGames:
        self._file.seek(place)
        games: RecordedGames = pickle.loads(zlib.decompress(pickle.load(self._file)))
        return games

    def close(self) -> None:
        if "_file" in vars(self):
            with suppress(OSError):  # on a full disk it fails once more
                self._file.close()

    @cached_property
    def _file(self) -> IO[bytes]:
        return tempfile.TemporaryFile()


def _plan(shards: Sequence[Shard], spool: _Spool) -> Iterator[tuple[int, bool, int]]:
    """A short row group is a piece. A long one can be read only from its start, so it is cut up."""
    at_once = games_at_once(shards[0].footer.game)
    size = max(at_once // _PIECES_OF_A_PART, 1)
    for number, shard in enumerate(shards):
        for group, rows in enumerate(np.diff(shard.footer.group_starts).tolist()):
            if rows <= at_once:
                yield number, False, group
                continue
            with shard.opened() as reader:
                for games in reader.games_in(group):
                    for first in range(0, len(games), size):
                        yield number, True, spool.write(games.between(first, first + size))

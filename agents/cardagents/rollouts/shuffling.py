"""A dataset's games in pieces, which come in random order however its files are laid out."""

import pickle
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from tempfile import SpooledTemporaryFile
from typing import IO

import numpy as np

from cardagents.rollouts.parquet import Shard
from cardagents.rollouts.recorded_games import RecordedGames, games_at_once

_PIECES_OF_A_PART = 32  # they are small, as a copy may be sorted
# Its place is the number of a row group, or where it lies in the spool.
_PIECE = np.dtype([("shard", np.int32), ("is_spooled", np.bool_), ("place", np.int64)])


def pieces(
    shards: Sequence[Shard], chance: np.random.Generator
) -> Iterator[tuple[Shard, RecordedGames]]:
    spool = SpooledTemporaryFile(1)  # noqa: SIM115 (no file is made until it is needed)
    try:
        plan = np.fromiter(_plan(shards, spool), _PIECE)
        chance.shuffle(plan)
        for number, is_spooled, place in map(np.void.item, plan):
            for games in [_read(spool, place)] if is_spooled else shards[number].games_in(place):
                yield shards[number], games
    finally:
        with suppress(OSError):  # on a full disk it fails once more
            spool.close()


def _plan(shards: Sequence[Shard], spool: IO[bytes]) -> Iterator[tuple[int, bool, int]]:
    """A short row group is a piece. A long one can be read only from its start, so it is cut up."""
    at_once = games_at_once(shards[0].game)
    size = max(at_once // _PIECES_OF_A_PART, 1)
    for number, shard in enumerate(shards):
        for group, rows in enumerate(np.diff(shard.group_starts).tolist()):
            if rows <= at_once:
                yield number, False, group
                continue
            for games in shard.games_in(group):
                for first in range(0, len(games), size):
                    yield number, True, _write(spool, games.between(first, first + size))


def _write(spool: IO[bytes], games: RecordedGames) -> int:
    """Returns its place."""
    try:
        place = spool.tell()
        pickle.dump(zlib.compress(pickle.dumps(games), 1), spool)
        spool.flush()
    except OSError as error:
        cause = "long row groups are shuffled in a temporary file, whose folder TMPDIR sets"
        raise OSError(error.errno, f"{error.strerror} ({cause})") from None
    return place


def _read(spool: IO[bytes], place: int) -> RecordedGames:
    spool.seek(place)
    games: RecordedGames = pickle.loads(zlib.decompress(pickle.load(spool)))
    return games

"""Single rows of a dataset, in any order.

Parquet reads a row group only from its start, and pandas puts a million rows into one. So a long
group is read once, and kept in small compressed pieces.
"""

from contextlib import suppress
from typing import TypeAlias

from cardagents.rollouts.parquet import Rows, Shard
from cardagents.rollouts.recorded_games import BadData, games_at_once

_MOST_BYTES = 2**29  # of all pieces; the groups that were read longest ago give way
_PIECES_OF_A_PART = 8

_Pieces: TypeAlias = list[bytes]


class Seeker:
    def __init__(self) -> None:
        self._last: tuple[Shard, Rows] | None = None  # as a loop needs the next rows
        self._groups: dict[tuple[Shard, int], _Pieces] = {}

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return Seeker, ()

    def row(self, shard: Shard, row: int) -> Rows:
        last = self._last
        if not (last and last[0] is shard and row in last[1]):
            last = self._last = shard, self._some_with(shard, row)
        return last[1].only(row)

    def _some_with(self, shard: Shard, row: int) -> Rows:
        group, at_once = shard.group_of(row), games_at_once(shard.game)
        first, size = int(shard.group_starts[group]), max(at_once // _PIECES_OF_A_PART, 1)
        if row - first >= at_once or (shard, group) in self._groups:
            shard.check_is_unchanged()
            pieces, number = self._cut_up(shard, group, size), (row - first) // size
            if number < len(pieces):
                return shard.unpacked(pieces[number], first + number * size)
        return next(rows for rows in shard.parts(group, at_once) if row in rows)

    def _cut_up(self, shard: Shard, group: int, size: int) -> _Pieces:
        if (pieces := self._groups.get((shard, group))) is None:
            pieces = []
            with suppress(BadData):  # the rows before the damage are still good
                for rows in shard.parts(group, size):
                    pieces.append(rows.packed())
            kept = [*self._groups.items(), ((shard, group), pieces)]
            while kept[1:] and sum(sum(map(len, each)) for _, each in kept) > _MOST_BYTES:
                del kept[0]
            self._groups = dict(kept)
        return pieces

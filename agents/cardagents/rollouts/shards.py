"""The files of a dataset: one, or all in a folder."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from cardagents.rollouts.recorded_games import BadData

if TYPE_CHECKING:
    from cardagents.rollouts.parquet import Reader


class Shard:
    """It is open only while it is read, as a folder may have more than a process can open."""

    def __init__(self, path: Path, first_row: int) -> None:
        from cardagents.rollouts.parquet import Footer

        self.path, self.first_row = path, first_row
        self._stamp = _stamp_of(path)
        with path.open("rb") as file, self.named_in_errors():
            self.footer = Footer(file)
        self.end_row = first_row + int(self.footer.group_starts[-1])

    @contextmanager
    def opened(self) -> Iterator[Reader]:
        from cardagents.rollouts.parquet import Reader

        with self.path.open("rb") as file, self.named_in_errors():
            if self._stamp != _stamp_of(self.path):
                raise BadData("it has changed since it was opened, so make a new Dataset")
            yield Reader(file, self.footer)

    @contextmanager
    def named_in_errors(self) -> Iterator[None]:
        try:
            yield
        except BadData as error:
            raise ValueError(f"cannot use {self.path}: {error}") from None


def shards_at(path: Path) -> list[Shard]:
    files = sorted(_parquet_files(path), key=Path.as_posix) if path.is_dir() else [path]
    if not files:
        raise ValueError(f"cannot use {path}: there is no Parquet file in that folder")
    shards = [Shard(files[0], 0)]
    for file in files[1:]:
        shards.append(Shard(file, shards[-1].end_row))
        _check_same_game(shards[0], shards[-1])
    return shards


def _parquet_files(folder: Path) -> Iterator[Path]:
    for path in folder.iterdir():
        if path.name.startswith((".", "_")):  # drafts, checksums and other programs' indexes
            continue
        if path.is_dir():
            yield from _parquet_files(path)
        elif path.suffix.lower() == ".parquet" or _begins_as_parquet(path):
            yield path


def _begins_as_parquet(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(4) == b"PAR1"


def _check_same_game(first: Shard, other: Shard) -> None:
    wanted, found = (
        {"game": shard.footer.game.id, **shard.footer.game.rules.to_dict()}
        for shard in (first, other)
    )
    for name, value in wanted.items():
        if found[name] != value:
            raise ValueError(
                f"cannot use {other.path}: it has {name}={found[name]!r}, and {first.path} has "
                f"{name}={value!r}, but a folder's shards must be of one game under the same rules"
            )


def _stamp_of(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns

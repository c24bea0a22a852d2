"""Reading and writing what users keep."""

import errno
import os
import shutil
import stat
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO, TypeAlias

from cardenvs.support.drafts import draft_of

PathLike: TypeAlias = str | os.PathLike[str]


def read_limited(path: PathLike, limit: int, what: str) -> bytes:
    with Path(path).open("rb") as file:
        content = file.read(limit + 1)
    if len(content) > limit:
        raise ValueError(f"{path} is too large for {what}: the limit is {limit >> 20} MiB")
    return content


def write_whole(path: PathLike, content: bytes | str) -> None:
    """After a kill or a full disk, the file holds its old content or the new, never a part.

    It keeps its permissions, and a read-only one is refused. A pipe or a device is written to.
    """
    with writing_whole(path) as file, _naming(path):
        file.write(content.encode() if isinstance(content, str) else content)


@contextmanager
def writing_whole(path: PathLike) -> Iterator[BinaryIO]:
    """As `write_whole`, for content that comes in parts. An error in the block discards it."""
    if _is_stream(path):
        with open(path, "wb") as stream:
            yield stream
        return
    with _draft(path) as (file, target):
        yield file
        with _naming(path):
            file.flush()
            os.fsync(file.fileno())
            file.close()
            os.replace(file.name, target)


def check_writable(path: PathLike) -> None:
    """Raise now what `write_whole` would raise after the work."""
    if not _is_stream(path):
        with _draft(path):
            pass


def _is_stream(path: PathLike) -> bool:
    return os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))


@contextmanager
def _draft(path: PathLike) -> Iterator[tuple[BinaryIO, Path]]:
    """A new file beside the one that `path` leads to, with its permissions, and that one's path."""
    target = Path(os.path.realpath(path))
    with draft_of(target) as draft, ExitStack() as cleanup:
        with _naming(path):
            old = _replaceable(target)
            opener = partial(os.open, mode=0o600 if old else 0o666)
            file = open(draft, "xb", opener=opener)  # noqa: SIM115
        cleanup.callback(_quietly, file.close)  # on a full disk it fails once more
        if old:
            with suppress(AttributeError, OSError):  # only root may give a file away
                os.chown(draft, -1, old.st_gid)
                os.chown(draft, old.st_uid, -1)
            with suppress(OSError):  # some file systems have no permissions
                shutil.copystat(target, draft)
        yield file, target


def _quietly(action: Callable[[], None]) -> None:
    with suppress(OSError):
        action()


@contextmanager
def _naming(path: PathLike) -> Iterator[None]:
    """An error names the file that was asked for, and not its draft."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None


def _replaceable(target: Path) -> os.stat_result | None:
    """The status of the file that is there, if any. Renaming over it would ask no permission."""
    try:
        old = target.stat()
    except FileNotFoundError:
        return None
    if stat.S_ISDIR(old.st_mode):
        raise OSError(errno.EISDIR, "It is a folder")
    if not (old.st_mode & 0o222 and os.access(target, os.W_OK)):
        raise OSError(errno.EACCES, "The file is read-only")
    return old

"""Reading and writing what users keep."""

import errno
import os
import secrets
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO, TypeAlias

PathLike: TypeAlias = str | os.PathLike[str]

_BEFORE_JSON = b" \t\r\n\0\xef\xbb\xbf\xff\xfe"  # blanks and byte order marks, in any UTF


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
    content = content.encode() if isinstance(content, str) else content
    if _is_stream(path):
        Path(path).write_bytes(content)
        return
    with _draft(path) as (file, target):
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
        file.close()
        os.replace(file.name, target)


def check_writable(path: PathLike) -> None:
    """Raise now what `write_whole` would raise after the work."""
    if not _is_stream(path):
        with _draft(path):
            pass


def check_holds_no_record(path: PathLike) -> None:
    """Before a page or a sheet is written: a slip must not cost a saved game or weights."""
    if os.path.isfile(path):
        with open(path, "rb") as file:
            start = file.read(4096)
        # Safetensors has the length of its JSON in front of it.
        if start.lstrip(_BEFORE_JSON).startswith(b"{") or start[4:9] == b"\0\0\0\0{":
            raise ValueError(f"{path} holds a saved game or other data, which this would overwrite")


def _is_stream(path: PathLike) -> bool:
    return os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))


@contextmanager
def _draft(path: PathLike) -> Iterator[tuple[BinaryIO, Path]]:
    """A new file beside the one that `path` leads to, with its permissions, and that one's path."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".{secrets.token_hex(8)}.part"
    try:
        old = _replaceable(target)
        with open(draft, "xb", opener=partial(os.open, mode=0o600 if old else 0o666)) as file:
            if old:
                with suppress(AttributeError, OSError):  # only root may give a file away
                    os.chown(draft, -1, old.st_gid)
                    os.chown(draft, old.st_uid, -1)
                with suppress(OSError):  # some file systems have no permissions
                    shutil.copystat(target, draft)
            yield file, target
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        with suppress(OSError):
            draft.unlink()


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

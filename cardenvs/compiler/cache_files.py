"""A cache is only a shortcut: whatever is wrong with its files, the answer is to compile anew."""

import pickle
import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from numba.core.caching import IndexDataCacheFile


class _CheckedFiles(IndexDataCacheFile):
    def _load_index(self) -> Any:
        try:
            return super()._load_index()
        except OSError:
            raise
        except Exception as error:  # unpickling can raise anything
            _warn("read", self._cache_path, error)
            return {}  # so that a new index takes its place

    def _save_data(self, name: str, data: Any) -> None:
        content = self._dump(data)
        super()._save_data(name, (zlib.crc32(content), content))

    def _load_data(self, name: str) -> Any:
        # Damaged machine code would unpickle, and then crash.
        checksum, content = super()._load_data(name)
        if zlib.crc32(content) != checksum:
            raise ValueError("a file is damaged")
        return pickle.loads(content)


class Forgiving:
    """Goes in front of one of numba's cache classes."""

    _cache_file: Any
    cache_path: Any

    def __init__(self, function: Any) -> None:
        super().__init__(function)  # type: ignore[call-arg]
        self._cache_file.__class__ = _CheckedFiles

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        with self.forgiving("read"):
            return self._load(sig, target_context)
        return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with self.forgiving("write"):
            super().save_overload(sig, data)  # type: ignore[misc]

    @contextmanager
    def forgiving(self, verb: str) -> Iterator[None]:
        try:
            with self._guard_against_spurious_io_errors():  # type: ignore[attr-defined]
                yield
        except Exception as error:
            _warn(verb, self.cache_path, error)

    def _load(self, sig: Any, target_context: Any) -> Any:
        return super().load_overload(sig, target_context)  # type: ignore[misc]


def _warn(verb: str, folder: str, error: Exception) -> None:
    reason = error.strerror if isinstance(error, OSError) else "a file is damaged"
    warnings.warn(
        f"cardenvs cannot {verb} its cache in {folder} ({reason}), so it compiles anew",
        stacklevel=1,
    )

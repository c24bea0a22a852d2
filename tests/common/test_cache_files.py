"""Whatever is wrong with the cache's files, the answer is to compile anew and to warn."""

import errno
import os
import warnings
from contextlib import contextmanager

import numba
import pytest
from numba.core import caching

from cardenvs.compiler.cache import specialise

DAMAGES = {
    "empty": lambda content: b"",
    "half": lambda content: content[: len(content) // 2],
    "zeros": lambda content: content[:200] + bytes(len(content) - 200),
}


def driver():
    return 42


def compiles():
    """Whether a new dispatcher has to. It must work either way."""
    dispatcher = specialise(driver, "test")
    assert dispatcher() == 42
    return not dispatcher.stats.cache_hits


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    return tmp_path


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize("damage", DAMAGES)
def test_a_damaged_file_is_replaced(suffix, damage, cache):
    assert compiles()
    (path,) = cache.rglob(f"*.{suffix}")
    path.write_bytes(DAMAGES[damage](path.read_bytes()))
    with pytest.warns(UserWarning, match="damaged.* compiles anew"):
        assert compiles()
    with warnings.catch_warnings(action="error"):
        assert not compiles()


def test_a_full_disk_is_not_fatal(monkeypatch):
    def full(*arguments):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patches:
        patches.setattr(caching.IndexDataCacheFile, "_save_data", full)
        with pytest.warns(UserWarning, match="cannot write its cache .*No space left"):
            assert compiles()
    assert [compiles(), compiles()] == [True, False]


def test_numbas_guard_against_spurious_errors_on_windows_is_used(monkeypatch):
    @contextmanager
    def guard(cache):
        try:
            yield
        except PermissionError:
            caught.append(True)

    def denied(*arguments):
        raise PermissionError(errno.EACCES, "Access is denied")

    caught = []
    monkeypatch.setattr(caching.Cache, "_guard_against_spurious_io_errors", guard)
    monkeypatch.setattr(caching.IndexDataCacheFile, "_load_index", denied)
    with warnings.catch_warnings(action="error"):
        assert compiles()
    assert caught

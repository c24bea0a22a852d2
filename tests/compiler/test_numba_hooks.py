"""The compiler extends numba's insides. If a new numba lacks one, this says which.

A method that no longer overrides anything would otherwise just never be called.
"""

import inspect
from operator import attrgetter

import numba
import pytest
from numba.core import caching, codegen, compiler, registry
from numba.core.typing import templates

from cardenvs.compiler import cache, cache_files, linker

# Our class, the class of numba's that it goes in front of, and those of its methods that are new.
EXTENSIONS = [
    (linker._Part, codegen.JITCodeLibrary, ""),
    (linker._Whole, codegen.JITCodeLibrary, ""),
    (linker._PartCompiler, compiler.Compiler, ""),
    (linker.DriverCompiler, compiler.Compiler, ""),
    (cache._Driver, registry.CPUDispatcher, ""),
    (cache_files._CheckedFiles, caching.IndexDataCacheFile, ""),
    (cache_files.Forgiving, caching.FunctionCache, "_load forgiving"),
]
# What those read or call, starting from a dispatcher of numba's own.
USED = [
    "_cache._cache_file._cache_path",
    "_cache._cache_file._dump",
    "_cache._cache_file._index_path",
    "_cache._guard_against_spurious_io_errors",
    "_cache._load_overload",
    "_cache.cache_path",
    "targetctx.enable_boundscheck",
    "targetctx.call_conv.return_status_propagate",
]


def gone(name):
    return f"numba {numba.__version__} has no {name}, on which cardenvs/compiler relies"


def nothing():
    pass


@pytest.mark.parametrize(
    ("ours", "theirs", "new"), EXTENSIONS, ids=lambda c: getattr(c, "__name__", "")
)
def test_each_method_overrides_one_of_numbas_and_is_still_called(ours, theirs, new):
    methods = {name for name, each in vars(ours).items() if inspect.isfunction(each)}
    source = "".join(map(inspect.getsource, (caching, codegen, compiler, numba.core.dispatcher)))
    assert methods - set(new.split())
    for name in methods - set(new.split()):
        assert hasattr(theirs, name), gone(f"{theirs.__name__}.{name}")
        assert f".{name}(" in source, gone(f"call of {theirs.__name__}.{name}")


@pytest.mark.parametrize("path", USED)
def test_each_attribute_that_we_use_is_there(path, tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    try:
        attrgetter(path)(numba.njit(cache=True)(nothing))
    except AttributeError:
        pytest.fail(gone(path), pytrace=False)


def test_the_passes_that_we_skip_and_the_optimiser_that_we_call_are_there():
    generator = registry.cpu_target.target_context.codegen()
    for name in ("_module_pass_manager", "magic_tuple"):
        assert hasattr(generator, name), gone(f"codegen.{name}")
    assert hasattr(templates.builtin_registry, "globals"), gone("builtin_registry.globals")
    source = inspect.getsource(compiler.DefaultPassBuilder)
    for name in linker._IDLE_PASSES:
        assert name in source, gone(f"pass {name}")

"""How rules and drivers are compiled, and cached without ever going stale."""

import hashlib
import inspect
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar

import numba
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

# Without numba's runtime, kernels cannot allocate and pay for no reference counts.
_LEAN: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_SETTINGS = ("BOUNDSCHECK", "OPT")
INLINED: Any = {**_LEAN, "no_cpython_wrapper": True, "forceinline": True}


def jitable(function: Function) -> Function:
    """Let kernels call `function`.

    It is always inlined. Apart from being faster, that leaves no symbol by which a driver
    cached for one game could be linked to the same helper as compiled for another.
    """
    return _register(function, INLINED)


def seldom(function: Function) -> Function:
    """As `jitable`, but not forced inline: for a game's own long functions that run rarely."""
    return _register(function, {**INLINED, "forceinline": False})


def _register(function: Function, options: Any) -> Function:
    _digest(folder_of(function))  # of the sources as imported, even if they are edited later
    return register_jitable(**options)(function)


def specialise(driver: Callable[..., Any], label: str, sources: Iterable[Path]) -> Any:
    """A numba dispatcher for `driver`, with cache files that belong to these very sources.

    Numba watches only the driver's own file and ignores its own settings, so a digest of
    everything else goes into the name under which the driver is cached.
    """
    digest = hashlib.sha256(repr([vars(numba.config)[name] for name in _SETTINGS]).encode())
    for path in sorted({folder_of(jitable), *sources}):
        digest.update(_digest(path))
    twin = FunctionType(driver.__code__, driver.__globals__, closure=driver.__closure__)
    twin.__qualname__ = f"{driver.__name__}_{label.replace('-', '_')}_{digest.hexdigest()[:16]}"
    return numba.njit(cache=True, nogil=True, **_LEAN)(twin)


def folder_of(function: Callable[..., Any]) -> Path:
    return Path(inspect.getfile(function)).parent


@cache
def _digest(folder: Path) -> bytes:
    sources = b"".join(path.read_bytes() for path in sorted(folder.glob("*.py")))
    return hashlib.sha256(sources).digest()

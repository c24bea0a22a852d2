"""Compiled drivers, cached so that they never go stale and are compiled by one process only."""

import logging
import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache
from signal import SIGINT, default_int_handler, getsignal, signal
from threading import current_thread, main_thread
from types import FunctionType
from typing import Any

import numba
from numba.core.caching import FunctionCache
from numba.core.registry import CPUDispatcher, cpu_target

from cardenvs.compiler.cache_files import Forgiving
from cardenvs.compiler.digest import digest_of
from cardenvs.compiler.interpreter import IS_INTERPRETED
from cardenvs.compiler.jit import fresh_translations
from cardenvs.compiler.linker import DriverCompiler, VectorCompiler

LOG = logging.getLogger("cardenvs.compiling")

# Without numba's runtime, kernels cannot allocate and pay for no reference counts.
_OPTIONS = {"nopython": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_SETTINGS = ("BOUNDSCHECK", "OPT")


def specialise(
    driver: Callable[..., Any],
    game_id: str,
    *uses: object,
    vectorise: bool = False,
    nogil: bool = True,
) -> Any:
    """A numba dispatcher for `driver`, cached for as long as all that it links is the same.

    `uses` names what it links without naming it, as it does a game's own functions.
    """
    if IS_INTERPRETED:
        return driver
    compiler = VectorCompiler if vectorise else DriverCompiler
    return _Driver(renamed(driver, game_id, *uses), game_id, compiler, nogil)


def entry_point(dispatcher: Any, *arguments: Any) -> Any:
    """Its code for arguments of these types. It never looks at them again, so they must stay."""
    return dispatcher if IS_INTERPRETED else dispatcher.compile(_types_of(arguments))


def machine_address(dispatcher: Any, *arguments: Any) -> int:
    """Of that code, for other compiled code to call."""
    entry_point(dispatcher, *arguments)
    found = dispatcher.overloads[_types_of(arguments)]
    return int(found.library.get_pointer_to_function(found.fndesc.llvm_func_name))


def _types_of(arguments: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple(map(numba.typeof, arguments))


def renamed(driver: Callable[..., Any], game_id: str, *uses: object) -> Any:
    """A copy of `driver` under a name of its own in the cache.

    Numba watches only the driver's own file and ignores its own settings, so a digest of
    everything else goes into that name.
    """
    settings = [vars(numba.config)[name] for name in _SETTINGS]
    machine = cpu_target.target_context.codegen().magic_tuple()
    digest = digest_of(repr([numba.__version__, settings, machine]), driver, *uses)
    twin = FunctionType(driver.__code__, driver.__globals__, closure=driver.__closure__)
    twin.__qualname__ = f"{driver.__name__}_{game_id.replace('-', '_')}_{digest[:16]}"
    return twin


@contextmanager
def cache_if_possible() -> Iterator[None]:
    """Numba tries NUMBA_CACHE_DIR, the package's folder and the user's, and then raises."""
    try:
        yield
    except RuntimeError:
        _warn_once()


@cache
def _warn_once() -> None:
    warnings.warn(
        "cardenvs cannot write to any cache folder, so each process compiles anew; "
        "set NUMBA_CACHE_DIR to a writable folder",
        stacklevel=1,
    )


class _Cache(Forgiving, FunctionCache):
    def _load(self, sig: Any, target_context: Any) -> Any:
        # Numba would first set up all of its library, which takes longer than all else in a
        # warm start. Finished drivers need none of it.
        return self._load_overload(sig, target_context)

    def turn_to_compile(self, game_id: str) -> AbstractContextManager[Any]:
        """Other processes wait here, and then find the driver in the cache."""
        with self.forgiving("use"):
            if not self._cache_file._load_index():
                from filelock import FileLock  # slow to import

                LOG.info("Compiling %s", game_id)
                return FileLock(f"{self._cache_file._index_path}.lock").acquire()
        return nullcontext()


class _Driver(CPUDispatcher):
    def __init__(
        self, function: Callable[..., Any], game_id: str, compiler: type, nogil: bool
    ) -> None:
        super().__init__(
            function, targetoptions=_OPTIONS | {"nogil": nogil}, pipeline_class=compiler
        )
        self._game_id = game_id
        with cache_if_possible():
            self._cache: Any = _Cache(function)

    def compile(self, sig: Any) -> Any:
        if isinstance(sig, tuple) and sig in self.overloads:
            return self.get_overload(sig)
        with _interrupts_kept():
            if not isinstance(self._cache, _Cache):
                LOG.info("Compiling %s", self._game_id)
                with fresh_translations():
                    return super().compile(sig)
            with self._cache.turn_to_compile(self._game_id), fresh_translations():
                return super().compile(sig)


@contextmanager
def _interrupts_kept() -> Iterator[None]:
    """Ctrl-C would be lost whenever it lands in one of LLVM's callbacks or destructors."""
    interrupts = []

    def interrupt(*_: object) -> None:
        interrupts.append(KeyboardInterrupt())
        raise interrupts[-1]

    is_ours = current_thread() is main_thread() and getsignal(SIGINT) is default_int_handler
    if is_ours:
        signal(SIGINT, interrupt)
    try:
        yield
    finally:
        if is_ours:
            signal(SIGINT, default_int_handler)
        if interrupts:
            raise interrupts[0]

"""A game's drivers, each compiled or loaded from the cache when it is first called."""

from collections.abc import Callable
from functools import cache
from types import SimpleNamespace
from typing import Any

import numba

from cardenvs.core import drivers
from cardenvs.core.cache import specialise
from cardenvs.core.contract import GameSpec


@cache
def compiled_driver(spec: GameSpec[Any], name: str, types: tuple[Any, ...]) -> Any:
    """Numba's compile result."""
    # One table's drivers keep the GIL, so that no other thread meets it in the middle of a move.
    nogil = not name.endswith("_table")
    dispatcher = specialise(getattr(drivers, name), spec.id, *spec.sources, nogil=nogil)
    dispatcher.compile(types)
    return dispatcher.overloads[types]


def _lazy(engine: SimpleNamespace, spec: GameSpec[Any], name: str) -> Callable[..., Any]:
    def first_call(*args: Any) -> Any:
        # Looking at the argument types would take longer than a move. Callers always pass the
        # same types, so they go straight to the compiled function.
        driver = compiled_driver(spec, name, tuple(map(numba.typeof, args))).entry_point
        setattr(engine, name, driver)
        return driver(*args)

    return first_call


@cache
def engine_of(spec: GameSpec[Any]) -> SimpleNamespace:
    """`engine.step` is `drivers.step` for this game, and so on."""
    engine = SimpleNamespace()
    for name, driver in vars(drivers).items():
        if getattr(driver, "__module__", None) == drivers.__name__:
            setattr(engine, name, _lazy(engine, spec, name))
    return engine

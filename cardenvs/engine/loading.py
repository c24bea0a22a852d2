"""A game's drivers, each compiled or loaded from the cache when it is first called."""

from collections.abc import Callable
from functools import cache
from types import SimpleNamespace
from typing import Any

from cardenvs.compiler.cache import entry_point, specialise
from cardenvs.engine import drivers, journal_drivers, veil
from cardenvs.engine.spec import GameSpec

DRIVERS = {
    name: driver
    for module in (drivers, journal_drivers, veil)
    for name, driver in vars(module).items()
    if getattr(driver, "__module__", None) == module.__name__
}
_ADDED: dict[str, Callable[..., Any]] = {}


def add_driver(spec: GameSpec[Any], name: str, driver: Callable[..., Any]) -> None:
    """One that only this game has."""
    _ADDED[name], engine = driver, engine_of(spec)
    setattr(engine, name, _lazy(engine, spec, name))


def driver_named(name: str) -> Callable[..., Any]:
    return DRIVERS.get(name) or _ADDED[name]


@cache
def dispatcher_of(spec: GameSpec[Any], name: str) -> Any:
    # One table's drivers keep the GIL, so that no other thread meets it in the middle of a move.
    nogil = not name.endswith("_table")
    return specialise(driver_named(name), spec.id, *spec.sources, nogil=nogil)


def _lazy(engine: SimpleNamespace, spec: GameSpec[Any], name: str) -> Callable[..., Any]:
    def first_call(*args: Any) -> Any:
        # Looking at the argument types would take longer than a move. Callers always pass the
        # same types, so they go straight to the compiled function.
        driver = entry_point(dispatcher_of(spec, name), *args)
        setattr(engine, name, driver)
        return driver(*args)

    return first_call


@cache
def engine_of(spec: GameSpec[Any]) -> SimpleNamespace:
    """`engine.step` is `drivers.step` for this game, and so on."""
    engine = SimpleNamespace()
    for name in DRIVERS:
        setattr(engine, name, _lazy(engine, spec, name))
    return engine

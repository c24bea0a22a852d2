"""A game's drivers, each compiled or loaded from the cache when it is first called."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numba

from cardenvs.core import drivers
from cardenvs.core.contract import GameSpec
from cardenvs.core.jit import specialise


class Engine:
    """`engine.step` is `drivers.step` for one game, and so on."""

    def __init__(self, spec: GameSpec[Any]) -> None:
        self._spec = spec

    def __getattr__(self, name: str) -> Callable[..., Any]:
        dispatcher = specialise(getattr(drivers, name), self._spec.id, [self._spec.folder])

        # Looking at the argument types would take longer than a move. A Table always passes
        # the same types, so after its first call it goes straight to the compiled function.
        def first_call(*args: Any) -> Any:
            compiled = dispatcher.compile(tuple(map(numba.typeof, args)))
            setattr(self, name, compiled)
            return compiled(*args)

        driver: Callable[..., Any] = first_call if name.endswith("_table") else dispatcher
        setattr(self, name, driver)
        return driver


@cache
def engine_of(spec: GameSpec[Any]) -> Engine:
    return Engine(spec)

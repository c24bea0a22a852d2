"""Compiled loops, for those that link no agent."""

from collections.abc import Callable
from functools import cache
from typing import Any

from cardenvs.compiler.cache import entry_point, specialise
from cardenvs.engine.spec import GameSpec

_ENTRY_POINTS: dict[tuple[Any, Any], Any] = {}


@cache
def compiled(driver: Callable[..., Any], *, vectorise: bool = False) -> Any:
    """As `GameSpec.compiled`, for a driver that needs no game."""
    return specialise(driver, "cardagents", vectorise=vectorise)


def call(driver: Callable[..., Any], spec: GameSpec[Any] | None, *arguments: Any) -> Any:
    """Only the first call looks at the types, which for named tuples takes long."""
    if (driver, spec) not in _ENTRY_POINTS:
        dispatcher = spec.compiled(driver) if spec else compiled(driver)
        _ENTRY_POINTS[driver, spec] = entry_point(dispatcher, *arguments)
    return _ENTRY_POINTS[driver, spec](*arguments)

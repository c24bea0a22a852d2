"""The agents build on this package, so it reaches them through entry points."""

from functools import cache
from importlib.metadata import entry_points
from typing import Any


@cache
def hook(name: str) -> Any:
    """`opponents` is the class that seats agents, and `analyse` is `cardagents.analyse`."""
    return entry_points(group="cardenvs.hooks")[name].load()

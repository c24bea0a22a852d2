"""The agents build on this package, so it reaches them through an entry point."""

from functools import cache
from importlib.metadata import entry_points
from typing import Any


@cache
def opponents_class() -> Any:
    """`cardagents.rollouts.opponents.Opponents`."""
    return entry_points(group="cardenvs.hooks")["opponents"].load()

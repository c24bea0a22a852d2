"""The values of `turn.row` that an agent's tables have, wherever they lie.

An agent keeps its memories by row. If several environments share it, each needs rows of its own.
"""

from collections.abc import Iterable
from threading import RLock
from typing import Any
from weakref import WeakSet

from cardagents.agent.base import Agent, actor_of

_CLAIMS: "WeakSet[Claim]" = WeakSet()
_LOCK = RLock()


def end_of_claims(agents: Iterable[Agent]) -> int:
    """The row from which all are free, for all of these."""
    actors = {id(actor_of(agent)) for agent in agents}
    with _LOCK:
        return max((each.end for each in _CLAIMS if id(each.actor) in actors), default=0)


class Claim:
    """The lowest run of rows that no other claim on this actor has. It ends with this object."""

    actor: object
    first: int
    end: int

    def __init__(self, actor: object, count: int) -> None:
        with _LOCK:
            first, taken = 0, (each for each in _CLAIMS if each.actor is actor)
            for begin, end in sorted((each.first, each.end) for each in taken):
                if first + count <= begin:
                    break
                first = max(first, end)
            self.__setstate__({"actor": actor, "first": first, "end": first + count})

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A copy of an environment has a copy of the actor, with its memories in the same rows."""
        with _LOCK:
            vars(self).update(state)
            _CLAIMS.add(self)

"""An attribute that is made when it is first read."""

from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

Value = TypeVar("Value")


class lazy(cached_property[Value]):
    """Without the lock that Python 3.11 shares among all instances.

    A fork or an interrupt can leave that held, and every other thread would then wait for ever.
    """

    if not TYPE_CHECKING:  # the types are those of the base

        def __get__(self, instance: object, owner: type | None = None) -> object:
            if instance is None:
                return self
            value = vars(instance)[self.attrname] = self.func(instance)
            return value

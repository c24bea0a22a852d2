"""Kernels check no bounds, so what their bounds rest on must not change under them."""

from collections.abc import Callable
from functools import wraps
from operator import attrgetter
from threading import get_ident
from typing import Any, TypeVar, cast

Method = TypeVar("Method", bound=Callable[..., Any])

_USERS: dict[int, int] = {}  # by an object's id: the thread that is inside one of its methods


class _Fixed(property):
    # The value goes into an attribute of its own: touching `vars()` would slow all the others.

    def __set_name__(self, owner: type, name: str) -> None:
        kept = f"_{name}"

        def refuse(instance: object) -> None:
            raise AttributeError(
                f"{type(instance).__name__}.{name} is read-only; "
                "for other rules, start again from cardenvs.load(name, **options)"
            )

        def set_once(instance: object, value: object) -> None:
            if hasattr(instance, kept):
                refuse(instance)
            setattr(instance, kept, value)

        super().__init__(attrgetter(kept), set_once, refuse, "Read-only.")


def fixed() -> Any:
    """Declare an attribute that can be set only once. Hot code may read it as `_name`."""
    return _Fixed()


def exclusive(method: Method) -> Method:
    """While one thread is in any such method of an object, another gets a RuntimeError."""

    @wraps(method)
    def guarded(self: object, *args: Any, **keywords: Any) -> Any:
        key, thread = id(self), get_ident()
        if _USERS.get(key) == thread:
            return method(self, *args, **keywords)
        try:
            if _USERS.setdefault(key, thread) != thread:
                raise RuntimeError(
                    "this batch is in use by another thread: give each thread a batch of its own, "
                    "or let one batch use several with `threads`"
                )
            return method(self, *args, **keywords)
        finally:
            if _USERS.get(key) == thread:
                del _USERS[key]

    return cast(Method, guarded)

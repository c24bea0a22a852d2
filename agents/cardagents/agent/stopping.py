"""Ctrl-C reaches the main thread only, so the others are told to stop."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Event
from typing import Any

_STOP: ContextVar[Event | None] = ContextVar("stop", default=None)


class _Stopped(Exception):
    pass


def check_not_stopped() -> None:
    """For loops that may take long."""
    if (stop := _STOP.get()) and stop.is_set():
        raise _Stopped


@contextmanager
def stopping_together() -> Iterator[Callable[..., Any]]:
    """Gives `run(function, *args)`, for any thread. All runs stop when one of them raises, or
    when the block ends, and then return None."""
    stop = Event()

    def run(function: Callable[..., Any], *args: Any) -> Any:
        token = _STOP.set(stop)
        try:
            check_not_stopped()
            return function(*args)
        except _Stopped:
            return None
        except BaseException:
            stop.set()
            raise
        finally:
            _STOP.reset(token)

    try:
        yield run
    finally:
        stop.set()

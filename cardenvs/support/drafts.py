"""The hidden files that are written first, and then renamed. None outlives its program."""

import os
import secrets
import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from glob import escape
from pathlib import Path
from threading import current_thread, main_thread

_LETTERS_OF_NAME = 40  # so that the draft of the longest name still has a valid one
_ENDING = ".cardenvs-part"
# These end Python without running any `finally`.
_SIGNALS = [signal.Signals[name] for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
_IN_USE: dict[Path, int] = {}  # by which process: a forked child must leave its parent's alone


@contextmanager
def draft_of(target: Path) -> Iterator[Path]:
    """An unused path beside the target. What is left there is removed, also on a signal to end."""
    draft = target.parent / f"{_beginning(target)}{secrets.token_hex(8)}{_ENDING}"
    with ExitStack() as cleanup:
        for number in _SIGNALS if current_thread() is main_thread() else ():
            if signal.getsignal(number) == signal.SIG_DFL:
                cleanup.callback(_restore, number)
                signal.signal(number, _remove_and_end)
        _IN_USE[draft] = os.getpid()
        cleanup.callback(_IN_USE.pop, draft)
        cleanup.callback(_remove, draft)
        yield draft


def remove_drafts(target: Path) -> None:
    """Those that a killed program left of this file, which nobody else may be writing."""
    target = Path(os.path.realpath(target))
    for draft in target.parent.glob(f"{escape(_beginning(target))}{'[0-9a-f]' * 16}{_ENDING}"):
        _remove(draft)


def _beginning(target: Path) -> str:
    return f".{target.name[:_LETTERS_OF_NAME]}."


def _remove(draft: Path) -> None:
    with suppress(OSError):
        draft.unlink()


def _restore(number: int) -> None:
    if signal.getsignal(number) is _remove_and_end:
        signal.signal(number, signal.SIG_DFL)


def _remove_and_end(number: int, frame: object) -> None:
    for draft, process in list(_IN_USE.items()):
        if process == os.getpid():
            _remove(draft)
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
    raise SystemExit(128 + number)  # a container's first process ignores the signal

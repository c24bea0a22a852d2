"""A progress bar on standard error, if that is a terminal."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from rich.console import Console
from rich.progress import Progress, TextColumn


@dataclass(frozen=True)
class Bar:
    _progress: Progress | None = None

    def show(self, done: int) -> None:
        if self._progress:
            self._progress.update(self._progress.task_ids[0], completed=done)

    def say(self, line: str) -> None:
        """Above the bar, and also where there is no terminal."""
        if self._progress:
            self._progress.console.out(line, highlight=False)


@contextmanager
def progress_bar(label: str, total: int, is_wanted: bool) -> Iterator[Bar]:
    if not is_wanted:  # even a disabled one would show in a small arena
        yield Bar()
        return
    columns = (*Progress.get_default_columns(), TextColumn("{task.completed:,}/{task.total:,}"))
    console = Console(stderr=True)
    shown = console.is_terminal
    with Progress(*columns, console=console, transient=True, disable=not shown) as progress:
        progress.add_task(label, total=total)
        yield Bar(progress)

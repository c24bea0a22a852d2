"""A progress bar on standard error, if that is a terminal."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from rich.console import Console
from rich.progress import Progress, TaskID, TextColumn


@dataclass(frozen=True)
class Bar:
    _progress: Progress
    _task: TaskID
    _is_wanted: bool

    def show(self, done: int) -> None:
        self._progress.update(self._task, completed=done)

    def say(self, line: str) -> None:
        """Above the bar, and also where there is no terminal."""
        if self._is_wanted:
            self._progress.console.out(line, highlight=False)


@contextmanager
def progress_bar(label: str, total: int, is_wanted: bool) -> Iterator[Bar]:
    columns = (*Progress.get_default_columns(), TextColumn("{task.completed:,}/{task.total:,}"))
    console = Console(stderr=True)
    shown = is_wanted and console.is_terminal
    with Progress(*columns, console=console, transient=True, disable=not shown) as progress:
        yield Bar(progress, progress.add_task(label, total=total), is_wanted)

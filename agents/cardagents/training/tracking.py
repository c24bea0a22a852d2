"""Where a run's reports go besides its folder's own files."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias

from cardagents.training.log import Row, is_finished
from cardenvs.errors import missing_extra

Callback: TypeAlias = Callable[[Row], object]

_TAGS = {"mean": "arena/mean", "low": "arena/low", "high": "arena/high"}


def summary_writer() -> Any:
    with missing_extra("TensorBoard", "train"):
        import tensorboard  # noqa: F401 (PyTorch's writer needs it)
    from torch.utils.tensorboard import SummaryWriter

    return SummaryWriter


@contextmanager
def to_tensorboard(folder: Path, earlier: list[Row]) -> Iterator[Callback]:
    """It begins with the earlier reports, in place of whatever TensorBoard has of this run."""
    with summary_writer()(str(folder), purge_step=0) as writer:

        def write(row: Row) -> None:
            for name, value in row.items():
                if name != "decisions" and not isinstance(value, str):
                    writer.add_scalar(_TAGS.get(name, f"training/{name}"), value, row["decisions"])
            writer.flush()

        for row in filter(is_finished, earlier):
            write(row)
        yield write

"""What a run keeps on disk. The checkpoint is the record, and the other files follow from it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from cardagents.policies.file_format import Format, Tensors, differences
from cardagents.policies.weights import FILE_IN_A_RUN, Layer, write_weights
from cardagents.training.log import Row, is_log, write_log
from cardenvs import Game
from cardenvs.support.files import PathLike, check_writable

CHECKPOINT = Format("cardenvs checkpoint", 1)

_MAY_CHANGE = ("decisions", "imitation_tables", "tables", "report_every", "arena_deals")
_ADVICE = "give another folder to start anew"


class Folder:
    def __init__(self, path: PathLike, game: Game, settings: dict[str, Any]) -> None:
        self._path, self._game, self._settings = Path(path).expanduser(), game, settings
        self.checkpoint = self._path / "checkpoint.safetensors"
        self.weights = self._path / FILE_IN_A_RUN

    @contextmanager
    def locked(self) -> Iterator[None]:
        self._path.mkdir(parents=True, exist_ok=True)
        try:
            held = FileLock(self._path / ".lock").acquire(timeout=0)
        except Timeout:
            raise ValueError(f"another run is training in {self._path}") from None
        with held:
            for draft in self._path.glob(".*.part"):  # of a write that was killed
                draft.unlink()
            for path in (self.checkpoint, self.weights):
                check_writable(path)
            yield

    def read_checkpoint(self) -> tuple[Tensors, list[Row]] | None:
        if not self.checkpoint.exists():
            if self.weights.exists():
                raise ValueError(f"{self.weights} has no checkpoint to resume from; {_ADVICE}")
            return None
        try:
            tensors, (then, log) = CHECKPOINT.read(self.checkpoint, self._game, "settings", "log")
        except ValueError as error:
            raise ValueError(f"{error}; {_ADVICE}") from None
        if not (is_log(log) and self._are_settings(then)):
            raise ValueError(
                f"cannot use {self.checkpoint}: the settings or the log in its header are "
                f"damaged; {_ADVICE}"
            )
        fixed = {name: value for name, value in then.items() if name not in _MAY_CHANGE}
        if changes := differences(fixed, self._settings):
            raise ValueError(f"the run in {self._path} began with {changes}; {_ADVICE}")
        return tensors, log

    def _are_settings(self, then: Any) -> bool:
        return (
            isinstance(then, dict)
            and then.keys() == self._settings.keys()
            and all(isinstance(value, int | float | str | None) for value in then.values())
        )

    def write_checkpoint(self, tensors: Tensors, log: list[Row]) -> None:
        CHECKPOINT.write(self.checkpoint, self._game, tensors, settings=self._settings, log=log)

    def publish(self, layers: list[Layer], log: list[Row]) -> None:
        write_weights(self.weights, self._game, layers, settings=self._settings, report=log[-1])
        write_log(self._path, self._game, log)

"""What a run keeps on disk. The checkpoint is the record, and the other files follow from it."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock, Timeout

from cardagents.networks.file_format import Format, LaterNote, Tensors, differences
from cardagents.networks.onnx_agent import ONNX_IN_A_RUN
from cardagents.networks.weights import FILE_IN_A_RUN, Layer, Weights
from cardagents.training.digests import Digests
from cardagents.training.log import (
    CSV_IN_A_RUN,
    CURVE_IN_A_RUN,
    Row,
    is_log,
    shows_only,
    write_log,
)
from cardagents.training.networks import AsOnnx, AsWeights, metadata_of
from cardenvs import Game
from cardenvs.support.drafts import remove_drafts
from cardenvs.support.files import PathLike, check_writable

CHECKPOINT = Format(
    "cardenvs checkpoint",
    3,
    later=(LaterNote("digests", 3, None), LaterNote("temperature", 3, 0), LaterNote("delay", 3, 0)),
)

_MAY_CHANGE = (
    "decisions",
    "imitation_tables",
    "tables",
    "report_every",
    "arena_deals",
    "snapshot_every",
)
# The settings that format 1 lacks, with the values under which its runs trained.
_SINCE_FORMAT_1 = {
    "snapshot_every": 0,
    "playouts": 0.0,
    "entropy_decay": 1.0,
    "magnet": 0.0,
    "magnet_rate": 0.02,
    "value_coef": 0.0,
    "belief_coef": 0.0,
    "predictions": 0.0,
    "past_selves": 0,
    "pool_share": 0.25,
    "model": None,
    "pool": None,
}
_ADVICE = "give another folder to start anew"


class Checkpoint(NamedTuple):
    tensors: Tensors
    log: list[Row]
    planned: int  # the recipe's `decisions` at the time
    temperature: float  # as in `Run`
    delay: int  # likewise


class Folder:
    def __init__(
        self,
        path: PathLike,
        game: Game,
        settings: dict[str, Any],
        weights: str = FILE_IN_A_RUN,
        digests: Digests | None = None,
    ) -> None:
        self._path, self._game, self._settings = Path(path).expanduser(), game, settings
        self._digests, self._is_old = digests or {}, False
        self.checkpoint = self._path / "checkpoint.safetensors"
        self.weights = self._path / weights
        self.tensorboard, self._snapshots = self._path / "tensorboard", self._path / "snapshots"
        self._logs = [self._path / CSV_IN_A_RUN, self._path / CURVE_IN_A_RUN]

    @contextmanager
    def locked(self) -> Iterator[None]:
        self._path.mkdir(parents=True, exist_ok=True)
        try:
            held = FileLock(self._path / ".lock").acquire(timeout=0)
        except Timeout:
            raise self._in_use() from None
        with held:
            for path in (self.checkpoint, self.weights, *self._logs):
                remove_drafts(path)  # of a write that was killed
            for path in (self.checkpoint, self.weights):
                check_writable(path)
            yield

    @contextmanager
    def begun(self) -> Iterator[None]:
        """Locked for a new run. If that would lose a file, not even the lock is left there."""
        for weights in (self._path / FILE_IN_A_RUN, self._path / ONNX_IN_A_RUN):
            if weights.exists():
                raise ValueError(f"{weights} has no checkpoint to resume from; {_ADVICE}")
        self._check_nothing_is_lost([])
        with self.locked():
            if self.checkpoint.exists():  # it has come since this run looked
                raise self._in_use()
            yield

    def read_checkpoint(self) -> Checkpoint:
        """It is refused unless this run may go on from it."""
        notes = "settings", "log", "digests", "temperature", "delay"
        try:
            tensors, (then, log, digests, temperature, delay) = CHECKPOINT.read(
                self.checkpoint, self._game, *notes
            )
        except ValueError as error:
            raise ValueError(f"{error}; {_ADVICE}") from None
        if isinstance(then, dict) and then.keys().isdisjoint(_SINCE_FORMAT_1):
            then |= {name: was for name, was in _SINCE_FORMAT_1.items() if name in self._settings}
        if not (
            is_log(log)
            and self._are_settings(then)
            and all(type(each) is int and 0 <= each < 2**63 for each in (then["decisions"], delay))
            and isinstance(digests, dict | None)
            and temperature in (0, 1)
        ):
            raise ValueError(
                f"cannot use {self.checkpoint}: the settings or the log in its header are "
                f"damaged; {_ADVICE}"
            )
        self._is_old = digests is None
        self._check_is_this_run(then, digests or {})
        self._check_nothing_is_lost(log)
        remove_drafts(self._snapshot(log[-1]))
        return Checkpoint(tensors, log, then["decisions"], float(temperature), delay)

    def write_checkpoint(self, tensors: Tensors, log: list[Row], **notes: Any) -> None:
        notes |= {"settings": self._settings, "log": log, "digests": self._digests}
        CHECKPOINT.write(self.checkpoint, self._game, tensors, **notes)

    def publish(self, layers: AsWeights | AsOnnx | list[Layer], log: list[Row]) -> None:
        network = (
            AsWeights(self._game, Weights(layers, {}, [])) if isinstance(layers, list) else layers
        )
        paths, every = [self.weights], self._settings.get("snapshot_every")
        if every and len(log) % every == 0:
            self._snapshots.mkdir(exist_ok=True)
            paths.append(self._snapshot(log[-1]))
        for path in paths:
            if not _holds_weights_of(path, log[-1:]):  # another run may rely on its bytes
                self._check_may_replace(path, log)
                network.write(path, settings=self._settings, report=log[-1])
        write_log(self._path, self._game, log, self._is_old)

    def _in_use(self) -> ValueError:
        return ValueError(f"another run is training in {self._path}")

    def _snapshot(self, report: Row) -> Path:
        return self._snapshots / f"{report['decisions']:012}{self.weights.suffix}"

    def _are_settings(self, then: Any) -> bool:
        return (
            isinstance(then, dict)
            and then.keys() == self._settings.keys()
            and all(isinstance(value, int | float | str | None) for value in then.values())
        )

    def _check_is_this_run(self, settings: dict[str, Any], digests: Digests) -> None:
        fixed = {name: value for name, value in settings.items() if name not in _MAY_CHANGE}
        if changes := differences(fixed, self._settings):
            raise ValueError(f"the run in {self._path} began with {changes}; {_ADVICE}")
        for what, digest in self._digests.items():
            if digests.get(what, digest) != digest:
                raise ValueError(
                    f"something has changed since the run in {self._path} began: {what}; "
                    f"restore that, or {_ADVICE}"
                )
        self._digests = digests | self._digests  # such as that of a start which is gone

    def _check_nothing_is_lost(self, log: list[Row]) -> None:
        """Before the work, of all that the reports after these may write."""
        paths = [self.weights, *self._logs]
        if self._settings.get("snapshot_every"):
            if self._snapshots.is_file():
                raise _in_the_way(self._snapshots)
            snapshots = self._snapshots.glob("[0-9]" * 12 + self.weights.suffix)
            paths += (each for each in snapshots if not log or each >= self._snapshot(log[-1]))
        for path in paths:
            self._check_may_replace(path, log)

    def _check_may_replace(self, path: Path, log: list[Row]) -> None:
        is_shown = path in self._logs
        is_ours = shows_only(path, log, self._is_old) if is_shown else _holds_weights_of(path, log)
        if path.exists() and not is_ours:
            raise _in_the_way(path)


def _holds_weights_of(path: Path, log: list[Row]) -> bool:
    """A report has its seconds, which no other run shares."""
    return bool(log) and metadata_of(path).get("report") in [*map(json.dumps, log)]


def _in_the_way(path: Path) -> ValueError:
    return ValueError(
        f"{path} was not written by this run, which would replace it; move it away, or {_ADVICE}"
    )

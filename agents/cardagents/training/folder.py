"""What a run keeps on disk. The checkpoint is the record, and the other files follow from it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from cardagents.policies.file_format import Format, Tensors, differences
from cardagents.policies.onnx_agent import ONNX_IN_A_RUN
from cardagents.policies.weights import FILE_IN_A_RUN, Layer, Weights
from cardagents.training.log import Row, is_log, write_log
from cardagents.training.networks import AsOnnx, AsWeights
from cardenvs import Game
from cardenvs.support.files import PathLike, check_writable

CHECKPOINT = Format("cardenvs checkpoint", 2)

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


class Folder:
    def __init__(
        self, path: PathLike, game: Game, settings: dict[str, Any], weights: str = FILE_IN_A_RUN
    ) -> None:
        self._path, self._game, self._settings = Path(path).expanduser(), game, settings
        self.checkpoint = self._path / "checkpoint.safetensors"
        self.weights = self._path / weights
        self.tensorboard, self._snapshots = self._path / "tensorboard", self._path / "snapshots"

    @contextmanager
    def locked(self) -> Iterator[None]:
        self._path.mkdir(parents=True, exist_ok=True)
        try:
            held = FileLock(self._path / ".lock").acquire(timeout=0)
        except Timeout:
            raise ValueError(f"another run is training in {self._path}") from None
        with held:
            # Of a write that was killed.
            for draft in [*self._path.glob(".*.part"), *self._snapshots.glob(".*.part")]:
                draft.unlink()
            for path in (self.checkpoint, self.weights):
                check_writable(path)
            yield

    def read_checkpoint(self) -> tuple[Tensors, list[Row]] | None:
        if not self.checkpoint.exists():
            for weights in (self._path / FILE_IN_A_RUN, self._path / ONNX_IN_A_RUN):
                if weights.exists():
                    raise ValueError(f"{weights} has no checkpoint to resume from; {_ADVICE}")
            return None
        try:
            tensors, (then, log) = CHECKPOINT.read(self.checkpoint, self._game, "settings", "log")
        except ValueError as error:
            raise ValueError(f"{error}; {_ADVICE}") from None
        if isinstance(then, dict) and then.keys().isdisjoint(_SINCE_FORMAT_1):
            then |= {name: was for name, was in _SINCE_FORMAT_1.items() if name in self._settings}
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

    def publish(self, layers: AsWeights | AsOnnx | list[Layer], log: list[Row]) -> None:
        network = (
            AsWeights(self._game, Weights(layers, {}, [])) if isinstance(layers, list) else layers
        )
        paths, every = [self.weights], self._settings.get("snapshot_every")
        if every and len(log) % every == 0:
            self._snapshots.mkdir(exist_ok=True)
            paths.append(self._snapshots / f"{log[-1]['decisions']:012}{self.weights.suffix}")
        for path in paths:
            network.write(path, settings=self._settings, report=log[-1])
        write_log(self._path, self._game, log)

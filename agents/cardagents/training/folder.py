"""What a run keeps on disk. The checkpoint is the record, and the other files follow from it."""

import json
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import torch
from filelock import FileLock, Timeout
from torch import Tensor

from cardagents.agent.base import Agent
from cardagents.networks.file_format import Format, LaterNote, Tensors, differences, header_of
from cardagents.networks.onnx_agent import ONNX_IN_A_RUN
from cardagents.networks.weights import FILE_IN_A_RUN
from cardagents.training import log as reports
from cardagents.training.log import Outline, Row
from cardagents.training.sources import Sources
from cardagents.training.stored import CHECKPOINT, stored_note
from cardenvs.errors import missing_extra
from cardenvs.support.drafts import remove_drafts
from cardenvs.support.files import PathLike, check_writable

_MAY_CHANGE = "decisions", "minutes", "report_every", "arena_deals", "snapshot_every"
_ADVICE = "give another folder to start anew"


class Trained(NamedTuple):
    agent: Agent
    write: Callable[..., None]  # (path, **notes), which go into the file's header as JSON


class Checkpoint(NamedTuple):
    path: Path
    tensors: Tensors
    log: list[Row]
    settings: dict[str, Any]  # at the time
    notes: dict[str, Any]

    def split(self, owner: str) -> tuple[Tensors, "Checkpoint"]:
        """The tensors under this name, whose shapes may vary, and a checkpoint of the rest."""
        rest = dict(self.tensors)
        names = [name for name in rest if name.startswith(f"{owner}.")]
        own = {name.removeprefix(f"{owner}."): rest.pop(name) for name in names}
        return own, self._replace(tensors=rest)

    def copy_into(self, tensors: Mapping[str, Tensor]) -> None:
        shapes = {name: each.shape for name, each in self.tensors.items()}
        if shapes != {name: each.shape for name, each in tensors.items()}:
            raise ValueError(f"the tensors of {self.path} do not fit its settings")
        for name, tensor in tensors.items():
            tensor.detach().copy_(torch.tensor(self.tensors[name]))


class Folder:
    def __init__(
        self, path: PathLike, outline: Outline, settings: dict[str, Any], sources: Sources
    ) -> None:
        self._path, self._game, self.outline = Path(path).expanduser(), sources.game, outline
        self._settings, self._digests = settings | sources.names(), sources.digests()
        later = (
            LaterNote(name, 3, was) for name, was in {"digests": None, **outline.notes}.items()
        )
        self._format = Format("cardenvs checkpoint", 3, later=tuple(later), has_bytes=True)
        self._may_be_unsigned = False  # the curve, beside a checkpoint of format 1 or 2
        self.checkpoint = self._path / CHECKPOINT
        self.weights = self._path / (FILE_IN_A_RUN if sources.model is None else ONNX_IN_A_RUN)
        self.tensorboard, self._snapshots = self._path / "tensorboard", self._path / "snapshots"
        self._table, self._curve = self._path / "log.csv", self._path / "curve.png"

    @contextmanager
    def locked(self) -> Iterator[None]:
        self._path.mkdir(parents=True, exist_ok=True)
        try:
            held = FileLock(self._path / ".lock").acquire(timeout=0)
        except Timeout:
            raise self._in_use() from None
        with held:
            for path in (self.checkpoint, self.weights, self._table, self._curve):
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
        usual = self.outline.notes
        try:
            tensors, (then, log, digests, *values) = self._format.read(
                self.checkpoint, self._game, "settings", "log", "digests", *usual
            )
        except ValueError as error:
            raise ValueError(f"{error}; {_ADVICE}") from None
        then = _completed(then, self.outline)
        notes = dict(zip(usual, values, strict=True))
        if not (
            reports.is_log(log, self.outline)
            and then.keys() == self._settings.keys()
            and all(isinstance(value, int | float | str | None) for value in then.values())
            and _is_like(then["decisions"], 0)
            and (then["minutes"] is None or _is_like(then["minutes"], 0.0))
            and all(_is_like(notes[name], usual[name]) for name in usual)
            and isinstance(digests, dict | None)
        ):
            raise ValueError(
                f"cannot use {self.checkpoint}: the settings or the log in its header are "
                f"damaged; {_ADVICE}"
            )
        self._may_be_unsigned = digests is None
        self._check_is_this_run(then, digests or {})
        self._check_nothing_is_lost(log)
        remove_drafts(self._snapshot(log[-1]))
        return Checkpoint(self.checkpoint, tensors, log, then, notes)

    def write_checkpoint(
        self, tensors: Mapping[str, Tensor], log: list[Row], notes: Mapping[str, Any]
    ) -> None:
        arrays = {name: _stored(each) for name, each in tensors.items()}
        header = {"settings": self._settings, "log": log, "digests": self._digests, **notes}
        self._format.write(self.checkpoint, self._game, arrays, **header)

    def publish(self, shipped: Trained, log: list[Row]) -> None:
        paths, every = [self.weights], self._settings["snapshot_every"]
        if every and len(log) % every == 0:
            self._snapshots.mkdir(exist_ok=True)
            paths.append(self._snapshot(log[-1]))
        for path in paths:
            if not _holds_weights_of(path, log[-1:]):  # another run may rely on its bytes
                self._check_may_replace(path, log)
                shipped.write(path, settings=self._settings, report=log[-1])
        self._write_if_free(self._table, reports.write_table, log)
        self._write_if_free(self._curve, partial(reports.write_curve, game=self._game), log)

    def _write_if_free(self, path: Path, write: Callable[..., None], log: list[Row]) -> None:
        """The checkpoint holds all that is in it, so it is no reason to end a run."""
        try:
            if self._is_free(path, log):
                return write(path, log, self.outline)
            trouble = (
                f"{path} has been written by another program, and stays until you move it away."
            )
        except PermissionError:  # on Windows, while a spreadsheet or a viewer has it open
            trouble = f"cannot write {path}; is it open in another program?"
        comfort = "Training goes on, and the next report or resume writes all of it"
        warnings.warn(f"{trouble} {comfort}", stacklevel=1)

    def _in_use(self) -> ValueError:
        return ValueError(f"another run is training in {self._path}")

    def _snapshot(self, report: Row) -> Path:
        return self._snapshots / f"{report['decisions']:012}{self.weights.suffix}"

    def _check_is_this_run(self, settings: dict[str, Any], digests: dict[str, str]) -> None:
        free = {*_MAY_CHANGE, *self.outline.may_change}
        fixed = {name: value for name, value in settings.items() if name not in free}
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
        paths = [self.weights, self._table, self._curve]
        if self._settings["snapshot_every"]:
            paths += [self._snapshots] * self._snapshots.is_file()
            snapshots = self._snapshots.glob("[0-9]" * 12 + self.weights.suffix)
            paths += (each for each in snapshots if not log or each >= self._snapshot(log[-1]))
        for path in paths:
            self._check_may_replace(path, log)

    def _check_may_replace(self, path: Path, log: list[Row]) -> None:
        if not self._is_free(path, log):
            raise ValueError(
                f"{path} was not written by this run, which would replace it; move it away, or "
                f"{_ADVICE}"
            )

    def _is_free(self, path: Path, log: list[Row]) -> bool:
        """Whether nothing is there, or a file just as one of these reports left it."""
        if not (log and path.is_file()):
            return not path.exists()
        if path == self._table:
            return reports.is_our_table(path, log, self.outline)
        if path == self._curve:
            return reports.is_our_curve(path, log, self._may_be_unsigned)
        return _holds_weights_of(path, log)


def stored_settings(folder: PathLike, outline: Outline) -> dict[str, Any]:
    """Those of its checkpoint, if it has one that can be read. They are not checked."""
    return _completed(stored_note(folder, "settings"), outline)


def _completed(settings: Any, outline: Outline) -> dict[str, Any]:
    is_whole = isinstance(settings, dict)
    return {"minutes": None, **outline.later_settings, **settings} if is_whole else {}


def _is_like(value: Any, usual: float) -> bool:
    return type(value) is type(usual) and bool(0 <= value < 2**63)


def _stored(tensor: Tensor) -> Any:
    """A checkpoint holds only floats and int8. Floats of 64 bits keep a counter exact."""
    tensor = tensor.detach().cpu().contiguous()
    return (tensor if tensor.dtype in (torch.float32, torch.int8) else tensor.double()).numpy()


def _holds_weights_of(path: Path, log: list[Row]) -> bool:
    """A report has its seconds, which no other run shares."""
    header = _onnx_header(path) if path.suffix == Path(ONNX_IN_A_RUN).suffix else header_of(path)
    return header.get("report") in [*map(json.dumps, log)]


def _onnx_header(path: Path) -> dict[str, str]:
    with missing_extra("ONNX", "onnx"):
        import onnx
    try:
        return {
            each.key: each.value
            for each in onnx.load(path, load_external_data=False).metadata_props
        }
    except Exception:  # protobuf's, which is not ours to import
        return {}

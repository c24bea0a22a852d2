"""A network in an ONNX file, as an agent."""

import json
import os
import re
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from cardagents.policies.file_format import MAX_BYTES, Format, warn_of_other_rules
from cardagents.policies.heads import HEADS, head_size, no_such_head
from cardagents.policies.modelled import ACTION_MASK, EVENTS, INPUTS, LOGITS, ModelAgent
from cardagents.policies.sampling import Sampling
from cardenvs import Game
from cardenvs.errors import missing_extra
from cardenvs.play import access
from cardenvs.support.arrays import Bytes, Singles
from cardenvs.support.files import read_limited

ONNX = Format("cardenvs network", 1)
ONNX_IN_A_RUN = "weights.onnx"

_NUMPYS_NAME = {"float": "float32", "double": "float64"}


def silence_onnxruntime() -> None:
    """Unless this is set before it starts, it reports to its makers over the network."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")


class OnnxAgent(ModelAgent):
    def __init__(
        self,
        name: str,
        content: bytes,
        game: Game,
        seed: int,
        sampling: Sampling,
        strict: bool = True,
    ) -> None:
        super().__init__(name, game, seed, sampling, 0)
        self._content = content
        try:
            header = self._session.get_modelmeta().custom_metadata_map
            if "kind" not in header:
                raise ValueError(
                    "its metadata names no game: write it with cardagents.training.export_onnx"
                )
            ONNX.check(header, game, strict)
            self._events_needed, self._types = self._read_inputs()
        except KeyError as error:
            raise ValueError(f"cannot use {name}: its metadata lacks {error}") from None
        except (RecursionError, TypeError, ValueError) as error:
            raise ValueError(f"cannot use {name}: {error}") from None
        self._output(LOGITS, self._seen(game.batch(2, seed=0, events=self._events_needed).turn()))
        warn_of_other_rules(name, game.rules.checked(json.loads(header["rules"])), game, 7)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_session"}

    @cached_property
    def _session(self) -> Any:
        silence_onnxruntime()
        with missing_extra("ONNX Runtime", "onnx"):
            import onnxruntime
        options = onnxruntime.SessionOptions()
        options.log_severity_level, options.intra_op_num_threads = 4, 1  # errors are raised
        try:
            return onnxruntime.InferenceSession(self._content, options, ["CPUExecutionProvider"])
        except Exception as error:  # its errors have no base class of their own
            raise ValueError(f"it is not a whole ONNX model in one file ({error})") from None

    def _read_inputs(self) -> tuple[int, dict[str, np.dtype[Any]]]:
        inputs, events = {each.name: each for each in self._session.get_inputs()}, 0
        if odd := inputs.keys() - set(INPUTS):
            raise ValueError(f"its inputs may be {', '.join(INPUTS)}, but one is {min(odd)!r}")
        if EVENTS in inputs:
            shape = inputs[EVENTS].shape
            if len(shape) != 3 or not isinstance(shape[1], int):
                raise ValueError(f"its input events must have a fixed length, unlike shape {shape}")
            events = access.checked_window(shape[1])
        kinds = {name: re.sub(r"tensor\((.*)\)", r"\1", each.type) for name, each in inputs.items()}
        return events, {name: np.dtype(_NUMPYS_NAME.get(k, k)) for name, k in kinds.items()}

    def _has_head(self, name: str) -> bool:
        return any(each.name == name for each in self._session.get_outputs())

    def _output(self, name: str, seen: dict[str, Bytes]) -> Singles:
        outputs = [each.name for each in self._session.get_outputs()]
        if name in HEADS and name not in outputs:
            raise no_such_head(self.name, name)
        given = {each: seen[each].astype(kind) for each, kind in self._types.items()}
        try:
            (values,) = self._session.run([name if name in outputs else outputs[0]], given)
        except Exception as error:
            raise ValueError(f"cannot run {self.name}: {error}") from None
        rows = len(seen[ACTION_MASK])
        size = self._game.num_actions if name == LOGITS else head_size(name, self._game)
        if np.shape(values)[:1] != (rows,) or np.size(values) != rows * size:
            raise ValueError(
                f"cannot use {self.name}: its {name} must have shape {(rows, size)} for {rows} "
                f"tables, not {np.shape(values)}"
            )
        return np.asarray(values, np.float32).reshape(rows, size)


def onnx_file(source: str) -> Path | None:
    """If that is what this file or run's folder is."""
    path = Path(source).expanduser()
    if path.is_dir():
        return path / ONNX_IN_A_RUN if (path / ONNX_IN_A_RUN).exists() else None
    return path if path.suffix.lower() == ".onnx" else None


def read_onnx(path: Path) -> bytes:
    if not path.is_file():
        raise FileNotFoundError(f"there is no ONNX file {path}")
    return read_limited(path, MAX_BYTES, "a network")

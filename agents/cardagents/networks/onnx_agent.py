"""A network in an ONNX file, as an agent."""

import json
import os
import re
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from cardagents.agent.needs import Needs
from cardagents.agent.sampling import Sampling
from cardagents.networks.file_format import (
    MAX_BYTES,
    Format,
    LaterNote,
    digest_of,
    warn_of_other_rules,
)
from cardagents.networks.heads import HEADS, head_size
from cardagents.networks.modelled import ACTION_MASK, EVENTS, INPUTS, LOGITS, ModelAgent
from cardagents.networks.onnx_graph import operators, with_its_data
from cardagents.networks.softmax_output import as_logits, gives_chances
from cardenvs import Game, Turn
from cardenvs.engine.events import checked_window
from cardenvs.errors import missing_extra
from cardenvs.support.arrays import Bytes, Singles
from cardenvs.support.checks import real_number
from cardenvs.support.files import read_limited

ONNX = Format("cardenvs network", 2, later=(LaterNote("temperature", 2, 0),))
ONNX_IN_A_RUN = "weights.onnx"

_NUMPYS_NAME = {"float": "float32", "double": "float64"}
# The runtime rounds numbers that fill no whole vector in another way. With so many tables in every
# run there are none, so a table's result does not depend on its batch.
_TABLES_A_RUN = 16
_DRAWING = {"Bernoulli", "Dropout", "Multinomial"}
_DRAWING |= {f"Random{kind}{like}" for kind in ("Normal", "Uniform") for like in ("", "Like")}


def silent_onnxruntime() -> Any:
    """The module, which would otherwise report to its makers."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # it reads this as it starts
    with missing_extra("ONNX Runtime", "onnx"):
        import onnxruntime
    onnxruntime.disable_telemetry_events()  # Windows' event tracing ignores the variable
    return onnxruntime


class OnnxAgent(ModelAgent):
    def __init__(
        self, name: str, content: bytes, game: Game, seed: int, strict: bool = True
    ) -> None:
        super().__init__(name, game, seed, Sampling(), 0)
        self._content = content
        try:
            header = self._session.get_modelmeta().custom_metadata_map
            if "kind" not in header:
                raise ValueError(
                    "its metadata names no game: write it with cardagents.training.export_onnx"
                )
            ONNX.check(header, game, strict)
            self.sampling = Sampling(
                real_number("temperature", ONNX.note(header, "temperature"), 0)
            )
            self._events, self._types = self._read_inputs()
            used = operators(content)
        except KeyError as error:
            raise ValueError(f"cannot use {name}: its metadata lacks {error}") from None
        except (RecursionError, TypeError, ValueError) as error:
            raise ValueError(f"cannot use {name}: {error}") from None
        # That operator takes its scale from all tables together.
        self._tables_a_run = 1 if "DynamicQuantizeLinear" in used else _TABLES_A_RUN
        self.heads = self._output_names.keys() & HEADS
        self._has_own_lots = not _DRAWING.isdisjoint(used)
        self._gives_chances = gives_chances(self._policy_output, game, self._events, used)
        warn_of_other_rules(name, game.rules.checked(json.loads(header["rules"])), game)

    @property
    def needs(self) -> Needs:  # type: ignore[override]
        return replace(super().needs, lots="unknown" if self._has_own_lots else "stated")

    def digest(self) -> dict[str, str]:
        return {"file": digest_of([self._content])}

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_session"}

    @cached_property
    def _session(self) -> Any:
        onnxruntime = silent_onnxruntime()
        options = onnxruntime.SessionOptions()
        options.log_severity_level, options.intra_op_num_threads = 4, 1  # errors are raised
        try:
            return onnxruntime.InferenceSession(self._content, options, ["CPUExecutionProvider"])
        except Exception as error:  # its errors have no base class of their own
            raise ValueError(f"it is not a whole ONNX model ({error})") from None

    def _read_inputs(self) -> tuple[int, dict[str, np.dtype[Any]]]:
        inputs, events = {each.name: each for each in self._session.get_inputs()}, 0
        if odd := inputs.keys() - set(INPUTS):
            raise ValueError(f"its inputs may be {', '.join(INPUTS)}, but one is {min(odd)!r}")
        if EVENTS in inputs:
            shape = inputs[EVENTS].shape
            if len(shape) != 3 or not isinstance(shape[1], int):
                raise ValueError(f"its input events must have a fixed length, unlike shape {shape}")
            events = checked_window(shape[1])
        kinds = {name: re.sub(r"tensor\((.*)\)", r"\1", each.type) for name, each in inputs.items()}
        return events, {name: np.dtype(_NUMPYS_NAME.get(k, k)) for name, k in kinds.items()}

    def _policy_output(self, turn: Turn, mask: Bytes) -> Singles:
        return self._in_blocks(LOGITS, self._seen(turn) | {ACTION_MASK: mask})

    @cached_property
    def _output_names(self) -> dict[str, str]:
        """The model's own, for the logits and for each head that it has."""
        names = [each.name for each in self._session.get_outputs()]
        first = next((name for name in names if name not in HEADS), names[0])
        return {LOGITS: first} | {name: name for name in (LOGITS, *HEADS) if name in names}

    def _output(self, name: str, seen: dict[str, Bytes]) -> Singles:
        values = self._in_blocks(name, seen)
        is_chances = name == LOGITS and self._gives_chances
        return as_logits(values, seen[ACTION_MASK]) if is_chances else values

    def _in_blocks(self, name: str, seen: dict[str, Bytes]) -> Singles:
        """The last block is filled up with its last table."""
        rows, tables = len(seen[ACTION_MASK]), self._tables_a_run
        size = self._game.num_actions if name == LOGITS else head_size(name, self._game)
        filled = np.arange(rows + -rows % tables).clip(max=rows - 1).reshape(-1, tables)
        values = np.empty((*filled.shape, size), np.float32)
        for number, chosen in enumerate(filled):
            block = {n: seen[n][chosen].astype(kind) for n, kind in self._types.items()}
            values[number] = self._run(name, block, (tables, size))
        return values.reshape(-1, size)[:rows]

    def _run(self, name: str, block: dict[str, Any], shape: tuple[int, int]) -> Any:
        try:
            (values,) = self._session.run([self._output_names[name]], block)
        except Exception as error:
            raise ValueError(f"cannot run {self.name}: {error}") from None
        values = np.asarray(values)
        if values.shape[:1] != shape[:1] or values.size != shape[0] * shape[1]:
            raise ValueError(
                f"cannot use {self.name}: its {name} must have shape {shape} for {shape[0]} "
                f"tables, not {values.shape}"
            )
        return values.reshape(shape)


def onnx_file(source: str) -> Path | None:
    """If that is what this file or run's folder is."""
    path = Path(source).expanduser()
    if path.is_dir():
        return path / ONNX_IN_A_RUN if (path / ONNX_IN_A_RUN).exists() else None
    return path if path.suffix.lower() == ".onnx" else None


def read_onnx(path: Path) -> bytes:
    """With the external data that belongs to it."""
    if not path.is_file():
        raise FileNotFoundError(f"there is no ONNX file {path}")
    content = read_limited(path, MAX_BYTES, "a network")
    try:
        return with_its_data(content, path)
    except ValueError as error:
        raise ValueError(f"cannot use {path}: {error}") from None

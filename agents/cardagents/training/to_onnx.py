"""A torch module as an ONNX file."""

from __future__ import annotations

import logging
import os
import warnings
from contextlib import ExitStack
from typing import Any

import torch
from torch import nn

from cardagents.agent.base import RAISED_IN_USERS_CODE
from cardagents.networks.modelled import EVENTS, INPUTS
from cardagents.networks.onnx_agent import ONNX, silent_onnxruntime
from cardagents.training.module_checks import SIGNATURE, copy_of
from cardagents.training.own_model import OwnModel
from cardenvs import Game
from cardenvs.errors import missing_extra
from cardenvs.support.file_kinds import FileKind
from cardenvs.support.files import PathLike, write_whole

_ONNX_FILE = FileKind.beginning_with("an ONNX model", b"\x08")  # the tag of its first field


def export_onnx(model: nn.Module, game: Game, path: PathLike) -> None:
    """Write a network to an ONNX file, whose path then works as an agent.

    It needs the extra `onnx`. The game and its options go into the file's metadata.

    Args:
        model: A module whose `forward(observation, events, action_mask)` gives logits or
            probabilities, as for `train`. It is left as it is.
        game: The game that it plays.
        path: The file, whose name must end in `.onnx`. A model that is there already is replaced.

    Raises:
        ValueError: If the name has another ending, the file holds something else, the model fails
            on these arguments, its outputs have the wrong shapes, or PyTorch cannot export it.
        TypeError: If `model` is no module, its `forward` takes other arguments, or `game` is no
            `Game`.
        OSError: If the file cannot be written.
    """
    for name, given, kind, wanted in (
        ("model", model, nn.Module, "a torch.nn.Module"),
        ("game", game, Game, "a Game from cardenvs.load"),
        ("path", path, str | os.PathLike, "a path"),
    ):
        if not isinstance(given, kind):
            raise TypeError(
                f"in export_onnx(model, game, path), {name} must be {wanted}, "
                f"not a {type(given).__name__}"
            )
    if not os.fspath(path).lower().endswith(".onnx"):
        raise ValueError(f"an ONNX file's name must end in .onnx, unlike {path}")
    _ONNX_FILE.check_may_replace(path)
    write_whole(path, with_metadata(as_onnx(OwnModel(model, game)), game))


def as_onnx(actor: OwnModel) -> Any:
    silent_onnxruntime()
    with missing_extra("ONNX", "onnx"):
        import onnxscript  # noqa: F401 (PyTorch's exporter needs it)
    actor = copy_of(actor).cpu().eval()
    names, inputs = _output_names(actor), actor.inputs(actor.example())
    logger = logging.getLogger("torch.onnx")
    try:
        # The exporter talks of its own insides, at each report.
        with warnings.catch_warnings(action="ignore"), ExitStack() as stack:
            stack.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.ERROR)
            program = torch.onnx.export(
                actor,
                inputs,
                dynamo=True,
                verbose=False,
                input_names=INPUTS,
                output_names=names,
                dynamic_shapes=[{0: torch.export.Dim("tables")}] * len(inputs),
            )
    except torch.onnx.OnnxExporterError as error:
        reason = str(error.__cause__ or error).strip().splitlines()[0]
        raise ValueError(f"PyTorch cannot export this model to ONNX: {reason}") from error
    model = program.model_proto
    read = {name for node in model.graph.node for name in node.input}
    has_subgraphs = any(each.g.node for node in model.graph.node for each in node.attribute)
    if EVENTS not in read and not has_subgraphs:
        del model.graph.input[INPUTS.index(EVENTS)]  # so that it plays where none are kept
    for node in model.graph.node:
        del node.metadata_props[:]  # stack traces, with the paths of this computer
    return model


def _output_names(actor: OwnModel) -> list[str]:
    try:
        return list(actor.trial())
    except Exception as error:
        if not any(RAISED_IN_USERS_CODE in note for note in getattr(error, "__notes__", ())):
            raise
        given = ", ".join(f"{x.dtype} {tuple(x.shape)}" for x in actor.inputs(actor.example()))
        raise ValueError(
            f"the model fails in {SIGNATURE}, which gets {given}: {error!r}"
        ) from error


def with_metadata(model: Any, game: Game, **notes: Any) -> bytes:
    from onnx.helper import set_model_props

    set_model_props(model, ONNX.header(game, **notes))
    content: bytes = model.SerializeToString()
    return content

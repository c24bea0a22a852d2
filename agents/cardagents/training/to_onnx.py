"""A torch module as an ONNX file."""

from __future__ import annotations

import copy
import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import nn

from cardagents.policies.catalog import checked_game
from cardagents.policies.modelled import EVENTS, INPUTS
from cardagents.policies.onnx_agent import ONNX, silence_onnxruntime
from cardagents.training.own_model import OwnModel
from cardenvs import Game
from cardenvs.errors import missing_extra
from cardenvs.support.files import PathLike, write_whole


def export_onnx(model: nn.Module, game: Game, path: PathLike) -> None:
    """Write a network to an ONNX file, whose path then works as an agent.

    It needs the extra `onnx`. The game and its options go into the file's metadata.

    Args:
        model: A module whose `forward(observation, events, action_mask)` gives logits, as for
            `train`. It is left as it is.
        game: The game that it plays.
        path: The file, whose name must end in `.onnx`. It is replaced whole or not at all.

    Raises:
        ValueError: If the name has another ending, the outputs have the wrong shapes, or PyTorch
            cannot export the model.
        TypeError: If `model` is no module, or `game` is no `Game`.
        OSError: If the file cannot be written.
    """
    if not str(path).lower().endswith(".onnx"):
        raise ValueError(f"an ONNX file's name must end in .onnx, unlike {path}")
    write_whole(path, with_metadata(as_onnx(OwnModel(model, checked_game(game))), game))


def as_onnx(actor: OwnModel) -> Any:
    silence_onnxruntime()
    with missing_extra("ONNX", "onnx"):
        import onnxscript  # noqa: F401 (PyTorch's exporter needs it)
    actor = copy.deepcopy(actor).cpu().eval()
    names, inputs = list(actor.trial()), actor.inputs(actor.example())
    try:
        with _quietly():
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
    if EVENTS not in read and not any(
        each.g.node for n in model.graph.node for each in n.attribute
    ):
        del model.graph.input[INPUTS.index(EVENTS)]  # so that it plays where none are kept
    for node in model.graph.node:
        del node.metadata_props[:]  # stack traces, with the paths of this computer
    return model


def with_metadata(model: Any, game: Game, **notes: Any) -> bytes:
    from onnx.helper import set_model_props

    set_model_props(model, ONNX.header(game, **notes))
    content: bytes = model.SerializeToString()
    return content


@contextmanager
def _quietly() -> Iterator[None]:
    """The exporter talks of its own insides, at each report."""
    logger = logging.getLogger("torch.onnx")
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logger.setLevel(level)

"""A policy network's weights: layers from the raw observation to logits, with ReLU between."""

import warnings
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from cardagents.policies.file_format import Format, Tensors, differences
from cardenvs import Game, load
from cardenvs.engine.options import Options
from cardenvs.support.arrays import Singles
from cardenvs.support.files import PathLike

WEIGHTS = Format("cardenvs weights", 1)
FILE_IN_A_RUN = "weights.safetensors"

_PRETRAINED = Path(__file__).parents[1] / "pretrained"


class Layer(NamedTuple):
    weight: Singles  # (outputs, inputs), as in PyTorch
    bias: Singles


def write_weights(path: PathLike, game: Game, layers: list[Layer], **notes: Any) -> None:
    tensors = {
        f"layers.{number}.{part}": np.ascontiguousarray(values, np.float32)
        for number, layer in enumerate(layers)
        for part, values in layer._asdict().items()
    }
    WEIGHTS.write(path, game, tensors, **notes)


def read_weights(source: PathLike, game: Game, strict: bool = True) -> list[Layer]:
    """From a file, the folder of a training run, or the name `pretrained`."""
    if source == "pretrained":
        layers, trained = _pretrained(game, strict)
    else:
        path = Path(source).expanduser()
        layers, trained = _read(path / FILE_IN_A_RUN if path.is_dir() else path, game, strict)
    if trained != game.rules:
        warnings.warn(
            f"{source} was trained with {differences(trained, game.rules)}, and may play worse "
            "under these options",
            stacklevel=6,  # the caller of `make`
        )
    return layers


def _read(path: Path, game: Game, strict: bool) -> tuple[list[Layer], Options]:
    tensors, (rules,) = WEIGHTS.read(path, game, "rules", strict=strict)
    try:
        return _layers(tensors, game), game.rules.checked(rules)
    except ValueError as error:
        raise ValueError(f"cannot use {path}: {error}") from None


def has_pretrained(game: Game) -> bool:
    return _shipped(game).exists() and game == load(game.id)


def _shipped(game: Game) -> Path:
    return _PRETRAINED / f"{game.id}.safetensors"


def _pretrained(game: Game, strict: bool) -> tuple[list[Layer], Options]:
    path = _shipped(game)
    advice = "`cardenvs train` makes one"
    if not path.exists():
        raise ValueError(f"there is no pretrained agent for {game.id}; {advice}")
    try:
        return _read(path, game, strict)
    except ValueError as error:
        reason = str(error).replace(str(path), "the pretrained agent")
        loosely = ", and strict=False lets it play if they keep the layout and the actions" * strict
        raise ValueError(f"{reason}; {advice} for these rules{loosely}") from None


def _layers(tensors: Tensors, game: Game) -> list[Layer]:
    count = max(len(tensors) // 2, 1)
    names = [[f"layers.{number}.{part}" for part in Layer._fields] for number in range(count)]
    if odd := tensors.keys() ^ {name for pair in names for name in pair}:
        raise ValueError(f"these tensors are missing or surplus: {', '.join(sorted(odd))}")
    layers = [Layer(*(tensors[name].astype(np.float32) for name in pair)) for pair in names]
    inputs = game.observation_size
    for number, (weight, bias) in enumerate(layers):
        outputs = game.num_actions if number == count - 1 else bias.size
        if (weight.shape, bias.shape) != ((outputs, inputs), (outputs,)):
            raise ValueError(
                f"layer {number} must have a weight of shape {(outputs, inputs)} and a bias of "
                f"shape {(outputs,)}, not {weight.shape} and {bias.shape}"
            )
        inputs = outputs
    return layers

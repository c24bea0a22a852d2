"""A policy network's weights: layers from the raw observation to logits, with ReLU between."""

from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from cardagents.policies.file_format import Format, Tensors, warn_of_other_rules
from cardagents.policies.heads import HEADS, head_size
from cardenvs import Game, load
from cardenvs.engine.options import Options
from cardenvs.support.arrays import Singles
from cardenvs.support.files import PathLike

WEIGHTS = Format("cardenvs weights", 2)
FILE_IN_A_RUN = "weights.safetensors"

_PRETRAINED = Path(__file__).parents[1] / "pretrained"


class Layer(NamedTuple):
    weight: Singles  # (outputs, inputs), as in PyTorch
    bias: Singles


class Weights(NamedTuple):
    layers: list[Layer]
    heads: dict[str, Layer]  # each reads what the last layer does
    critic: list[Layer]  # from the state to the return; there may be none


def write_weights(path: PathLike, game: Game, layers: list[Layer], **notes: Any) -> None:
    write_network(path, game, Weights(layers, {}, []), **notes)


def write_network(path: PathLike, game: Game, weights: Weights, **notes: Any) -> None:
    """In format 1 if that can hold it, so that every release reads it."""
    tensors = {
        f"{name}.{part}": np.ascontiguousarray(values, np.float32)
        for name, layer in _by_name(weights).items()
        for part, values in layer._asdict().items()
    }
    form = WEIGHTS if weights.heads or weights.critic else replace(WEIGHTS, version=1)
    form.write(path, game, tensors, **notes)


def read_weights(source: PathLike, game: Game, strict: bool = True) -> list[Layer]:
    return read_network(source, game, strict).layers


def read_network(source: PathLike, game: Game, strict: bool = True) -> Weights:
    """From a file, the folder of a training run, or the name of a pretrained agent."""
    if source == "pretrained":
        weights, trained = _pretrained(game, strict)
    else:
        path = Path(source).expanduser()
        weights, trained = _read(path / FILE_IN_A_RUN if path.is_dir() else path, game, strict)
    warn_of_other_rules(source, trained, game, 7)  # at the caller of `make`
    return weights


def _read(path: Path, game: Game, strict: bool) -> tuple[Weights, Options]:
    tensors, (rules,) = WEIGHTS.read(path, game, "rules", strict=strict)
    try:
        return _weights(tensors, game), game.rules.checked(rules)
    except ValueError as error:
        raise ValueError(f"cannot use {path}: {error}") from None


def has_pretrained(game: Game) -> bool:
    return _shipped(game).exists() and game == load(game.id)


def _shipped(game: Game) -> Path:
    return _PRETRAINED / f"{game.id}.safetensors"


def _pretrained(game: Game, strict: bool) -> tuple[Weights, Options]:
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


def _by_name(weights: Weights) -> dict[str, Layer]:
    return (
        {f"layers.{number}": layer for number, layer in enumerate(weights.layers)}
        | {f"heads.{name}": layer for name, layer in weights.heads.items()}
        | {f"critic.{number}": layer for number, layer in enumerate(weights.critic)}
    )


def _weights(tensors: Tensors, game: Game) -> Weights:
    def stack(name: str, fewest: int) -> list[str]:
        count = sum(each.startswith(f"{name}.") for each in tensors) // 2
        return [f"{name}.{number}" for number in range(max(count, fewest))]

    def layer(name: str) -> Layer:
        return Layer(*(tensors[f"{name}.{part}"].astype(np.float32) for part in Layer._fields))

    layers, critic = stack("layers", 1), stack("critic", 0)
    heads = {name: f"heads.{name}" for name in HEADS if f"heads.{name}.weight" in tensors}
    names = {
        f"{name}.{part}" for name in (*layers, *critic, *heads.values()) for part in Layer._fields
    }
    if odd := tensors.keys() ^ names:
        raise ValueError(f"these tensors are missing or surplus: {', '.join(sorted(odd))}")
    weights = Weights(
        [*map(layer, layers)],
        {name: layer(at) for name, at in heads.items()},
        [*map(layer, critic)],
    )
    _check_shapes("layer {}", weights.layers, game.observation_size, game.num_actions)
    _check_shapes("the critic's layer {}", weights.critic, game.state_size, 1)
    for name, head in weights.heads.items():
        inputs = weights.layers[-1].weight.shape[1]
        _check_shapes(f"the {name} head", [head], inputs, head_size(name, game))
    return weights


def _check_shapes(what: str, layers: list[Layer], inputs: int, last_outputs: int) -> None:
    for number, (weight, bias) in enumerate(layers):
        outputs = last_outputs if number == len(layers) - 1 else bias.size
        if (weight.shape, bias.shape) != ((outputs, inputs), (outputs,)):
            raise ValueError(
                f"{what.format(number)} must have a weight of shape {(outputs, inputs)} and a "
                f"bias of shape {(outputs,)}, not {weight.shape} and {bias.shape}"
            )
        inputs = outputs

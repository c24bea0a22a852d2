"""A policy network's weights: layers from the observation to logits, with ReLU between."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from cardagents.agent.kit import kit_of, kits
from cardagents.networks.encoder import Encoder, encoder_of
from cardagents.networks.file_format import (
    Format,
    LaterNote,
    Tensors,
    header_of,
    warn_of_other_rules,
)
from cardagents.networks.heads import HEADS, head_size
from cardenvs import Game, load
from cardenvs.engine.options import Options
from cardenvs.support.arrays import Singles
from cardenvs.support.checks import real_number
from cardenvs.support.files import PathLike

_LATER = LaterNote("temperature", 3, 0), LaterNote("features", 4, None)
WEIGHTS = Format("cardenvs weights", 4, later=_LATER)
FILE_IN_A_RUN = "weights.safetensors"


class Layer(NamedTuple):
    weight: Singles  # (outputs, inputs), as in PyTorch
    bias: Singles


class Weights(NamedTuple):
    layers: list[Layer]
    heads: dict[str, Layer]
    critic: list[Layer]  # from the state to the return; there may be none
    predictor: Sequence[Layer] = ()  # hidden layers for the heads alone
    temperature: float = 0  # at which it is to be played
    features: str | None = None  # the name of the kit's, if its layers take those

    def encoder(self, game: Game) -> Encoder | None:
        return None if self.features is None else encoder_of(game)

    def with_head(self, name: str) -> list[Layer]:
        """The layers from the observation to that head's outputs."""
        return [*(self.predictor or self.layers[:-1]), self.heads[name]]


def write_network(path: PathLike, game: Game, weights: Weights, **notes: Any) -> None:
    """In format 1 if that can hold it, so that every release reads it."""
    is_plain = not (weights.heads or weights.critic or weights.temperature or weights.features)
    form = replace(WEIGHTS, version=1) if is_plain else WEIGHTS
    notes |= {"features": weights.features} if weights.features else {}
    form.write(path, game, tensors_of(weights), temperature=weights.temperature, **notes)


def tensors_of(weights: Weights) -> Tensors:
    return {
        f"{name}.{part}": _stored(values, may_halve=bool(weights.features))
        for name, layer in _by_name(weights).items()
        for part, values in layer._asdict().items()
    }


def in_16_bits(layers: Sequence[Layer]) -> list[Layer]:
    """Rounded so that a file takes half the room for them."""
    most = np.finfo(np.float16).max
    return [
        Layer(*(part.clip(-most, most).astype(np.float16).astype(np.float32) for part in layer))
        for layer in layers
    ]


def _stored(values: Singles, may_halve: bool) -> Any:
    with np.errstate(over="ignore"):
        is_exact = may_halve and (values.astype(np.float16) == values).all()
    return np.ascontiguousarray(values, np.float16 if is_exact else np.float32)


def read_network(source: PathLike, game: Game, strict: bool = True) -> Weights:
    """From a file, the folder of a training run, or the name of a kit's network."""
    if is_shipped(source):
        if has_pretrained(game, str(source)):
            return _read(_path_of(source, game), game, strict=False)[0]
        weights, trained = _pretrained(str(source), game, strict)
    else:
        weights, trained = _read(_path_of(source, game), game, strict)
    warn_of_other_rules(source, trained, game)
    return weights


def read_as_trained(source: PathLike, game: Game) -> tuple[Weights, Game]:
    """With that game under the options for which they were trained."""
    header = header_of(path := _path_of(source, game))
    if header.get("game") == game.id:
        with suppress(KeyError, RecursionError, TypeError, ValueError):  # which `_read` names
            game = load(game.id, **game.rules.checked(json.loads(header["rules"])).to_dict())
    return _read(path, game, strict=True)[0], game


def _path_of(source: PathLike, game: Game) -> Path:
    if not is_shipped(source):
        path = Path(source).expanduser()
        return path / FILE_IN_A_RUN if path.is_dir() else path
    if (name := str(source)) not in (networks := kit_of(game).networks):
        advice = f"it has {', '.join(networks)}" if networks else "`cardenvs train` makes one"
        raise ValueError(f"there is no {name} agent for {game.id}; {advice}")
    return Path(networks[name].path)


def _read(path: Path, game: Game, strict: bool) -> tuple[Weights, Options]:
    notes = "rules", "temperature", "features"
    tensors, (rules, recorded, features) = WEIGHTS.read(path, game, *notes, strict=strict)
    try:
        return checked_weights(tensors, recorded, features, game), game.rules.checked(rules)
    except (TypeError, ValueError) as error:
        raise ValueError(f"cannot use {path}: {error}") from None


def checked_weights(tensors: Tensors, temperature: Any, features: Any, game: Game) -> Weights:
    known = kit_of(game).features
    if features not in (None, known and known.name):
        raise ValueError(f"it takes the features {features!r}, which the game's kit lacks")
    temperature = real_number("temperature", temperature, 0)
    weights = _weights(tensors)._replace(temperature=temperature, features=features)
    _check_fits(weights, game)
    return weights


def is_shipped(source: PathLike) -> bool:
    return any(source in kit.networks for kit in kits())


def has_pretrained(game: Game, name: str = "pretrained") -> bool:
    """For these very options."""
    if not (shipped := kit_of(game).networks.get(name)):
        return False
    trained = _options_of(Path(shipped.path), game.id)
    others = (trained.checked(trained.to_dict() | {**each}) for each in shipped.also_under)
    return game.rules == trained or game.rules in others


@cache
def _options_of(path: Path, game_id: str) -> Options:
    return load(game_id).rules.checked(json.loads(header_of(path).get("rules", "{}")))


def _pretrained(name: str, game: Game, strict: bool) -> tuple[Weights, Options]:
    path = _path_of(name, game)
    try:
        return _read(path, game, strict)
    except ValueError as error:
        reason = str(error).replace(str(path), f"the {name} agent")
    advice = "`cardenvs train` makes one for these rules"
    with suppress(ValueError):
        _read(path, game, strict=False)
        advice += ", and strict=False lets it play (after a name, write :strict=false)"
    raise ValueError(f"{reason}; {advice}")


def _by_name(weights: Weights) -> dict[str, Layer]:
    return (
        {f"layers.{number}": layer for number, layer in enumerate(weights.layers)}
        | {f"heads.{name}": layer for name, layer in weights.heads.items()}
        | {f"critic.{number}": layer for number, layer in enumerate(weights.critic)}
        | {f"predictor.{number}": layer for number, layer in enumerate(weights.predictor)}
    )


def _weights(tensors: Tensors) -> Weights:
    def stack(name: str, fewest: int) -> list[str]:
        count = sum(each.startswith(f"{name}.") for each in tensors) // 2
        return [f"{name}.{number}" for number in range(max(count, fewest))]

    def layer(name: str) -> Layer:
        return Layer(*(tensors[f"{name}.{part}"].astype(np.float32) for part in Layer._fields))

    layers, critic = stack("layers", 1), stack("critic", 0)
    heads = {name: f"heads.{name}" for name in HEADS if f"heads.{name}.weight" in tensors}
    predictor = stack("predictor", 0) if heads else []
    expected = *layers, *critic, *predictor, *heads.values()
    names = {f"{name}.{part}" for name in expected for part in Layer._fields}
    if odd := tensors.keys() ^ names:
        raise ValueError(f"these tensors are missing or surplus: {', '.join(sorted(odd))}")
    return Weights(
        [*map(layer, layers)],
        {name: layer(at) for name, at in heads.items()},
        [*map(layer, critic)],
        [*map(layer, predictor)],
    )


def _check_fits(weights: Weights, game: Game) -> None:
    seen, state, outputs = game.observation_size, game.state_size, game.num_actions
    if encoder := weights.encoder(game):
        seen, state, outputs = encoder.actor_inputs, len(encoder.inputs), encoder.outputs
    _check_shapes("layer {}", weights.layers, seen, outputs)
    _check_shapes("the critic's layer {}", weights.critic, state, 1)
    inputs = weights.layers[-1].weight.shape[1]
    if weights.predictor:
        inputs = weights.predictor[-1].bias.size
        _check_shapes("the predictor's layer {}", weights.predictor, seen, inputs)
    for name, head in weights.heads.items():
        _check_shapes(f"the {name} head", [head], inputs, head_size(name, game))


def _check_shapes(what: str, layers: Sequence[Layer], inputs: int, last_outputs: int) -> None:
    for number, (weight, bias) in enumerate(layers):
        outputs = last_outputs if number == len(layers) - 1 else bias.size
        if (weight.shape, bias.shape) != ((outputs, inputs), (outputs,)):
            raise ValueError(
                f"{what.format(number)} must have a weight of shape {(outputs, inputs)} and a "
                f"bias of shape {(outputs,)}, not {weight.shape} and {bias.shape}"
            )
        inputs = outputs

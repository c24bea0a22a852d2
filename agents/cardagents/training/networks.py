"""A run's actor and critic: how they begin, and the form in which they leave the run."""

from dataclasses import dataclass
from itertools import count, takewhile
from pathlib import Path
from typing import Any

from cardagents.agent.base import Agent, users_code
from cardagents.agent.catalog import imported
from cardagents.networks.file_format import Tensors, header_of
from cardagents.networks.heads import HEADS, head_size
from cardagents.networks.network import NetworkAgent
from cardagents.networks.onnx_agent import ONNX_IN_A_RUN, OnnxAgent
from cardagents.networks.weights import FILE_IN_A_RUN, Weights, write_network
from cardagents.training.event_model import EventModel
from cardagents.training.model import Actor, Network
from cardagents.training.own_model import ModelLike, OwnModel
from cardagents.training.recipe import Recipe
from cardagents.training.to_onnx import as_onnx, with_metadata
from cardenvs import Game
from cardenvs.errors import missing_extra
from cardenvs.support.files import write_whole

EVENT_MODEL = "events"


@dataclass(frozen=True)
class AsWeights:
    game: Game
    weights: Weights

    def agent(self, seed: int) -> Agent:
        return NetworkAgent("network", self.weights, self.game, seed)

    def write(self, path: Path, **notes: Any) -> None:
        write_network(path, self.game, self.weights, **notes)


@dataclass(frozen=True)
class AsOnnx:
    game: Game
    model: Any
    temperature: float

    def agent(self, seed: int) -> Agent:
        return OnnxAgent("network", self._file(), self.game, seed)

    def write(self, path: Path, **notes: Any) -> None:
        write_whole(path, self._file(**notes))

    def _file(self, **notes: Any) -> bytes:
        return with_metadata(self.model, self.game, temperature=self.temperature, **notes)


def exported(
    game: Game,
    actor: Actor,
    critic: Network,
    scale: float,
    predictor: Network | None,
    temperature: float,
) -> AsWeights | AsOnnx:
    """The critic goes along with the heads, as both are for a search."""
    if isinstance(actor, OwnModel):
        return AsOnnx(game, as_onnx(actor), temperature)
    heads = (predictor or actor).export_heads()
    critics = critic.export(scale) if heads else []
    predictors = predictor.export()[:-1] if predictor else []
    return AsWeights(game, Weights(actor.export(), heads, critics, predictors, temperature))


def file_name(model: ModelLike | None) -> str:
    return FILE_IN_A_RUN if model is None else ONNX_IN_A_RUN


def metadata_of(path: Path) -> dict[str, str]:
    """Of a network's file of either kind. It is empty for anything else."""
    if path.suffix != Path(ONNX_IN_A_RUN).suffix or not path.is_file():
        return header_of(path)
    with missing_extra("ONNX", "onnx"):
        import onnx
    try:
        model = onnx.load(path, load_external_data=False)
    except Exception:  # protobuf's, which is not ours to import
        return {}
    return {each.key: each.value for each in model.metadata_props}


def name_of(model: ModelLike | None) -> str | None:
    """By which a run that resumes knows it."""
    if model is None or isinstance(model, str):
        return model
    maker = getattr(model, "func", model)  # of a `functools.partial`
    return str(getattr(maker, "__name__", type(maker).__name__))


def first_networks(
    game: Game,
    recipe: Recipe,
    model: ModelLike | None,
    given: Weights | None,
    scale: float,
    saved: Tensors,
) -> tuple[Actor, Network]:
    """A checkpoint's `saved` tensors, which are to be copied in, fix a perceptron's shape."""
    hidden = [recipe.width] * recipe.depth
    heads = {name: head_size(name, game) for name in HEADS if getattr(recipe, f"{name}_coef")}
    if model is not None and recipe.predictions:
        raise ValueError("predictions is for the usual perceptron, so it goes with no model")
    if model is not None:
        actor = _own_actor(game, recipe, model, tuple(heads))
        return actor, Network(game.state_layout, hidden, 1)
    shape = _saved_sizes(saved) if saved else _hidden_sizes(given.layers) if given else hidden
    actor = Network(game.layout, shape, game.num_actions, heads.items(), scale)
    critic = Network(game.state_layout, hidden, 1)
    if given:
        actor.adopt(given.layers)
        if not given.predictor:  # whose heads mean nothing on the actor's layers
            actor.adopt_heads(given.heads)
        if _hidden_sizes(given.critic) == hidden:
            critic.adopt(given.critic, scale)
    return actor, critic


def _hidden_sizes(layers: list[Any]) -> list[int]:
    return [len(bias) for _, bias in layers[:-1]]


def _saved_sizes(saved: Tensors) -> list[int]:
    names = (f"actor.layers.{number}.bias" for number in count())
    return [saved[name].size for name in takewhile(saved.__contains__, names)][:-1]


def _own_actor(game: Game, recipe: Recipe, model: Any, heads: tuple[str, ...]) -> OwnModel:
    if isinstance(model, str) and model == EVENT_MODEL:
        module = EventModel(game, recipe.width, recipe.depth, heads=heads)
    else:
        factory = factory_of(model)
        with users_code("model"):
            module = factory(game)
    actor = OwnModel(module, game)
    actor.eval()
    given = actor.trial().keys() & set(HEADS)
    if missing := set(heads) - given:
        name = min(missing)
        raise ValueError(f"{name}_coef is above 0, but the model's dict has no {name!r}")
    if untrained := given - set(heads):
        name = min(untrained)
        raise ValueError(f"the model gives a {name!r}, which learns only if {name}_coef is above 0")
    if not any(each.requires_grad for each in actor.parameters()):
        raise ValueError("the model has no parameters to train")
    return actor


def factory_of(model: Any) -> Any:
    if isinstance(model, str):
        if ":" not in model:
            raise ValueError(f"model accepts {EVENT_MODEL} or module:function, not {model!r}")
        model = imported("model", model)
    if not callable(model) or (hasattr(model, "parameters") and not isinstance(model, type)):
        raise TypeError(
            "model must be a function that takes the game and makes a module, such as the "
            f"module's class, not a {type(model).__name__}"
        )
    return model

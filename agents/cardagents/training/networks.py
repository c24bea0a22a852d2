"""An actor and a critic: how they begin, and the form in which they leave the run."""

from functools import lru_cache, partial
from itertools import count, takewhile
from pathlib import Path
from typing import Any

import torch

from cardagents.agent.base import users_code
from cardagents.agent.catalog import baseline
from cardagents.agent.kit import kit_of
from cardagents.evaluation.arena import arena
from cardagents.networks.encoder import Encoder, encoder_of
from cardagents.networks.heads import HEADS, head_size
from cardagents.networks.network import NetworkAgent
from cardagents.networks.onnx_agent import OnnxAgent
from cardagents.networks.weights import Layer, Weights, in_16_bits, write_network
from cardagents.training.event_model import EventModel
from cardagents.training.folder import Trained
from cardagents.training.model import Actor
from cardagents.training.own_model import OwnModel
from cardagents.training.perceptron import Form, Network, mark_of
from cardagents.training.recipe import Recipe
from cardagents.training.run import Run
from cardagents.training.settings import NetworkSettings
from cardagents.training.sources import EVENT_MODEL, Sources
from cardagents.training.to_onnx import as_onnx, with_metadata
from cardenvs import Game
from cardenvs.support.files import write_whole


@lru_cache(1)
def reward_scale(game: Game) -> float:
    """The standard deviation of a round's reward among sensible players."""
    deals = max(1000 // game.num_rounds, 10)
    rewards = arena(game, baseline(game), baseline(game), deals, outcomes=False).rewards
    return float(rewards.std() * game.num_rounds**0.5) or 1.0


def first_networks(
    run: Run, recipe: Recipe, heads: list[str], scale: float
) -> tuple[Actor, Network]:
    """On the run's device. Its checkpoint or its first weights fix a perceptron's form."""
    game, given = run.game, None if run.saved else run.sources.first_weights
    hidden = [recipe.width] * recipe.depth
    shape = _hidden_sizes(given.layers) if given else hidden
    form = _form(run, recipe, scale)
    if run.saved:
        names, saved = (f"actor.layers.{number}.bias" for number in count()), run.saved.tensors
        shape = [saved[name].size for name in takewhile(saved.__contains__, names)][:-1]
    if run.sources.model is None:
        sizes = [(name, head_size(name, game)) for name in heads]
        actor: Actor = Network(form, shape, sizes)
    else:
        actor = _own_actor(run.sources, hidden, heads)
    critic = Network(form, hidden, None)
    if given:
        # A predictor's heads mean nothing on the actor's layers.
        actor.adopt(given.layers, {} if given.predictor else given.heads)
        if _hidden_sizes(given.critic) == hidden:
            critic.adopt(given.critic, {})
    return actor.to(run.processes.device).eval(), critic.to(run.processes.device)


def new_network(run: Run, settings: NetworkSettings, is_critic: bool = False) -> Network:
    """A perceptron without heads, on the run's device."""
    form = _form(run, settings, reward_scale(run.game))
    network = Network(form, [settings.width] * settings.depth, None if is_critic else ())
    if form.encoder:
        network.register_buffer("features", torch.tensor(mark_of(form.encoder)))
    placed: Network = network.to(run.processes.device).eval()
    return placed


def shipped(
    game: Game,
    actor: Actor,
    temperature: float,
    critic: Network | None = None,
    predictor: Network | None = None,
) -> Trained:
    if isinstance(actor, OwnModel):
        content = partial(with_metadata, as_onnx(actor), game, temperature=temperature)

        def write(path: Path, **notes: Any) -> None:
            write_whole(path, content(**notes))

        return Trained(OnnxAgent("network", content(), game, 0), write)
    weights = weights_of(actor, temperature, critic, predictor)
    agent = NetworkAgent("network", weights, game, 0)
    return Trained(agent, partial(write_network, game=game, weights=weights))


def weights_of(
    actor: Network,
    temperature: float,
    critic: Network | None = None,
    predictor: Network | None = None,
) -> Weights:
    """The critic goes along with the heads, as both are for a search."""
    owner = predictor or actor
    heads = {name: owner.exported(head) for name, head in owner.heads.items()}
    features = actor.encoder.features.name if actor.encoder else None

    def layers(network: Network) -> list[Layer]:
        *hidden, last = network.export()
        return [*(in_16_bits(hidden) if features else hidden), last]

    critics = layers(critic) if heads and critic else []
    predictors = layers(predictor)[:-1] if predictor else []
    return Weights(layers(actor), heads, critics, predictors, temperature, features)


def _form(run: Run, settings: Recipe | NetworkSettings, scale: float) -> Form:
    is_in_bfloat16 = settings.precision == 16 and run.processes.has_bfloat16
    return Form(
        run.game, _encoder(run, settings), scale, is_in_bfloat16, run.processes.batch_device
    )


def _encoder(run: Run, recipe: Recipe | NetworkSettings) -> Encoder | None:
    game, sources = run.game, run.sources
    if run.saved:
        marks = (each for name, each in run.saved.tensors.items() if name.endswith(".features"))
        mark = None if sources.model else next(marks, None)
        if mark is not None and mark.tolist() != mark_of(encoder_of(game)):
            raise ValueError(f"the features of {game.id} have changed since this run began")
        return None if mark is None else encoder_of(game)
    if sources.first_weights:
        return sources.first_weights.encoder(game)
    is_wanted = recipe.features and sources.model is None and kit_of(game).features
    return encoder_of(game) if is_wanted else None


def _hidden_sizes(layers: list[Layer]) -> list[int]:
    return [len(bias) for _, bias in layers[:-1]]


def _own_actor(sources: Sources, hidden: list[int], heads: list[str]) -> OwnModel:
    if sources.model == EVENT_MODEL:
        module = EventModel(sources.game, hidden[0], len(hidden), heads=tuple(heads))
    else:
        with users_code("model"):
            module = sources.model_factory(sources.game)
    actor: OwnModel = OwnModel(module, sources.game).eval()
    given = actor.trial().keys() & set(HEADS)
    if name := min(set(heads) - given, default=None):
        raise ValueError(f"{name}_coef is above 0, but the model's dict has no {name!r}")
    if name := min(given - set(heads), default=None):
        raise ValueError(f"the model gives a {name!r}, which learns only if {name}_coef is above 0")
    if not any(each.requires_grad for each in actor.parameters()):
        raise ValueError("the model has no parameters to train")
    return actor

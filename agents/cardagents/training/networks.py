"""An actor and a critic: how they begin, and the form in which they leave the run."""

from functools import partial
from itertools import count, takewhile
from pathlib import Path
from typing import Any

from cardagents.agent.base import users_code
from cardagents.agent.catalog import baseline
from cardagents.evaluation.arena import arena
from cardagents.networks.heads import HEADS, head_size
from cardagents.networks.network import NetworkAgent
from cardagents.networks.onnx_agent import OnnxAgent
from cardagents.networks.weights import Layer, Weights, write_network
from cardagents.training.event_model import EventModel
from cardagents.training.folder import Trained
from cardagents.training.model import Actor, Network
from cardagents.training.own_model import OwnModel
from cardagents.training.run import Run
from cardagents.training.sources import EVENT_MODEL, Sources
from cardagents.training.to_onnx import as_onnx, with_metadata
from cardenvs import Game
from cardenvs.support.files import write_whole


def reward_scale(game: Game) -> float:
    """The standard deviation of a round's reward among sensible players."""
    deals = max(1000 // game.num_rounds, 10)
    rewards = arena(game, baseline(game), baseline(game), deals, outcomes=False).rewards
    return float(rewards.std() * game.num_rounds**0.5) or 1.0


def first_networks(
    run: Run, hidden: list[int], heads: list[str], scale: float
) -> tuple[Actor, Network]:
    """On the run's device. Its checkpoint or its first weights fix a perceptron's shape."""
    game, given = run.game, None if run.saved else run.sources.first_weights
    shape = _hidden_sizes(given.layers) if given else hidden
    if run.saved:
        names, saved = (f"actor.layers.{number}.bias" for number in count()), run.saved.tensors
        shape = [saved[name].size for name in takewhile(saved.__contains__, names)][:-1]
    if run.sources.model is None:
        sizes = [(name, head_size(name, game)) for name in heads]
        actor: Actor = Network(game.layout, shape, game.num_actions, scale, sizes)
    else:
        actor = _own_actor(run.sources, hidden, heads)
    critic = Network(game.state_layout, hidden, None, scale)
    if given:
        # A predictor's heads mean nothing on the actor's layers.
        actor.adopt(given.layers, {} if given.predictor else given.heads)
        if _hidden_sizes(given.critic) == hidden:
            critic.adopt(given.critic, {})
    return actor.to(run.processes.device).eval(), critic.to(run.processes.device)


def shipped(
    game: Game, actor: Actor, temperature: float, critic: Network, predictor: Network | None = None
) -> Trained:
    """The critic goes along with the heads, as both are for a search."""
    if isinstance(actor, OwnModel):
        content = partial(with_metadata, as_onnx(actor), game, temperature=temperature)

        def write(path: Path, **notes: Any) -> None:
            write_whole(path, content(**notes))

        return Trained(OnnxAgent("network", content(), game, 0), write)
    owner = predictor or actor
    heads = {name: owner.exported(head) for name, head in owner.heads.items()}
    critics = critic.export() if heads else []
    predictors = predictor.export()[:-1] if predictor else []
    weights = Weights(actor.export(), heads, critics, predictors, temperature)
    agent = NetworkAgent("network", weights, game, 0)
    return Trained(agent, partial(write_network, game=game, weights=weights))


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

"""From a path, or the name of a kit's network, to the agent."""

import os
from functools import partial

from cardagents.agent.catalog import Factory, checked_strict
from cardagents.agent.kit import kit_of
from cardagents.agent.sampling import NEVER
from cardagents.networks.base import NetworkBase
from cardagents.networks.mixture import mixture_agent, mixture_file
from cardagents.networks.network import NetworkAgent
from cardagents.networks.onnx_agent import OnnxAgent, onnx_file, read_onnx
from cardagents.networks.tabular import POLICY, tabular_agent
from cardagents.networks.weights import is_shipped, read_network
from cardenvs import Game


def policy_factory(source: str) -> Factory | None:
    path = os.path.expanduser(source)
    return partial(tabular_agent, path) if POLICY.is_kind_of(path) else None


def mixture_factory(source: str) -> Factory | None:
    path = None if is_shipped(source) else mixture_file(source)
    return None if path is None else partial(mixture_agent, source, path)


def network_factory(source: str) -> Factory:
    """It takes whatever is left, and says why that is no network."""
    return partial(network_agent, source)


def network_agent(
    source: str,
    game: Game,
    seed: int,
    temperature: float | None = None,
    strict: bool | str = True,
    sample_after: int | None = None,
) -> NetworkBase:
    is_strict = checked_strict(strict)
    if not is_shipped(source) and (path := onnx_file(source)):
        return OnnxAgent(source, read_onnx(path), game, seed, is_strict).set_to(
            temperature, sample_after
        )
    weights, shipped = read_network(source, game, is_strict), kit_of(game).networks.get(source)
    usually = NEVER if shipped is None or shipped.sample_after is None else shipped.sample_after
    agent = NetworkAgent(source, weights, game, seed, usually)
    return agent.set_to(temperature, sample_after)

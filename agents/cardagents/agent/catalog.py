"""Agents by name: built in, added by another package, in a weights file or in a module."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib.metadata import entry_points
from inspect import signature
from pkgutil import resolve_name
from typing import Any

from cardagents.agent.base import (
    Agent,
    AgentLike,
    BatchActor,
    MixedActor,
    TableActor,
    TableAgent,
    UsersAgent,
)
from cardagents.agent.compiled import CompiledAgent, play_at_random
from cardagents.agent.kit import kit_of
from cardagents.agent.mixed import MixedAgent
from cardagents.agent.openspiel import OpenSpielAgent, is_openspiel_policy
from cardagents.agent.sampling import Sampling
from cardagents.networks.network import NetworkAgent
from cardagents.networks.onnx_agent import OnnxAgent, onnx_file, read_onnx
from cardagents.networks.tabular import POLICY, tabular_agent
from cardagents.networks.weights import SHIPPED, read_network
from cardenvs import Game
from cardenvs.engine.chance import checked_seed
from cardenvs.support.checks import flag

ENTRY_POINT_GROUP = "cardenvs.agents"

_SETTING_AT_THE_END = re.compile(r":(\w+)=([^:]*)$")
_FILE_ENDINGS = (".safetensors", ".onnx")
_IN_A_MODULE = re.compile(r"[\w.]+:[\w.]+")
_SAMPLES_AFTER = {("pretrained-v1", "shithead-v0"): 250}  # moves; it would stall for the count


def random_agent(game: Game, seed: int) -> Agent:
    return CompiledAgent("random", play_at_random, game, seed)


def heuristic_agent(game: Game, seed: int) -> Agent:
    if not (policy := kit_of(game).heuristic):
        raise ValueError(f"there is no heuristic for {game.id}")
    return CompiledAgent("heuristic", policy, game, seed)


def network_agent(
    source: str,
    game: Game,
    seed: int,
    temperature: float | None = None,
    strict: bool | str = True,
    sample_after: int | None = None,
) -> Agent:
    is_strict = checked_strict(strict)
    if source not in SHIPPED and (path := onnx_file(source)):
        sampling = Sampling(temperature, sample_after)
        return OnnxAgent(source, read_onnx(path), game, seed, sampling, is_strict)
    weights = read_network(source, game, is_strict)
    layers, heads = weights.layers, {name: weights.with_head(name) for name in weights.heads}
    usually = _SAMPLES_AFTER.get((source, game.id))
    rest = heads, sample_after, usually, weights.critic, weights.temperature
    return NetworkAgent(source, layers, game, seed, temperature, *rest)


def checked_strict(strict: object) -> bool:
    spelt = {"true": True, "false": False}  # as in a name
    return flag("strict", spelt.get(strict.lower(), strict) if isinstance(strict, str) else strict)


# By name: `(game, seed, **settings)` gives the agent. The package's `__init__` fills this.
BUILT_IN: dict[str, Callable[..., Agent]] = {}


def baseline(game: Game) -> str:
    """The best agent that is fast and needs no training."""
    return "heuristic" if kit_of(game).heuristic else "random"


def agent_names() -> list[str]:
    """Return the names that `make` knows: the built-in agents, and those of installed packages."""
    return list(dict.fromkeys([*BUILT_IN, *sorted(entry_points(group=ENTRY_POINT_GROUP).names)]))


def make(agent: AgentLike, game: Game, seed: int | None = None, **settings: Any) -> Agent:
    """Make an `Agent` from a name, a weights file, an object or a function.

    Args:
        agent: One of `agent_names()`; the path of weights, an ONNX network, a solved policy or a
            run's folder; `"module:function"`; an object with `act_batch(turn)`; a function from
            observations and action masks to actions; or an object with `act(table)`, or else with
            `probabilities(turn)`, in this order. It may also be a policy of OpenSpiel's, which has
            `action_probabilities(state)`. A name may end in settings, as in
            `"search:simulations=200"`.
        game: The game that it is to play.
        seed: Fixes the chance of an agent that is given by name or as a file, and the worlds that
            one with `act(table)` is handed. `None` draws one.
        **settings: For a name or a file only. The search takes `simulations`, and the expert
            `budget`, `threads` and `strict`. A network takes `temperature`, without which it plays
            as its file records; `sample_after`, the moves of an episode after which it samples
            at a rising temperature (250 for `pretrained-v1` in Shithead); and `strict`. With
            `strict=False` its weights may have been trained under other options that give the
            same layout and actions, which gets a warning. They win over the settings in the name.

    Returns:
        The agent. One that already is an `Agent` comes back as it is, whatever the seed.

    Raises:
        ValueError: If the name is unknown, the game has no such agent, the weights do not fit the
            game, a setting is out of range, the game cannot resample for `act(table)`, or an
            OpenSpiel policy is for another game.
        TypeError: If `agent` is none of these, has no such setting, or `game` is no `Game`.
        FileNotFoundError: If there is no such weights file.
        ModuleNotFoundError: If the file is ONNX, and the extra `onnx` is not installed.
    """
    game, seed = checked_game(game), checked_seed(seed)
    name = None
    if isinstance(agent, os.PathLike):
        agent = _with_settings(_from_file(os.fspath(agent)), str(agent), game, seed, settings)
    elif isinstance(agent, str):
        name, agent = agent, _named(agent, game, seed, settings)
    elif settings:
        raise TypeError(f"only a named agent takes settings such as {', '.join(settings)}")
    if isinstance(agent, Agent):
        return agent
    if not isinstance(agent, type):
        if is_openspiel_policy(agent):
            return OpenSpielAgent(agent, game, seed, name)
        if isinstance(agent, BatchActor) or _is_policy_function(agent):
            return UsersAgent(agent, name)
        if isinstance(agent, TableActor):
            return TableAgent(agent, game, seed, name)
        if isinstance(agent, MixedActor):
            return MixedAgent(agent, game, seed, name)
    raise TypeError(
        "an agent is a name, an object with act_batch(turn) or act(table), or a function "
        f"(observations, action_masks) -> actions, not {agent!r}"
    )


def _is_policy_function(agent: object) -> bool:
    """Every PyTorch module can be called, with any arguments, so its methods come first."""
    if not (callable(agent) and isinstance(agent, TableActor | MixedActor)):
        return callable(agent)
    method = agent.act if isinstance(agent, TableActor) else agent.probabilities
    return _has_parameters(agent, 2) or not _has_parameters(method, 1)


def _has_parameters(function: Callable[..., object], count: int) -> bool:
    """Whether it can be called with so many arguments, and has a name for each."""
    try:
        return len(signature(function).bind(*range(count)).arguments) == count
    except (TypeError, ValueError):
        return False


def checked_game(game: object) -> Game:
    if not isinstance(game, Game):
        raise TypeError(f"game must come from cardenvs.load, not be {game!r}")
    return game


def _from_file(path: str) -> Callable[..., AgentLike]:
    if POLICY.is_kind_of(expanded := os.path.expanduser(path)):
        return partial(tabular_agent, expanded)
    return partial(network_agent, path)


def _named(text: str, game: Game, seed: int, settings: dict[str, Any]) -> AgentLike:
    name, written = name_and_settings(text)
    return _with_settings(_factory(name), name, game, seed, written | settings)


def name_and_settings(text: str) -> tuple[str, dict[str, Any]]:
    name, settings = text, dict[str, Any]()
    while found := _SETTING_AT_THE_END.search(name):
        name, settings = name[: found.start()], {found[1]: _parsed(found[2]), **settings}
    return name, settings


def _parsed(value: str) -> float | str:
    for number in (int, float):
        with suppress(ValueError):
            return number(value)
    return value


def _with_settings(
    factory: Callable[..., AgentLike], name: str, game: Game, seed: int, settings: dict[str, Any]
) -> AgentLike:
    for key in settings:
        try:
            signature(factory).bind_partial(game, seed, **{key: None})
        except TypeError:
            raise TypeError(f"agent {name!r} has no setting {key!r}") from None
    return factory(game, seed, **settings)


def _factory(name: str) -> Callable[..., AgentLike]:
    if name in BUILT_IN:
        return BUILT_IN[name]
    for entry in entry_points(group=ENTRY_POINT_GROUP, name=name):
        factory: Callable[..., AgentLike] = entry.load()
        return factory
    if name.partition(":")[0] in agent_names():
        raise ValueError(f"an agent's settings are written name:setting=value, not {name!r}")
    if _IN_A_MODULE.fullmatch(name) and not os.path.exists(name):
        return lambda game, seed: imported("agent", name)
    if os.path.exists(name) or os.path.dirname(name) or name.lower().endswith(_FILE_ENDINGS):
        return _from_file(name)
    raise ValueError(
        f"unknown agent {name!r}; the agents are {', '.join(agent_names())}, "
        "a weights file, or module:function"
    )


def imported(what: str, name: str) -> Any:
    try:
        return resolve_name(name)
    except (AttributeError, ImportError, ValueError) as error:
        hint = " (write the module without .py)" if ".py:" in name else ""
        raise ValueError(f"cannot load the {what} {name!r}: {error}{hint}") from error

"""Agents by name: the built-in ones, and those that other packages add."""

from collections.abc import Callable
from importlib.metadata import entry_points
from inspect import signature
from typing import Any

from cardagents.agent import Agent, AgentLike, BatchActor, UsersAgent
from cardagents.compiled import CompiledAgent, play_at_random
from cardagents.heuristics import HEURISTICS
from cardagents.search import SearchAgent
from cardenvs import Game
from cardenvs.core.chance import checked_seed

ENTRY_POINT_GROUP = "cardenvs.agents"


def _random(game: Game, seed: int) -> Agent:
    return CompiledAgent("random", play_at_random, game, seed)


def _heuristic(game: Game, seed: int) -> Agent:
    if game.id not in HEURISTICS:
        raise ValueError(f"there is no heuristic for {game.id}")
    return CompiledAgent("heuristic", HEURISTICS[game.id], game, seed)


_BUILT_IN: dict[str, Callable[..., Agent]] = {
    "random": _random,
    "heuristic": _heuristic,
    "search": SearchAgent,
}


def agent_names() -> list[str]:
    """The names that `make` knows."""
    return list(dict.fromkeys([*_BUILT_IN, *sorted(entry_points(group=ENTRY_POINT_GROUP).names)]))


def make(agent: AgentLike, game: Game, seed: int | None = None, **settings: Any) -> Agent:
    """An agent from a name, an object with `act_batch`, or a function of observations and masks.

    A named agent may take settings, as keywords or in its name: `"search:simulations=200"`.
    """
    if not isinstance(game, Game):
        raise TypeError(f"game must come from cardenvs.load, not be {game!r}")
    seed = checked_seed(seed)
    name = None
    if isinstance(agent, str):
        name, agent = agent, _named(agent, game, seed, settings)
    elif settings:
        raise TypeError(f"only a named agent takes settings such as {', '.join(settings)}")
    if isinstance(agent, Agent):
        return agent
    if isinstance(agent, type) or not (isinstance(agent, BatchActor) or callable(agent)):
        raise TypeError(
            "an agent is a name, an object with act_batch, or a function "
            f"(observations, action_masks) -> actions, not {agent!r}"
        )
    return UsersAgent(agent, name)


def _named(text: str, game: Game, seed: int, settings: dict[str, Any]) -> AgentLike:
    name, *written = text.split(":")
    factory = _factory(name)
    for setting in written:
        key, equals, value = setting.partition("=")
        if not equals:
            raise ValueError(f"an agent's settings are written name:setting=value, not {text!r}")
        settings = {key: int(value) if value.isdecimal() else value, **settings}
    for key in settings:
        try:
            signature(factory).bind_partial(game, seed, **{key: None})
        except TypeError:
            raise TypeError(f"agent {name!r} has no setting {key!r}") from None
    return factory(game, seed, **settings)


def _factory(name: str) -> Callable[..., AgentLike]:
    if name in _BUILT_IN:
        return _BUILT_IN[name]
    for entry in entry_points(group=ENTRY_POINT_GROUP, name=name):
        factory: Callable[..., AgentLike] = entry.load()
        return factory
    raise ValueError(f"unknown agent {name!r}; the agents are {', '.join(agent_names())}")

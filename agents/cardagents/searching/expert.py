"""The guided searches that come with the library, and the strongest agent for a game."""

from __future__ import annotations

import os
from typing import Any

from cardagents.agent.base import Agent, at_temperature
from cardagents.agent.catalog import baseline, checked_game, make
from cardagents.agent.kit import USUAL_BUDGET, kit_of
from cardagents.agent.needs import needs_of
from cardagents.agent.protocols import AgentLike
from cardagents.networks.heads import VALUE, HasHeads
from cardagents.networks.readers import network_agent
from cardagents.networks.weights import has_pretrained
from cardagents.searching.beliefs import belief_of
from cardagents.searching.guided import INFERRED, GuidedSearch
from cardagents.searching.parts import is_network
from cardenvs import Game
from cardenvs.engine.setup import DERIVED
from cardenvs.support.files import PathLike

_LONGEST_PATH = 150  # in a name


def expert(
    game: Game,
    seed: int,
    budget: int | None = None,
    threads: int = 1,
    strict: bool | str = True,
    network: PathLike | None = None,
) -> Agent:
    kit, name = kit_of(game), "expert"
    if network is None:
        try:
            guide = make(kit.tuning.network, game, seed, strict=strict)
        except ValueError as error:
            raise ValueError(
                f"expert needs {kit.tuning.network} or a setting network=PATH, so train a network "
                f"and write expert:network=PATH, or take search. The cause: {error}"
            ) from None
    else:
        if not isinstance(network, str | os.PathLike) or not os.fspath(network):
            raise TypeError(f"network must be a path or a network's name, not {network!r}")
        guide = network_agent(path := os.fspath(network), game, seed, strict=strict)
        name += f":network={_in_a_name(path)}"
    parts = parts_of_expert(game, guide)
    parts["solves_endgames"] = kit.tuning.solves_endgames
    parts["heuristic_share"] = kit.tuning.heuristic_share if kit.heuristic else 0
    if budget is not None:
        name += f":budget={budget}" * (budget != parts["budget"])
        parts["budget"] = budget
    return GuidedSearch(game, **parts, seed=seed, threads=threads, name=name)


def parts_of_expert(game: Game, network: Agent) -> dict[str, Any]:
    """It does without whatever the network lacks."""
    tuning = kit_of(game).tuning
    parts = {"policy": network, "belief": belief_of(network), "budget": tuning.budget}
    parts["opponents"] = at_temperature(network, tuning.temperature)
    if needs_of(network).events:  # which a world lacks for the other seats
        parts["opponents"] = baseline(game)
    if tuning.depth and _has_value(network):
        parts |= {"value": network, "depth": tuning.depth}
    return parts


def _has_value(network: Agent) -> bool:
    if not is_network(network):
        return isinstance(network, HasHeads) and VALUE in network.heads
    try:
        network.rounded_value(may_see_all=True)
    except ValueError:
        return False
    return True


def _in_a_name(path: str) -> str:
    """Short, and without what would act on a terminal."""
    shown = path if path.isprintable() else repr(path)
    return shown if len(shown) <= _LONGEST_PATH else f"{shown[:40]}…{shown[41 - _LONGEST_PATH :]}"


def best_response(
    game: Game, opponents: AgentLike, seed: int | None = 0, *, budget: int = USUAL_BUDGET
) -> GuidedSearch:
    """Make a search that is told how its opponents play, and exploits that.

    It infers their cards from their moves, and lets them play its trials. What it wins against
    them in the `arena` is a lower bound on what a best response wins; in a game with `teams`, make
    them its `partner` too. Its own seat plays on as the expert's network, or where that does not
    fit, as the heuristic or at random. Where the kit's `Tuning` says so, it takes that network's
    belief instead, unless the opponents read events.

    Args:
        game: The game that it is to play.
        opponents: The agent in all other seats, as `make` takes it. It must have no memory, and
            if it draws lots, it must have `probabilities`.
        seed: Fixes its chance. `None` draws one.
        budget: The steps for the trials of one decision, as in `GuidedSearch`.

    Returns:
        The agent. A turn from a batch of yours must have `events`, as it needs the history.

    Raises:
        ValueError: If the agent is unknown, `budget` is out of range, or the game cannot resample.
        TypeError: If `game` is no `Game`, or `opponents` is no agent.
    """
    field = make(opponents, checked_game(game), seed)
    parts: dict[str, Any] = {"policy": baseline(game)}
    known: dict[str, Any] = {"opponents": field, "belief": INFERRED, "budget": budget}
    if network := experts_network(game):
        parts = parts_of_expert(game, make(network, game, seed))
        if not (kit_of(game).tuning.infers or needs_of(field).events):
            del known["belief"]
    name = f"best response to {field.name[-150:]}"
    return GuidedSearch(game, **parts | known, seed=seed, name=name)


def experts_network(game: Game) -> str | None:
    """Its name, if the game has one for these options."""
    name = kit_of(game).tuning.network
    return name if has_pretrained(game, name) else None


def strongest(game: Game) -> str:
    """The name of the strongest built-in agent that can play under these options."""
    if experts_network(game):
        return "expert"
    return baseline(game) if game.spec.resample is DERIVED else "search"

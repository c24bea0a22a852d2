"""The guided searches that come with the library, and the strongest agent for a game."""

from __future__ import annotations

from typing import Any

from cardagents.policies.agent import Agent, AgentLike
from cardagents.policies.catalog import baseline, checked_game, make
from cardagents.policies.weights import has_pretrained
from cardagents.searching.guided import INFERRED, USUAL_BUDGET, GuidedSearch
from cardenvs import Game
from cardenvs.engine.setup import DERIVED
from cardenvs.play import access

NETWORK = "pretrained-v1"
# Of the other seats in the trials. Real opponents do not share all of the network's quirks.
_TEMPERATURES = {"schafkopf-v0": 0.7, "president-v0": 1, "shithead-v0": 0.7}
# Shithead's rounds are too long to play out. Elsewhere the critic is no better than playing on.
_DEPTHS = {"shithead-v0": 8}


def expert(
    game: Game, seed: int, budget: int = USUAL_BUDGET, threads: int = 1, strict: bool | str = True
) -> Agent:
    parts = parts_of_expert(game, make(NETWORK, game, seed, strict=strict))
    name = "expert" if budget == USUAL_BUDGET else f"expert:budget={budget}"
    return GuidedSearch(game, **parts, budget=budget, seed=seed, threads=threads, name=name)


def parts_of_expert(game: Game, network: Agent) -> dict[str, Any]:
    opponents = network._at_temperature(_TEMPERATURES[game.id])
    cut = {"value": network, "depth": _DEPTHS[game.id]} if game.id in _DEPTHS else {}
    return {"policy": network, "opponents": opponents, "belief": network, **cut}


def best_response(
    game: Game, opponents: AgentLike, seed: int | None = 0, *, budget: int = USUAL_BUDGET
) -> GuidedSearch:
    """Make a search that is told how its opponents play, and exploits that.

    It infers their cards from their moves, and lets them play its trials. What it wins against
    them in the `arena` is a lower bound on what a best response wins. Its own seat plays on as
    `pretrained-v1`, or where that does not fit, as the heuristic or at random.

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
    field, parts = make(opponents, checked_game(game), seed), {"policy": baseline(game)}
    if has_pretrained(game, NETWORK):
        parts = parts_of_expert(game, make(NETWORK, game, seed))
    known: dict[str, Any] = parts | {"opponents": field, "belief": INFERRED}
    name = f"best response to {field.name[-150:]}"
    return GuidedSearch(game, **known, budget=budget, seed=seed, name=name)


def strongest(game: Game) -> str:
    """The name of the strongest built-in agent that can play under these options."""
    if has_pretrained(game, NETWORK):
        return "expert"
    return baseline(game) if access.spec_of(game).resample is DERIVED else "search"

"""The guided searches that come with the library, and the strongest agent for a game."""

from __future__ import annotations

from typing import Any, NamedTuple

from cardagents.agent.base import Agent, AgentLike
from cardagents.agent.catalog import baseline, checked_game, make
from cardagents.networks.weights import has_pretrained
from cardagents.searching.guided import INFERRED, USUAL_BUDGET, GuidedSearch
from cardenvs import Game
from cardenvs.engine.setup import DERIVED
from cardenvs.play import access

NETWORK = "pretrained-v1"


class _Tuning(NamedTuple):
    temperature: float  # of the other seats, as real ones do not share all of the network's quirks
    depth: int | None  # at which the critic cuts a trial short
    budget: int


# Each budget keeps a decision within about 30 ms. Only Schafkopf gains clearly from a larger one.
_TUNINGS = {
    "schafkopf-v0": _Tuning(0.7, None, USUAL_BUDGET),
    "president-v0": _Tuning(1, 8, 4000),
    "shithead-v0": _Tuning(0.7, 8, 3000),
    "durak-v0": _Tuning(0.7, None, 4000),
}
# Its rounds are so long that inference takes ten times the search's own time, and gains nothing.
_NOT_WORTH_INFERRING = "shithead-v0"


def expert(
    game: Game, seed: int, budget: int | None = None, threads: int = 1, strict: bool | str = True
) -> Agent:
    try:
        parts = parts_of_expert(game, make(NETWORK, game, seed, strict=strict))
    except ValueError as error:
        raise ValueError(f"expert needs {NETWORK}, unlike search: {error}") from None
    name = "expert" if budget in (None, parts["budget"]) else f"expert:budget={budget}"
    parts |= {} if budget is None else {"budget": budget}
    return GuidedSearch(game, **parts, seed=seed, threads=threads, name=name)


def parts_of_expert(game: Game, network: Agent) -> dict[str, Any]:
    temperature, depth, budget = _TUNINGS[game.id]
    parts = {"policy": network, "opponents": network._at_temperature(temperature)}
    cut = {"value": network, "depth": depth} if depth else {}
    return {**parts, "belief": network, **cut, "budget": budget}


def best_response(
    game: Game, opponents: AgentLike, seed: int | None = 0, *, budget: int = USUAL_BUDGET
) -> GuidedSearch:
    """Make a search that is told how its opponents play, and exploits that.

    It infers their cards from their moves, and lets them play its trials. What it wins against
    them in the `arena` is a lower bound on what a best response wins. Its own seat plays on as
    `pretrained-v1`, or where that does not fit, as the heuristic or at random. In Shithead it takes
    that network's belief instead of inferring one, unless the opponents read events.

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
    if has_pretrained(game, NETWORK):
        parts = parts_of_expert(game, make(NETWORK, game, seed))
        if game.id == _NOT_WORTH_INFERRING and not field._events_needed:
            del known["belief"]
    name = f"best response to {field.name[-150:]}"
    return GuidedSearch(game, **parts | known, seed=seed, name=name)


def strongest(game: Game) -> str:
    """The name of the strongest built-in agent that can play under these options."""
    if has_pretrained(game, NETWORK):
        return "expert"
    return baseline(game) if access.spec_of(game).resample is DERIVED else "search"

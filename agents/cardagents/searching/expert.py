"""The guided searches that come with the library, and the strongest agent for a game."""

from cardagents.policies.agent import Agent, AgentLike
from cardagents.policies.catalog import baseline, checked_game, make
from cardagents.policies.weights import has_pretrained
from cardagents.searching.guided import INFERRED, USUAL_BUDGET, GuidedSearch
from cardenvs import Game
from cardenvs.engine.setup import DERIVED
from cardenvs.play import access

NETWORK = "pretrained-v1"
# Where the critic cuts the trials short, and after how many choices.
_DEPTHS = {"shithead-v0": 16}
# Where trials measured better if the other seats sample their moves.
_TEMPERATURES = {"president-v0": 1}


def expert(
    game: Game, seed: int, budget: int = USUAL_BUDGET, threads: int = 1, strict: bool | str = True
) -> Agent:
    network, depth = make(NETWORK, game, seed, strict=strict), _DEPTHS.get(game.id)
    return GuidedSearch(
        game,
        network,
        opponents=network._at_temperature(_TEMPERATURES.get(game.id, 0)),
        value=network if depth else None,
        depth=depth,
        belief=network,
        budget=budget,
        seed=seed,
        threads=threads,
        name="expert" if budget == USUAL_BUDGET else f"expert:budget={budget}",
    )


def best_response(
    game: Game, opponents: AgentLike, seed: int | None = 0, *, budget: int = USUAL_BUDGET
) -> GuidedSearch:
    """Make a search that knows how its opponents play, and exploits that."""
    field = make(opponents, checked_game(game), seed)
    own = NETWORK if has_pretrained(game, NETWORK) else baseline(game)
    name = f"best response to {field.name[-150:]}"
    return GuidedSearch(
        game, own, opponents=field, belief=INFERRED, budget=budget, seed=seed, name=name
    )


def strongest(game: Game) -> str:
    """The name of the strongest built-in agent that can play under these options."""
    if has_pretrained(game, NETWORK):
        return "expert"
    return baseline(game) if access.spec_of(game).resample is DERIVED else "search"

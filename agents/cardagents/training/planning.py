"""The settings that nobody has named: what they become in a new run, and what is refused."""

import math
from typing import Any, TypeVar

from cardagents.agent.kit import kit_of
from cardagents.networks.heads import has_hidden_cards
from cardagents.training.distributed import Processes
from cardagents.training.recipe import Recipe, tuned_for
from cardagents.training.repeats import has_few_situations
from cardagents.training.settings import NetworkSettings, with_defaults
from cardagents.training.sources import Sources
from cardenvs import Game

N = TypeVar("N", bound=NetworkSettings)

_NO_HEADS = {"value_coef": 0.0, "belief_coef": 0.0}
_WIDTHS = 64, 96, 128, 192, 256, 320, 384, 448, 512
# In cores that have bfloat16.
_CORE_WITHOUT_IT, _GPU = 0.35, 50
_IMITATED = 0.75  # of the share of playouts that cannot be had, since PPO is then the weaker way


def planned(
    recipe: Recipe, sources: Sources, processes: Processes, minutes: float | None
) -> Recipe:
    game = sources.game
    if minutes:
        recipe = with_defaults(recipe, tuned_for(game))
        sizes = _sizes(minutes * _power(recipe, processes), processes)
        recipe = with_defaults(recipe, sizes | dict(kit_of(game).recipe))
    if sources.first_weights and (hidden := sources.first_weights.critic[:-1]):
        recipe = with_defaults(recipe, {"width": len(hidden[0].bias), "depth": len(hidden)})
    if not has_hidden_cards(game):
        recipe = with_defaults(recipe, {"belief_coef": 0.0})
    if sources.model is not None or _imitation(recipe, sources) == 1:
        recipe = with_defaults(recipe, _NO_HEADS | {"predictions": 0.0})
    recipe = _with_shares_that_fit(recipe, sources, processes)
    only_imitates = _imitation(recipe, sources) + recipe.predictions > 1 - 1e-9
    if only_imitates or sources.given_against is not None:
        return with_defaults(recipe, {"magnet": 0.0})
    return recipe


def sized(
    settings: N, sources: Sources, processes: Processes, minutes: float | None, **if_small: float
) -> N:
    """With a network for the time given, unless the game's kit knows a better size.

    The further values are the defaults in a game with few situations.
    """
    if if_small and has_few_situations(sources.game):
        settings = with_defaults(settings, if_small)
    sizes = _sizes(minutes * _power(settings, processes), processes) if minutes else {}
    width = kit_of(sources.game).recipe.get("width", sizes.get("width", settings.width))
    return with_defaults(settings, {"width": width})


def check_is_a_duel(game: Game, method: str, reason: str) -> None:
    needs = f"{method} needs two players whose rewards sum to zero, as {reason}"
    if game.num_players != 2:
        raise ValueError(f"{needs}, but {game!r} has {game.num_players} players")
    if not game.setup.is_zero_sum:
        raise ValueError(f"{needs}, but those of {game!r} do not")


def _power(recipe: Recipe | NetworkSettings, processes: Processes) -> float:
    """Roughly. It is not measured, so that the same command makes a network of the same size."""
    is_quick = recipe.precision == 16 and processes.has_bfloat16
    if processes.is_queued:
        return _GPU * processes.size
    return processes.cores * (1 if is_quick else _CORE_WITHOUT_IT)


def _sizes(work: float, processes: Processes) -> dict[str, Any]:
    """More work, in minutes of a core, pays for a wider network and for less noisy steps."""
    width = min(_WIDTHS, key=lambda each: abs(math.log(each / (108 * work**0.2))))
    batch = min(max(2 ** round(math.log2(2300 * work**0.33)), 512), 16_384)
    batch = 16_384 if processes.is_queued else max(batch // processes.size, 512)
    return {"width": width, "tables": batch // 2, "imitation_tables": batch // 2}


def _with_shares_that_fit(recipe: Recipe, sources: Sources, processes: Processes) -> Recipe:
    if not (recipe.value_coef or recipe.belief_coef):
        recipe = with_defaults(recipe, {"predictions": 0.0})
    tuned = kit_of(sources.game).recipe
    if tuned.get("playouts") and (recipe.playouts or recipe.imitation == tuned.get("imitation")):
        rest = max(1 - _imitation(recipe, sources) - recipe.predictions, 0)
        playouts = 0.0 if _needs_ppo(recipe, sources, processes) else round(rest, 9)
        recipe = with_defaults(recipe, {"playouts": playouts})  # they take the place of PPO
        imitation = recipe.imitation + _IMITATED * max(rest - recipe.playouts, 0)
        recipe = with_defaults(recipe, {"imitation": round(imitation, 9)})
    for name in ("predictions", "imitation"):
        excess = _imitation(recipe, sources) + recipe.playouts + recipe.predictions - 1
        if excess > 1e-9:
            recipe = with_defaults(recipe, {name: round(max(getattr(recipe, name) - excess, 0), 9)})
    return recipe


def _imitation(recipe: Recipe, sources: Sources) -> float:
    return 0 if sources.start else recipe.imitation


def _has_pool(recipe: Recipe, sources: Sources) -> bool:
    return bool(sources.given_pool or recipe.past_selves)


def _needs_ppo(recipe: Recipe, sources: Sources, processes: Processes) -> bool:
    has_opponents = sources.given_against is not None or _has_pool(recipe, sources)
    return has_opponents or processes.is_queued


def check_all_is_used(recipe: Recipe, sources: Sources, processes: Processes) -> None:
    imitation, has_pool = _imitation(recipe, sources), _has_pool(recipe, sources)
    is_on_gpu = processes.is_queued
    if imitation + recipe.playouts + recipe.predictions > 1 + 1e-9:
        raise ValueError(
            f"imitation ({imitation:g}), playouts ({recipe.playouts:g}) and predictions "
            f"({recipe.predictions:g}) are shares of the run, and must not add up to more than 1"
        )
    if sources.given_against is not None and (has_pool or recipe.playouts):
        raise ValueError("against takes all other seats, so it goes with no pool and no playouts")
    if recipe.pool_share != Recipe.pool_share and not has_pool:
        raise ValueError("pool_share has no effect without a pool or past_selves")
    if imitation + recipe.playouts > 1 - 1e-9 and (has_pool or is_on_gpu):
        raise ValueError("a pool and batch_device are for PPO, which gets no decisions")
    if recipe.magnet and imitation + recipe.predictions > 1 - 1e-9 and imitation < 1:
        raise ValueError("the magnet is for playouts and PPO, which get no decisions")
    if imitation == 1 and (recipe.magnet or recipe.value_coef or recipe.belief_coef):
        raise ValueError("the magnet and the heads begin after imitation, so it must be below 1")
    if sources.model is not None and recipe.predictions:
        raise ValueError("predictions is for the usual perceptron, so it goes with no model")

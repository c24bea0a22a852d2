"""Which phases a run goes through, and whether its settings all have an effect in them."""

from __future__ import annotations

from cardagents.agent.protocols import AgentLike
from cardagents.training.log import PHASES
from cardagents.training.recipe import Recipe
from cardagents.training.run import Additions, Run


def ends_of_phases(run: Run, imitation: float) -> list[int]:
    """Of all but the last. A run that was made longer goes back only from the predictions.

    It then takes up the last phase in which the policy learns.
    """
    recipe = run.recipe
    shares = [round(s, 9) for s in (imitation, imitation + recipe.playouts, 1 - recipe.predictions)]
    ends = [round(s * recipe.decisions) + run.delay * (s == shares[-1]) for s in shares]
    past = min(PHASES.index(run.phase), shares.index(shares[-1])) if run.phase else 0
    return [min(end, run.decisions) for end in ends[:past]] + ends[past:]


def check_all_is_used(
    recipe: Recipe, against: AgentLike | None, imitation: float, device: str, additions: Additions
) -> None:
    has_pool, is_on_gpu = additions.pool or recipe.past_selves, additions.batch_device != "cpu"
    without_ppo = imitation + recipe.playouts + recipe.predictions
    if without_ppo > 1 + 1e-9:
        raise ValueError(
            f"imitation ({imitation:g}), playouts ({recipe.playouts:g}) and predictions "
            f"({recipe.predictions:g}) are shares of the decisions, and must not add up to more "
            "than 1"
        )
    if against is not None and (has_pool or recipe.playouts):
        raise ValueError("against takes all other seats, so it goes with no pool and no playouts")
    if recipe.pool_share != Recipe.pool_share and not has_pool:
        raise ValueError("pool_share has no effect without a pool or past_selves")
    if imitation + recipe.playouts > 1 - 1e-9 and (has_pool or is_on_gpu):
        raise ValueError("a pool and batch_device are for PPO, which gets no decisions")
    if recipe.magnet and imitation + recipe.predictions > 1 - 1e-9 and imitation < 1:
        raise ValueError("the magnet is for playouts and PPO, which get no decisions")
    if imitation == 1 and (recipe.magnet or recipe.value_coef or recipe.belief_coef):
        raise ValueError("the magnet and the heads begin after imitation, so it must be below 1")
    if additions.batch_device not in ("cpu", "cuda", str(device)):
        raise ValueError(
            "batch_device accepts cpu, or cuda for the GPU that device names, "
            f"not {additions.batch_device!r}"
        )
    if is_on_gpu and (has_pool or against is not None or not str(device).startswith("cuda")):
        raise ValueError("batch_device cuda needs the device cuda, and self-play without a pool")

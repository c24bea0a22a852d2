"""Drawing worlds, and playing the round out in them."""

from typing import Any

from cardagents.agent.compiled import Policy, policy_of
from cardagents.agent.kit import Plausibility, kit_of
from cardagents.agent.trial_run import heuristic_of
from cardenvs import Game
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.simd import copy_state
from cardenvs.engine import contract, flow
from cardenvs.engine.chance import derive, fraction
from cardenvs.engine.contract import NOBODY
from cardenvs.support.arrays import Bools, Floats, Singles

_DRAWS_TO_FIND_THE_TOP = 200


def playout_policy(game: Game) -> Policy:
    return policy_of(heuristic_of(game), is_mended=True)


def plausibility_of(game: Game) -> Plausibility:
    return kit_of(game).plausibility or always_plausible


@jitable
def always_plausible(state: Any, rules: Any, seat: int) -> float:
    return 1.0


@jitable
def draw_world(
    state: Any,
    rules: Any,
    plausibility: Plausibility,
    key: int,
    world: Any,
    top: float,
    most_draws: int,
) -> tuple[int, float]:
    """Draw until a world passes, by its weight against the `top` one so far, which starts at 0.

    Returns the number of draws and the new top weight. The last draw stands in any case.
    """
    warm_up = 0 if top else _DRAWS_TO_FIND_THE_TOP
    for draws in range(1, most_draws + 1):
        copy_state(world, state)
        flow.resample(world, rules, state.player, derive(key, 2 * draws))
        weight = plausibility(world, rules, state.player)
        top = max(top, weight)
        passes = fraction(derive(key, 2 * draws + 1)) * top <= weight
        if passes and (draws > warm_up or top == 1):
            return draws, top
    return most_draws, top


@jitable
def play_out(game: Any, rules: Any, policy: Policy, action: int) -> None:
    """The action, and then the policy's until the round ends."""
    while True:
        flow.move(game, rules, action)
        if game.player == NOBODY:
            return
        flow.prepare_turn(game, rules)
        action = policy(game, rules, derive(game.key, game.moves))


@jitable
def try_actions(
    world: Any, game: Any, rules: Any, policy: Policy, tried: Bools, rewards: Floats | Singles
) -> int:
    """Play each `tried` action out in `game`, a copy of `world`, and write what it earns the seat.

    Returns the moves that this took.
    """
    moves = 0
    for action in range(len(tried)):
        if tried[action]:
            copy_state(game, world)
            play_out(game, rules, policy, action)
            rewards[action] = contract.reward(game, rules, world.player)
            moves += game.moves - world.moves
    return moves

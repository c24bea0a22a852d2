"""Perfect play for a seat that can tell where all cards lie."""

from cardagents.searching.open_cards import have_same_cards
from cardagents.searching.sides import NoTwoSides
from cardagents.searching.solver import Bounds, Solver
from cardenvs import Turn
from cardenvs.engine.chance import derive
from cardenvs.play.turn import true_records

MOVES_A_STEP = 128  # for the solver, beside each step of a search's budget

_WORLDS_THAT_AGREE = 32


def unrefuted(world: Turn, actions: list[int], key: int, most_moves: int) -> list[int]:
    """Those of the `actions` that may be the best, in their order. `world` is a drawn one.

    The first that is sure to earn the game's highest reward stands alone. All stay if the seat's
    worlds differ, or if the position has no two sides.
    """
    game = world.game
    others = (world.in_a_world(derive(key, n)).state for n in range(_WORLDS_THAT_AGREE))
    if not have_same_cards(game, world.state, others):
        return actions
    try:
        solver = Solver(game, true_records(world), actions, most_moves)
        for action in solver.narrow():
            if solver.bounds[action].low >= game.reward_range[1]:
                return [action]
    except NoTwoSides:
        return actions
    found = solver.bounds
    return [each for each in actions if not any(_beats(b, found[each]) for b in found.values())]


def _beats(one: Bounds, other: Bounds) -> bool:
    """It is surely no worse, and may be better."""
    return one.low >= other.high and one.high > other.low

"""What the agents know about the game. Importing this module registers its kit."""

import cardagents
from cardenvs.compiler.jit import jitable
from cardenvs.engine.bits import below, first, nth, size
from cardenvs.engine.contract import BaseRules
from highcard import SPEC
from highcard.records import State


@jitable
def choose(state: State, rules: BaseRules) -> int:
    """The lowest card that beats the trick so far, and otherwise the lowest of all."""
    hand = state.hand[state.player]
    if not state.trick:
        return first(hand)
    winners = hand & ~below(nth(state.trick, size(state.trick) - 1))
    return first(winners if winners else hand)


cardagents.register(cardagents.Kit(SPEC, heuristic=choose, recipe={"width": 64}))

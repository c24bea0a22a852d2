"""Leduc poker by the card alone. It never bluffs."""

from cardenvs.compiler.jit import jitable
from cardenvs.engine.contract import BaseRules
from cardenvs.games.leduc.state import BOARD, CALL, FOLD, MOST_RAISES, RAISE, State, position_of


@jitable
def choose(state: State, rules: BaseRules, random: int) -> int:
    """Raise with a pair or a card of the top third, and after the board fold the lowest third."""
    rank, ranks = state.deck[position_of(state, state.player)] >> 1, rules.deck_size >> 1
    has_pair = state.street == 1 and rank == state.deck[BOARD] >> 1
    if has_pair or (3 * (rank + 1) > 2 * ranks and not (state.street and state.raises)):
        return RAISE if state.raises < MOST_RAISES else CALL
    return FOLD if state.street and state.raises and 3 * rank < ranks else CALL

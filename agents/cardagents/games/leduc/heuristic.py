"""Leduc poker by the card alone. It never bluffs."""

from cardenvs.compiler.jit import jitable
from cardenvs.engine.contract import BaseRules
from cardenvs.games.leduc.betting import (
    CALL,
    FOLD,
    MOST_RAISES,
    RAISE,
    RAISES,
    STREET,
)
from cardenvs.games.leduc.kernel import BOARD, State, position_of


@jitable
def choose(state: State, rules: BaseRules) -> int:
    """Raise with a pair or a card of the top third, and after the board fold the lowest third."""
    rank, ranks = state.deck[position_of(state, state.player)] >> 1, rules.deck_size >> 1
    has_board, raises = STREET[state.node] == 1, RAISES[state.node]
    has_pair, is_pressed = has_board and rank == state.deck[BOARD] >> 1, has_board and raises > 0
    if has_pair or (3 * (rank + 1) > 2 * ranks and not is_pressed):
        return RAISE if raises < MOST_RAISES else CALL
    return FOLD if is_pressed and 3 * rank < ranks else CALL

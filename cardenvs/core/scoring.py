"""Scores of games that rank their seats."""

from cardenvs.core.contract import BaseRules, BaseState
from cardenvs.core.jit import jitable
from cardenvs.core.layout import saturate
from cardenvs.core.struct import Bytes


@jitable
def reward_by_place(ranking: Bytes, players: int, seat: int) -> float:
    """From 1 for the first seat of `ranking` to -1 for the last, in even steps."""
    place = 0
    while ranking[place] != seat:
        place += 1
    return 1 - 2 * place / (players - 1)


@jitable
def whole_score(state: BaseState, rules: BaseRules, seat: int, unpaid: float) -> int:
    """A seat's rewards, which come in steps of 1 / (players - 1), as an observation has them."""
    return saturate(round((float(state.returns[seat]) + unpaid) * (rules.players - 1)))

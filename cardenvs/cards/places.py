"""Games that rank their players: who is still in, in which order they left, and what that earns.

Players go by their position in the turn order, which in most games is their seat.
"""

import numpy as np

from cardenvs.compiler.jit import jitable
from cardenvs.compiler.records import member
from cardenvs.engine import contract
from cardenvs.engine.bits import below, only
from cardenvs.engine.contract import BaseRules, BaseState
from cardenvs.engine.layout import AMOUNT_LIMIT, feature, saturate
from cardenvs.engine.setup import MAX_PLAYERS
from cardenvs.support.arrays import Bytes


class ScoredState(BaseState):
    score: Bytes = member(np.int8, MAX_PLAYERS)  # by position, as `whole_score` gives it


class RankedState(ScoredState):
    still_in: int = member(np.uint8)  # a set of positions
    gone_out: int = member(np.uint8)
    offences: int = member(np.uint8)
    finish: Bytes = member(np.int8, "players")  # n for the n-th out, -n for the n-th offender
    # The seats from first to last, as the latest round ended.
    ranking: Bytes = member(np.int8, "players", rare=True)


@jitable
def clear_places(state: RankedState, rules: BaseRules) -> None:
    state.still_in = below(rules.players)
    state.gone_out = state.offences = 0
    for position in range(rules.players):
        state.finish[position] = 0


@jitable
def go_out(state: RankedState, position: int) -> None:
    """It takes the first free place."""
    state.gone_out += 1
    state.finish[position] = state.gone_out
    state.still_in &= ~only(position)


@jitable
def penalise(state: RankedState, position: int) -> None:
    """It will come after all who are not penalised, and after earlier offenders."""
    state.offences += 1
    state.finish[position] = -state.offences
    state.still_in &= ~only(position)


@jitable
def enter_in_ranking(state: RankedState, position: int, seat: int) -> None:
    """At the round's end. Those who went out come first, then one left in, then the offenders."""
    finish = state.finish[position]
    state.ranking[finish - 1 if finish > 0 else state.gone_out - finish] = seat


@jitable
def reward_by_place(ranking: Bytes, players: int, seat: int) -> float:
    """From 1 for the first seat of `ranking` to -1 for the last, in even steps."""
    return 1 - 2 * place_of(ranking, seat) / (players - 1)


@jitable
def place_of(ranking: Bytes, seat: int) -> int:
    """From 0."""
    place = 0
    while ranking[place] != seat:
        place += 1
    return place


@jitable
def whole_score(state: BaseState, rules: BaseRules, seat: int, unpaid: float) -> int:
    """A seat's rewards, which come in steps of 1 / (players - 1), as an observation has them."""
    return saturate(round((float(state.returns[seat]) + unpaid) * (rules.players - 1)))


@jitable
def clear_scores(state: ScoredState, rules: BaseRules) -> None:
    for seat in range(rules.players):
        state.score[seat] = 0


@jitable
def note_scores(state: ScoredState, rules: BaseRules) -> None:
    """At a round's end, where the positions are the seats."""
    for seat in range(rules.players):
        state.score[seat] = whole_score(state, rules, seat, contract.reward(state, rules, seat))


def scores_feature() -> int:
    """Declares the observation's field for `score`."""
    meaning = "each seat's rewards so far times (players - 1), saturating"
    declared: int = feature(meaning, "seats", low=-AMOUNT_LIMIT, high=AMOUNT_LIMIT)
    return declared

"""Places, and what they earn."""

from cardenvs.core.bits import only
from cardenvs.core.jit import jitable, seldom
from cardenvs.core.scoring import reward_by_place, whole_score
from cardenvs.games.president.state import OVER, Rules, State


@jitable
def go_out(state: State, position: int) -> None:
    state.gone_out += 1
    state.finish[position] = state.gone_out
    state.still_in &= ~only(position)


@jitable
def penalise(state: State, position: int) -> None:
    state.offences += 1
    state.finish[position], state.hand_size[position] = -state.offences, 0
    state.still_in &= ~only(position)


@seldom
def close_round(state: State, rules: Rules) -> None:
    """Those who went out come first, then the seat that is left, then the offenders."""
    for position in range(rules.players):
        finish = state.finish[position]
        place = finish - 1 if finish > 0 else state.gone_out - finish
        state.ranking[place] = state.seat[position]
    for position in range(rules.players):
        seat = state.seat[position]
        state.score[position] = whole_score(state, rules, seat, reward(state, rules, seat))
    state.phase = OVER


@jitable
def reward(state: State, rules: Rules, seat: int) -> float:
    return reward_by_place(state.ranking, rules.players, seat)

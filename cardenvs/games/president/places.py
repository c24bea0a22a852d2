"""Places, and what they earn."""

from cardenvs.cards import places
from cardenvs.cards.places import enter_in_ranking, reward_by_place, whole_score
from cardenvs.cards.places import go_out as go_out
from cardenvs.compiler.jit import jitable, seldom
from cardenvs.games.president.state import OVER, Rules, State


@jitable
def penalise(state: State, position: int) -> None:
    places.penalise(state, position)
    state.hand_size[position] = 0


@seldom
def close_round(state: State, rules: Rules) -> None:
    for position in range(rules.players):
        enter_in_ranking(state, position, state.seat[position])
    for position in range(rules.players):
        seat = state.seat[position]
        state.score[position] = whole_score(state, rules, seat, reward(state, rules, seat))
    state.phase = OVER


@jitable
def reward(state: State, rules: Rules, seat: int) -> float:
    return reward_by_place(state.ranking, rules.players, seat)

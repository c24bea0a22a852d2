"""Going out, and what a round pays. A team's number is that of its first seat."""

from cardenvs.compiler.jit import jitable, seldom
from cardenvs.engine.bits import first, has, only, size
from cardenvs.engine.contract import NOBODY
from cardenvs.games.tichu.cards import SEATS, fives_in
from cardenvs.games.tichu.state import Rules, State

DOUBLE_VICTORY, TICHU_STAKE, GRAND_STAKE = 200, 100, 200
MOST_REWARD = DOUBLE_VICTORY + 3 * GRAND_STAKE  # if both opponents fail with theirs


@jitable
def team_of(seat: int) -> int:
    return seat & 1


@jitable
def go_out(state: State, seat: int) -> None:
    state.still_in &= ~only(seat)
    state.finish[seat] = SEATS - size(state.still_in)


@jitable
def is_double_victory(state: State) -> bool:
    return (state.still_in == 0b0101) | (state.still_in == 0b1010)


@jitable
def is_decided(state: State) -> bool:
    return is_double_victory(state) | (size(state.still_in) == 1)


@jitable
def card_score(state: State, team: int) -> int:
    """Of a finished round, without the calls."""
    last = first(state.still_in)
    if is_double_victory(state):
        return DOUBLE_VICTORY * (team != team_of(last))
    fives = fives_in(state.hand[last]) * (team != team_of(last))
    for seat in range(SEATS):
        if team_of(seat) == team and seat != last:
            fives += state.taken[seat] + state.taken[last] * (state.finish[seat] == 1)
    return 5 * fives


@jitable
def call_score(state: State, seat: int) -> int:
    stake = TICHU_STAKE * has(state.tichu, seat) + GRAND_STAKE * has(state.grand_tichu, seat)
    return stake if state.finish[seat] == 1 else -stake


@seldom
def settle(state: State) -> None:
    for team in range(2):
        calls = call_score(state, team) + call_score(state, team + 2)
        state.score[team] = card_score(state, team) + calls
    state.player = NOBODY


@jitable
def reward(state: State, rules: Rules, seat: int) -> float:
    return float(state.score[team_of(seat)] - state.score[team_of(seat + 1)])

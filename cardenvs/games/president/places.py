"""Places, and what they earn."""

from cardenvs.cards import places
from cardenvs.cards.climbing import rank_players
from cardenvs.cards.climbing import reward as reward
from cardenvs.cards.places import go_out as go_out
from cardenvs.compiler.jit import jitable, seldom
from cardenvs.games.president.state import OVER, Rules, State


@jitable
def penalise(state: State, position: int) -> None:
    places.penalise(state, position)
    state.hand_size[position] = 0


@seldom
def close_round(state: State, rules: Rules) -> None:
    rank_players(state, rules)
    state.phase = OVER

"""The swap: each seat lays three of its hand and face-up cards face up."""

from cardenvs.cards.counts import one
from cardenvs.cards.seats import place_after
from cardenvs.compiler.jit import jitable
from cardenvs.games.shithead.disclosures import disclose
from cardenvs.games.shithead.options import TABLE_CARDS
from cardenvs.games.shithead.state import (
    LAID_UP,
    Rules,
    State,
    note_action,
    take_from_hand,
    take_openly,
)


@jitable
def cards_to_lay_from(state: State) -> int:
    dealt_up = state.face_up[state.player] if _is_first_of_three(state) else 0
    return int(state.hand[state.player] + dealt_up)


@jitable
def lay_face_up(state: State, rules: Rules, rank: int) -> None:
    seat = state.player
    if _is_first_of_three(state):
        take_openly(state, seat, state.face_up[seat])
        state.face_up[seat] = 0
    disclose(state, rules, seat, rank, 1)
    take_from_hand(state, seat, rank, 1)
    state.face_up[seat] += one(rank)
    note_action(state, LAID_UP, rank, 1)
    state.swaps_left -= 1
    if _is_first_of_three(state):
        state.player = place_after(seat, 1, rules.players)


@jitable
def _is_first_of_three(state: State) -> bool:
    return state.swaps_left % TABLE_CARDS == 0

"""The kernel's way into the phases of a round."""

from cardenvs.compiler.jit import jitable
from cardenvs.engine.bits import below, only
from cardenvs.engine.contract import allow
from cardenvs.games.tichu import opening, tricks
from cardenvs.games.tichu.cards import (
    CARDS,
    FIRST_WISH,
    GIVE_NEXT,
    GIVE_PREVIOUS,
    PASS,
    TICHU,
)
from cardenvs.games.tichu.state import GIVING, LEADING, WISHING, Rules, State


@jitable
def find_legal(state: State, rules: Rules) -> None:
    if LEADING <= state.phase < WISHING:
        allow(state, 0, tricks.legal_actions(state, state.hand[state.player], state.named))
    elif state.phase == WISHING:
        allow(state, PASS, 1 | below(13) << FIRST_WISH - PASS)
    elif state.phase == GIVING:
        allow(state, 0, only(GIVE_NEXT) | only(GIVE_PREVIOUS))
    else:
        allow(state, 0, opening.legal_actions(state))


@jitable
def play(state: State, rules: Rules, action: int) -> int:
    if state.phase < LEADING:
        return opening.play(state, action)
    if state.phase == WISHING:
        tricks.make_wish(state, action)
    elif action == PASS:
        tricks.let_pass(state)
    elif action < CARDS:
        tricks.name_card(state, action)
    elif action < TICHU:
        tricks.put_down(state, rules, action)
    elif action == TICHU:
        opening.call(state, action)
    else:
        tricks.give_away(state, action)
    return action


@jitable
def is_mid_play(state: State, rules: Rules) -> bool:
    return state.named != 0

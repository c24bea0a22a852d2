"""Kontra and Re. Seats that may not double are asked too, so the turns give nobody away."""

from cardenvs.compiler.jit import jitable
from cardenvs.engine.bits import below, first, has, only
from cardenvs.games.schafkopf.actions import KONTRA, RE
from cardenvs.games.schafkopf.cards import SAUSPIEL
from cardenvs.games.schafkopf.state import KONTRA_ROUND, RE_ROUND, TRICKS, State, after, all_but


@jitable
def ask_for_kontra(state: State) -> None:
    state.phase = KONTRA_ROUND
    state.turn = first(_asked(state))


@jitable
def may_double(state: State) -> bool:
    return has(state.declaring, state.turn) == (state.phase == RE_ROUND)


@jitable
def double_or_pass(state: State, action: int) -> None:
    if action == KONTRA:
        state.kontra_by = state.turn
        state.maybe_partner &= ~only(state.turn)
        state.phase = RE_ROUND
        state.turn = first(_asked(state))
        return
    if action == RE:
        state.re_by = state.turn
        if state.turn != state.declarer:
            state.maybe_partner = only(state.turn)
    later = _asked(state) & ~below(state.turn + 1)
    if later and action != RE:
        state.turn = first(later)
    else:
        state.phase, state.turn = TRICKS, after(state.leader)


@jitable
def _asked(state: State) -> int:
    if state.phase == KONTRA_ROUND:
        return all_but(state.declarer)
    return all_but(state.kontra_by) if state.contract == SAUSPIEL else only(state.declarer)

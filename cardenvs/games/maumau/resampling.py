"""Other worlds that a seat cannot tell from this one.

All seats know which cards were in each shuffle, and how many of them each seat drew. So a hidden
card changes places only with those that were last shuffled together with it.
"""

from functools import partial
from operator import attrgetter

from cardenvs.cards import redrawing
from cardenvs.compiler.jit import jitable
from cardenvs.engine.bits import first, last, only, random_member, size
from cardenvs.engine.chance import derive
from cardenvs.games.maumau.observation import unseen_by
from cardenvs.games.maumau.turns import CARDS, Rules, State

retell = partial(redrawing.retell, just_drawn=attrgetter("drawn"))


@jitable
def resample(state: State, rules: Rules, seat: int, key: int) -> None:
    hidden = unseen_by(state, seat)
    while hidden:
        shuffle, together = state.last_shuffle[first(hidden)], 0
        for card in range(CARDS):
            together |= (state.last_shuffle[card] == shuffle) << card
        redrawing.mix(state, rules, hidden & together, derive(key, size(hidden)))
        hidden &= ~together
    redrawing.forget_draws(state)
    if state.drawn and state.player != seat:
        state.drawn = only(random_member(state.hand[state.player] & state.shuffled, key))


@jitable
def swap_hidden(state: State, rules: Rules, seat: int, key: int) -> bool:
    pair = redrawing.swap_two(state, rules, seat, key)
    state.drawn ^= pair * (state.drawn & pair != 0)
    return bool(pair and state.last_shuffle[first(pair)] == state.last_shuffle[last(pair)])

"""What a seat knows, as bytes. A field by seat starts with the observer."""

from cardenvs.compiler.jit import jitable
from cardenvs.compiler.simd import flag_writer
from cardenvs.engine.contract import NOBODY, BaseRules
from cardenvs.engine.layout import AMOUNT_LIMIT, feature, saturate
from cardenvs.games.leduc.state import BOARD, HIGHEST_STAKE, MOST_BETS, NONE, State, position_of
from cardenvs.support.arrays import Bytes

_write_betting = flag_writer(2 * MOST_BETS * 2)


class Observation:
    hand: int = feature("the seat's own card", "cards")
    board: int = feature("the board, once it is shown", "cards")
    shown: int = feature("the other's card, after a showdown", "cards")
    betting: int = feature("each round of betting, move by move: call, raise", 2, MOST_BETS, 2)
    stakes: int = feature("each seat's chips in the pot", "seats", high=HIGHEST_STAKE)
    starter: int = feature("who opens the betting", "seats")
    to_act: int = feature("whose turn it is", "seats")
    score: int = feature("its rewards so far, saturating", low=-AMOUNT_LIMIT, high=AMOUNT_LIMIT)
    rounds_left: int = feature("the rounds after this one, saturating", high=AMOUNT_LIMIT)


class FullView(Observation):
    hidden: int = feature("the other's card, and the board", 2, "cards")


@jitable
def has_seen(state: State, rules: BaseRules, seat: int, place: int) -> bool:
    if place >= BOARD:
        return place == BOARD and state.street == 1
    return place == position_of(state, seat) or (state.player == NOBODY and state.folded == NONE)


@jitable
def observe(state: State, rules: BaseRules, seat: int, out: Bytes) -> None:
    at, own = rules.at, position_of(state, seat)
    out[at.hand + state.deck[own]] = 1
    out[at.board + state.deck[BOARD]] = has_seen(state, rules, seat, BOARD)
    _write_betting(out, at.betting, state.betting)
    out[at.stakes], out[at.stakes + 1] = state.stake[own], state.stake[1 - own]
    out[at.starter + own] = 1
    if state.player == NOBODY:
        out[at.shown + state.deck[1 - own]] = has_seen(state, rules, seat, 1 - own)
    else:
        out[at.to_act + (seat ^ state.player)] = 1
    if state.round:
        out[at.score] = saturate(int(state.returns[seat]))
    out[at.rounds_left] = state.rounds_left


@jitable
def reveal(state: State, rules: BaseRules, seat: int, out: Bytes) -> None:
    out[rules.at.hidden + state.deck[1 - position_of(state, seat)]] = 1
    out[rules.at.hidden + rules.deck_size + state.deck[BOARD]] = 1

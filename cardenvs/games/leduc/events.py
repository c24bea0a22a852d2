"""The cards that a seat is shown."""

from cardenvs.compiler.jit import jitable
from cardenvs.engine.contract import BaseRules
from cardenvs.engine.events import EventLog, Events, own_kinds, tell
from cardenvs.games.leduc.betting import STREET
from cardenvs.games.leduc.kernel import BOARD, State, is_showdown, position_of

_KINDS = {
    "dealt": "the observer is dealt the card whose index in `game.deck` is the value",
    "board": "that card is the board",
    "shown": "the other seat shows that card",
}
DEALT, BOARD_CARD, SHOWN = own_kinds(_KINDS)


@jitable
def after_deal(state: State, rules: BaseRules, log: EventLog) -> None:
    for seat in range(2):
        tell(log, seat, DEALT, seat, state.deck[position_of(state, seat)])


@jitable
def after_move(before: State, state: State, rules: BaseRules, log: EventLog) -> None:
    if STREET[state.node] > STREET[before.node]:
        for seat in range(2):
            tell(log, seat, BOARD_CARD, seat, state.deck[BOARD])
    elif is_showdown(state):
        for seat in range(2):
            tell(log, 1 - seat, SHOWN, seat, state.deck[position_of(state, seat)])


EVENTS = Events(_KINDS, after_deal, after_move, lambda setup: 3)

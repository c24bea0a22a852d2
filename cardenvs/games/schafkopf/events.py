"""What a seat is shown besides the moves: its cards, and nothing else."""

from cardenvs.compiler.jit import jitable
from cardenvs.engine.bits import first, without_first
from cardenvs.engine.events import EventLog, Events, own_kinds, tell
from cardenvs.games.schafkopf.state import Rules, State, seat_at

_KINDS = {"dealt": "the observer is dealt the card whose action id is the value"}
(DEALT,) = own_kinds(_KINDS)


@jitable
def after_deal(state: State, rules: Rules, log: EventLog) -> None:
    for position in range(4):
        seat, cards = seat_at(state, rules, position), state.dealt[position]
        for _ in range(rules.hand_size):
            tell(log, seat, DEALT, seat, first(cards))
            cards = without_first(cards)


@jitable
def after_move(before: State, state: State, rules: Rules, log: EventLog) -> None:
    """Every move is public, and shows nothing but itself."""


EVENTS = Events(_KINDS, after_deal, after_move, lambda setup: len(setup.deck) // 4)

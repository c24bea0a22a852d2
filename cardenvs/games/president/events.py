"""What a seat is shown besides the moves."""

from cardenvs.cards.counts import without
from cardenvs.cards.telling import tell_cards
from cardenvs.compiler.jit import jitable, seldom
from cardenvs.engine.bits import has
from cardenvs.engine.events import EventLog, Events, own_kinds, tell, tell_all
from cardenvs.engine.setup import Setup
from cardenvs.games.president.knowledge import dealt_to, given_by, has_fouled, is_shown_to
from cardenvs.games.president.state import TRICK, Rules, State

_KINDS = {
    "dealt": "the observer is dealt a card of this rank",
    "set_aside": "a card of this rank is set aside face up",
    "got": "the observer gets a card of this rank in the exchange",
    "gave": "the observer gives up or discards a card of this rank",
    "moved": "the seat has now got this many cards in the exchange",
    "shown": "the seat is seen to hold a card of this rank",
    "three_aces": "the seat announces three aces",
    "foul": "the seat's move was a foul",
}
DEALT, SET_ASIDE, GOT, GAVE, MOVED, SHOWN, THREE_ACES, FOUL = own_kinds(_KINDS)


@jitable
def after_deal(state: State, rules: Rules, log: EventLog) -> None:
    for viewer in range(rules.players):
        seat = state.seat[viewer]
        tell_cards(log, seat, DEALT, seat, dealt_to(state, rules, viewer))
        tell_cards(log, seat, SET_ASIDE, seat, state.aside * rules.aside_is_open)
    _tell_exchange(state, False, state, rules, log)


@jitable
def may_show(state: State, rules: Rules) -> bool:
    return state.phase < TRICK or rules.foul_is_last


@jitable
def after_move(before: State, state: State, rules: Rules, log: EventLog) -> None:
    if before.phase < TRICK:
        _tell_exchange(before, True, state, rules, log)
    elif has_fouled(state, rules, before.turn):
        tell_all(log, FOUL, before.player, 0)


@seldom
def _tell_exchange(before: State, is_told: bool, state: State, rules: Rules, log: EventLog) -> None:
    """What is new since `before`, if that `is_told`, and otherwise all."""
    for viewer in range(rules.players):
        observer = state.seat[viewer]
        got = without(state.received[viewer], before.received[viewer] * is_told)
        gave = without(given_by(state, rules, viewer), given_by(before, rules, viewer) * is_told)
        tell_cards(log, observer, GOT, observer, got)
        tell_cards(log, observer, GAVE, observer, gave)
        for position in range(rules.players):
            seat = state.seat[position]
            if state.moved[position] != before.moved[position] * is_told:
                tell(log, observer, MOVED, seat, state.moved[position])
            if has(state.three_aces, position):  # which ends the exchange
                tell(log, observer, THREE_ACES, seat, 0)
            is_known = position == viewer or (
                is_told and is_shown_to(before, rules, viewer, position)
            )
            if is_shown_to(state, rules, viewer, position) and not is_known:
                tell_cards(log, observer, SHOWN, seat, state.hand[position])


def _most(setup: Setup) -> int:
    """A card can be dealt, got, given and shown, and move twice. A seat can announce and foul."""
    return 6 * len(setup.deck) + 2 * setup.players


EVENTS = Events(_KINDS, after_deal, after_move, _most, may_show)

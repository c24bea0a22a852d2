"""What a seat is shown besides the moves."""

from cardenvs.cards.counts import gather
from cardenvs.cards.telling import tell_cards
from cardenvs.compiler.jit import jitable
from cardenvs.engine.events import EventLog, Events, own_kinds, tell_all
from cardenvs.games.shithead.state import Rules, State
from cardenvs.games.shithead.turns import playable_cards

_KINDS = {
    "dealt": "the observer is dealt a card of this rank into its hand",
    "face_up": "the seat is dealt a card of this rank face up",
    "drew": "the observer draws a card of this rank",
    "turned": "the seat turns over a face-down card of this rank",
}
DEALT, FACE_UP, DREW, TURNED = own_kinds(_KINDS)


@jitable
def after_deal(state: State, rules: Rules, log: EventLog) -> None:
    for observer in range(rules.players):
        tell_cards(log, observer, DEALT, observer, state.hand[observer])
        for seat in range(rules.players):
            tell_cards(log, observer, FACE_UP, seat, state.face_up[seat])


@jitable
def may_show(state: State, rules: Rules) -> bool:
    """Whether the seat may draw, or has only face-down cards."""
    is_blind = not playable_cards(state, state.player)
    return bool((state.drawn_to < rules.deck_size) | is_blind)


@jitable
def after_move(before: State, state: State, rules: Rules, log: EventLog) -> None:
    seat = before.player
    drawn = gather(state.deck, before.drawn_to, state.drawn_to - before.drawn_to)
    tell_cards(log, seat, DREW, seat, drawn)
    if state.face_down[seat] < before.face_down[seat]:
        tell_all(log, TURNED, seat, state.last_rank[seat])


EVENTS = Events(_KINDS, after_deal, after_move, lambda setup: len(setup.deck), may_show)

"""What a seat is shown besides the moves, and what came of a round for it."""

from cardenvs.cards.climbing import after_exchange
from cardenvs.cards.counts import spell, total, without
from cardenvs.cards.places import place_of
from cardenvs.cards.telling import tell_cards
from cardenvs.compiler.jit import jitable, seldom
from cardenvs.engine.bits import has
from cardenvs.engine.events import EventLog, Events, own_kinds, tell, tell_all
from cardenvs.engine.outcomes import OutcomeField, Outcomes
from cardenvs.engine.scene import Scene
from cardenvs.engine.setup import Setup
from cardenvs.games.president.knowledge import dealt_to, given_by, has_fouled, is_shown_to
from cardenvs.games.president.options import PresidentOptions
from cardenvs.games.president.state import TRICK, Rules, State, position_of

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
_OUTCOMES = {
    "place": OutcomeField("from 1 for the next round's king"),
    "role": OutcomeField("the office that the seat held, from 1 for the king; 0 without offices"),
    "cards_left": OutcomeField("the cards that it had not played"),
    "penalised": OutcomeField("whether a foul or a last ace put it behind", ("no", "yes")),
}


def facts(scene: Scene[PresidentOptions], seat: int) -> dict[str, str]:
    state: State = scene.state
    viewer = position_of(state, scene.rules, seat)
    cards = {"dealt": dealt_to(state, scene.rules, viewer), "got": state.received[viewer]}
    cards["gave"] = given_by(state, scene.rules, viewer)
    if scene.rules.aside_is_open:
        cards["set aside"] = state.aside
    seen = {}
    for position in range(scene.options.players):
        other = f"seat {state.seat[position]}"
        if state.moved[position]:
            seen[f"{other} got"] = f"{state.moved[position]} card(s)"
        if has(state.three_aces, position):
            seen[f"{other} announces"] = "three aces"
        if has_fouled(state, scene.rules, position):
            seen[other] = "fouls"
        if position != viewer and is_shown_to(state, scene.rules, viewer, position):
            cards[f"{other} shows"] = after_exchange(state, position)
    return {name: spell(held, scene.card_names) for name, held in cards.items() if held} | seen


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


@jitable
def outcome(state: State, rules: Rules, seat: int) -> tuple[int, ...]:
    position, place = position_of(state, rules, seat), 1 + place_of(state.ranking, seat)
    is_penalised = state.finish[position] < 0
    return place, state.office[position], total(state.hand[position]), int(is_penalised)


EVENTS = Events(_KINDS, after_deal, after_move, _most, may_show)
OUTCOMES = Outcomes(_OUTCOMES, outcome)

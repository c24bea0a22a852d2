"""What a seat is shown besides the moves, and what came of a round for it."""

from typing import Any

from cardenvs.cards.counts import spell
from cardenvs.cards.places import place_of
from cardenvs.cards.telling import tell_cards
from cardenvs.compiler.jit import jitable
from cardenvs.engine.contract import BaseRules
from cardenvs.engine.events import EventLog, Events, own_kinds
from cardenvs.engine.outcomes import OutcomeField, Outcomes
from cardenvs.engine.scene import Scene
from cardenvs.games.dalmuti.kernel import TAX, State, dealt_to, partner_of

_KINDS = {
    "dealt": "the observer is dealt a card of this rank, from 0 for the 1 to 12 for a jester",
    "got": "the observer gets a card of this rank in the tax",
    "gave": "the observer gives up a card of this rank",
}
DEALT, GOT, GAVE = own_kinds(_KINDS)
_OUTCOMES = {
    "place": OutcomeField("from 1 for the next round's first office"),
    "role": OutcomeField("the office in which the seat played the tricks, from 1"),
    "cards_left": OutcomeField("the cards that it had not played"),
    "revolution": OutcomeField("whether there was one", ("no", "yes")),
}


def facts(scene: Scene[Any], seat: int) -> dict[str, str]:
    state, office = scene.state, scene.state.position[seat]
    got, gave = state.received[office], state.received[partner_of(scene.rules, office)]
    cards = {"dealt": dealt_to(state, scene.rules, office), "got": got, "gave": gave}
    return {name: spell(held, scene.card_names) for name, held in cards.items() if held}


@jitable
def after_deal(state: State, rules: BaseRules, log: EventLog) -> None:
    for seat in range(rules.players):
        tell_cards(log, seat, DEALT, seat, state.hand[state.position[seat]])


@jitable
def may_show(state: State, rules: BaseRules) -> bool:
    return state.phase == TAX


@jitable
def after_move(before: State, state: State, rules: BaseRules, log: EventLog) -> None:
    for office in (before.turn, partner_of(rules, before.turn)):
        seat = state.seat[office]
        tell_cards(log, seat, GOT, seat, state.received[office])
        tell_cards(log, seat, GAVE, seat, state.received[partner_of(rules, office)])


@jitable
def outcome(state: State, rules: BaseRules, seat: int) -> tuple[int, ...]:
    office, place = state.position[seat], 1 + place_of(state.ranking, seat)
    return place, 1 + office, state.hand_size[office], int(state.rebel >= 0)


EVENTS = Events(_KINDS, after_deal, after_move, lambda setup: setup.piles[0] + 4, may_show)
OUTCOMES = Outcomes(_OUTCOMES, outcome)

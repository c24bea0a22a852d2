"""What a seat is shown besides the moves, and what came of a round for it."""

from typing import Any

from cardenvs.compiler.jit import jitable
from cardenvs.engine.contract import BaseRules
from cardenvs.engine.events import EventLog, Events, own_kinds, tell
from cardenvs.engine.outcomes import PLACE_BY_REWARD, OutcomeField, Outcomes, place_by_reward
from cardenvs.engine.scene import Scene
from cardenvs.games.leduc.betting import STAKES, STREET
from cardenvs.games.leduc.kernel import BOARD, State, has_seen, is_showdown, position_of

_KINDS = {
    "dealt": "the observer is dealt the card whose index in `game.deck` is the value",
    "board": "that card is the board",
    "shown": "the other seat shows that card",
}
DEALT, BOARD_CARD, SHOWN = own_kinds(_KINDS)
_OUTCOMES = {
    "role": OutcomeField("when the seat acts in each round of betting", ("first", "second")),
    "rank": OutcomeField("the rank of its card, from 0 for the lowest"),
    "stake": OutcomeField("the chips that it put into the pot"),
    "showdown": OutcomeField("whether the cards were shown", ("no", "yes")),
    "place": PLACE_BY_REWARD,
}


def facts(scene: Scene[Any], seat: int) -> dict[str, str]:
    own = position_of(scene.state, seat)
    places = {"dealt": own, "board": BOARD, "shown": 1 - own}
    return {name: card for name, place in places.items() if (card := card_seen(scene, seat, place))}


def card_seen(scene: Scene[Any], seat: int | None, place: int) -> str | None:
    is_seen = seat is None or has_seen(scene.state, scene.rules, seat, place)
    return scene.card_names[scene.state.deck[place]] if is_seen else None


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


@jitable
def outcome(state: State, rules: BaseRules, seat: int) -> tuple[int, ...]:
    position, place = position_of(state, seat), place_by_reward(state, rules, seat)
    rank, stake = state.deck[position] >> 1, int(STAKES[state.node, position])
    return position, rank, stake, int(is_showdown(state)), place


EVENTS = Events(_KINDS, after_deal, after_move, lambda setup: 3)
OUTCOMES = Outcomes(_OUTCOMES, outcome)

"""What a seat is shown besides the moves, and what came of a round for it."""

from typing import Any

from cardenvs.cards.drawing import order_of_play, pile_size, tell_hands
from cardenvs.cards.showing import own_hand
from cardenvs.cards.telling import tell_set
from cardenvs.compiler.jit import jitable
from cardenvs.engine.contract import NOBODY
from cardenvs.engine.events import EventLog, Events, own_kinds, tell_all
from cardenvs.engine.outcomes import PLACE_BY_REWARD, OutcomeField, Outcomes, place_by_reward
from cardenvs.engine.scene import Scene
from cardenvs.games.durak.bouts import Rules, State

_KINDS = {
    "dealt": "the observer is dealt the card whose index in `game.deck` is the value",
    "trump": "the seat deals, and that card shows the trumps",
    "drew": "the observer draws that card, which it had not seen",
}
DEALT, TRUMP, DREW = own_kinds(_KINDS)
_OUTCOMES = {
    "result": OutcomeField("how the round ended for the seat", ("out", "drawn", "durak")),
    "role": OutcomeField("1 for the first attacker, and last for the dealer"),
    "cards_left": OutcomeField("the cards that it still had"),
    "by_count": OutcomeField("whether `max_bouts` ended the round", ("no", "yes")),
    "place": PLACE_BY_REWARD,
}


def facts(scene: Scene[Any], seat: int) -> dict[str, str]:
    return own_hand(scene, seat) | {"trump": scene.card_names[scene.state.trump_card]}


@jitable
def after_deal(state: State, rules: Rules, log: EventLog) -> None:
    tell_hands(state, rules, log, DEALT)
    tell_all(log, TRUMP, state.dealer, state.trump_card)


@jitable
def may_show(state: State, rules: Rules) -> bool:
    return pile_size(state, rules) > 0


@jitable
def after_move(before: State, state: State, rules: Rules, log: EventLog) -> None:
    for seat in range(rules.players):
        tell_set(log, seat, DREW, seat, state.hand[seat] & ~(before.hand[seat] | state.known))


@jitable
def outcome(state: State, rules: Rules, seat: int) -> tuple[int, ...]:
    result = (state.durak == NOBODY) + 2 * (state.durak == seat)
    role, place = order_of_play(state, rules, seat), place_by_reward(state, rules, seat)
    return result, role, state.hand_size[seat], int(state.holding & state.holding - 1 != 0), place


EVENTS = Events(_KINDS, after_deal, after_move, lambda setup: len(setup.deck) + 1, may_show)
OUTCOMES = Outcomes(_OUTCOMES, outcome)

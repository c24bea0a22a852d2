"""What a seat is shown besides the moves, and what came of a round for it."""

from typing import Any

from cardenvs.cards.drawing import order_of_play, tell_hands
from cardenvs.cards.showing import own_hand
from cardenvs.cards.telling import tell_set
from cardenvs.compiler.jit import jitable
from cardenvs.engine.bits import size
from cardenvs.engine.events import EventLog, Events, own_kinds, tell_all
from cardenvs.engine.outcomes import PLACE_BY_REWARD, OutcomeField, Outcomes, place_by_reward
from cardenvs.engine.scene import Scene
from cardenvs.games.maumau.turns import BEGINNING, CARDS, Rules, State

_KINDS = {
    "dealt": "the observer is dealt the card whose index in `game.deck` is the value",
    "turned_up": "the seat deals, and turns that card up",
    "shuffled": "so many cards are shuffled, because the seat needs one",
    "drew": "the observer draws that card",
}
DEALT, TURNED_UP, SHUFFLED, DREW = own_kinds(_KINDS)
_OUTCOMES = {
    "role": OutcomeField("its place in the turn order, from 1; the dealer comes last"),
    "cards_left": OutcomeField("the cards that it still had"),
    "shuffles": OutcomeField("how often the played cards were shuffled"),
    "by_count": OutcomeField("whether `max_turns` ended the round", ("no", "yes")),
    "place": PLACE_BY_REWARD,
}


def facts(scene: Scene[Any], seat: int) -> dict[str, str]:
    return own_hand(scene, seat) | {"top": scene.card_names[scene.state.top]}


@jitable
def after_deal(state: State, rules: Rules, log: EventLog) -> None:
    tell_hands(state, rules, log, DEALT)
    tell_all(log, TURNED_UP, state.dealer, state.top)


@jitable
def may_show(state: State, rules: Rules) -> bool:
    return state.phase == BEGINNING


@jitable
def after_move(before: State, state: State, rules: Rules, log: EventLog) -> None:
    seat = before.player
    if state.shuffles > before.shuffles:
        tell_all(log, SHUFFLED, seat, size(state.shuffled))
    tell_set(log, seat, DREW, seat, state.hand[seat] & ~before.hand[seat])


@jitable
def outcome(state: State, rules: Rules, seat: int) -> tuple[int, ...]:
    role, place = order_of_play(state, rules, seat), place_by_reward(state, rules, seat)
    return role, state.hand_size[seat], state.shuffles, int(state.hand[state.winner] != 0), place


# A turn has one shuffle at most, and a seat draws no more cards than it plays or keeps.
EVENTS = Events(_KINDS, after_deal, after_move, lambda setup: setup.most_moves + CARDS, may_show)
OUTCOMES = Outcomes(_OUTCOMES, outcome)

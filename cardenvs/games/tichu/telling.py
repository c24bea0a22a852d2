"""What a seat is shown besides the moves, and what came of a round for it."""

from typing import Any

from cardenvs.cards.telling import tell_set
from cardenvs.compiler.jit import jitable
from cardenvs.engine.bits import has, members, size
from cardenvs.engine.events import EventLog, Events, own_kinds, tell
from cardenvs.engine.outcomes import PLACE_BY_REWARD, OutcomeField, Outcomes, place_by_reward
from cardenvs.engine.scene import Scene
from cardenvs.games.tichu.cards import CARD_NAMES, HAND, SEATS
from cardenvs.games.tichu.scoring import card_score, is_double_victory, team_of
from cardenvs.games.tichu.state import (
    ALL_GIFTS,
    GIFTS,
    GRAND_CALLS,
    Rules,
    State,
    after,
    dealt_to,
    gift_at,
    partner_of,
)

_KINDS = {
    "dealt": "the observer is dealt the card whose index in `game.deck` is the value",
    "got": "the observer gets that card from the seat",
}
DEALT, GOT = own_kinds(_KINDS)
_OUTCOMES = {
    "finish": OutcomeField("from 1 for the first seat out; the losers of a double victory share 3"),
    "partner": OutcomeField("the other seat of its team", is_seat=True),
    "call": OutcomeField("what the seat called", ("none", "tichu", "grand tichu")),
    "score": OutcomeField("its team's, with the calls"),
    "card_score": OutcomeField("its team's, without them"),
    "double_victory": OutcomeField("for the seat's team", ("none", "won", "lost")),
    "place": PLACE_BY_REWARD,
}


def facts(scene: Scene[Any], seat: int) -> dict[str, str]:
    state = scene.state
    shown = {"dealt": members(dealt_to(state, seat))}
    if state.picked == ALL_GIFTS:
        shown["got"] = [state.gifts[gift_at(after(seat, n), seat)] for n in range(1, SEATS)]
    return {name: " ".join(CARD_NAMES[card] for card in cards) for name, cards in shown.items()}


@jitable
def after_deal(state: State, rules: Rules, log: EventLog) -> None:
    for seat in range(SEATS):
        tell_set(log, seat, DEALT, seat, state.hand[seat])


@jitable
def may_show(state: State, rules: Rules) -> bool:
    is_last_call = (state.phase == GRAND_CALLS) & (state.player == SEATS - 1)
    return is_last_call | (state.picked == ALL_GIFTS - 1)


@jitable
def after_move(before: State, state: State, rules: Rules, log: EventLog) -> None:
    for seat in range(SEATS):
        tell_set(log, seat, DEALT, seat, before.undealt[seat])
        for places in range(1, SEATS if state.picked else 0):
            giver = after(seat, places)
            tell(log, seat, GOT, giver, state.gifts[gift_at(giver, seat)])


@jitable
def outcome(state: State, rules: Rules, seat: int) -> tuple[int, ...]:
    team, is_in = team_of(seat), has(state.still_in, seat)
    finish = SEATS + 1 - size(state.still_in) if is_in else int(state.finish[seat])
    call = has(state.tichu, seat) + 2 * has(state.grand_tichu, seat)
    victory = is_double_victory(state) * (1 + is_in)
    score, cards = int(state.score[team]), card_score(state, team)
    return (
        finish,
        partner_of(seat),
        call,
        score,
        cards,
        victory,
        place_by_reward(state, rules, seat),
    )


EVENTS = Events(_KINDS, after_deal, after_move, lambda setup: HAND + GIFTS, may_show)
OUTCOMES = Outcomes(_OUTCOMES, outcome)

"""What a seat is shown besides the moves, and what came of a round for it."""

from cardenvs.cards.seats import counted_from
from cardenvs.compiler.jit import jitable
from cardenvs.engine.bits import first, has, members, only, size, without_first
from cardenvs.engine.contract import NOBODY
from cardenvs.engine.events import EventLog, Events, own_kinds, tell
from cardenvs.engine.outcomes import PLACE_BY_REWARD, OutcomeField, Outcomes, place_by_reward
from cardenvs.engine.scene import Scene
from cardenvs.games.schafkopf.cards import CARD_NAMES, CONTRACT_NAMES, CONTRACTS
from cardenvs.games.schafkopf.options import SchafkopfOptions
from cardenvs.games.schafkopf.state import EVERYONE, NONE, Rules, State, seat_at

_KINDS = {"dealt": "the observer is dealt the card whose action id is the value"}
(DEALT,) = own_kinds(_KINDS)
_ROLES = ("declarer", "partner", "defender", "no side", "sat out")
DECLARER, PARTNER, DEFENDER, NO_SIDE, SAT_OUT = range(len(_ROLES))

_OUTCOMES = {
    "contract": OutcomeField("what was played", (*CONTRACT_NAMES, "ramsch", "thrown in")),
    "tout": OutcomeField("whether it was a Tout", ("no", "yes")),
    "role": OutcomeField("the seat's part; a Ramsch and a throw-in have no sides", _ROLES),
    "partner": OutcomeField("the other seat of its side in a Sauspiel", is_seat=True),
    "points": OutcomeField("the card points in the seat's own tricks"),
    "side_points": OutcomeField("the card points in its side's tricks"),
    "tricks": OutcomeField("the seat's own tricks"),
    "place": PLACE_BY_REWARD,
}


def facts(scene: Scene[SchafkopfOptions], seat: int) -> dict[str, str]:
    position = counted_from(scene.state.forehand, seat, scene.options.players)
    cards = members(scene.state.dealt[position]) if position < 4 else []
    return {"dealt": " ".join(CARD_NAMES[card] for card in cards) or "nothing"}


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


@jitable
def outcome(state: State, rules: Rules, seat: int) -> tuple[int, ...]:
    position = counted_from(state.forehand, seat, rules.players)
    role, side = _role_and_side(state, position)
    side_points = 0
    for other in range(4):
        side_points += state.points[other] * has(side, other)
    contract = CONTRACTS if state.contract == NONE else state.contract
    points, tricks = state.points[position], state.tricks[position]
    place, ally = place_by_reward(state, rules, seat), partner(state, rules, seat)
    return contract, int(state.tout), role, ally, points, side_points, tricks, place


@jitable
def partner(state: State, rules: Rules, seat: int) -> int:
    """Only a Sauspiel has pairs, from the moment that the Sau is called."""
    position = counted_from(state.forehand, seat, rules.players)
    side = _role_and_side(state, position)[1]
    return seat_at(state, rules, first(side & ~only(position))) if size(side) == 2 else NOBODY


@jitable
def _role_and_side(state: State, position: int) -> tuple[int, int]:
    if position == 4 or not state.declaring:
        return SAT_OUT if position == 4 else NO_SIDE, only(position)
    if has(state.declaring, position):
        return DECLARER if position == state.declarer else PARTNER, state.declaring
    return DEFENDER, EVERYONE & ~state.declaring


EVENTS = Events(_KINDS, after_deal, after_move, lambda setup: len(setup.deck) // 4)
OUTCOMES = Outcomes(_OUTCOMES, outcome)

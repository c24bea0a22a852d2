"""What came of a round for each seat."""

from cardenvs.cards.seats import counted_from
from cardenvs.compiler.jit import jitable
from cardenvs.engine.bits import first, has, only, size
from cardenvs.engine.contract import NOBODY
from cardenvs.engine.outcomes import PLACE_BY_REWARD, OutcomeField, Outcomes, place_by_reward
from cardenvs.games.schafkopf.cards import CONTRACT_NAMES, CONTRACTS
from cardenvs.games.schafkopf.state import EVERYONE, NONE, Rules, State, seat_at

_ROLES = ("declarer", "partner", "defender", "no side", "sat out")
DECLARER, PARTNER, DEFENDER, NO_SIDE, SAT_OUT = range(len(_ROLES))

_FIELDS = {
    "contract": OutcomeField("what was played", (*CONTRACT_NAMES, "ramsch", "thrown in")),
    "tout": OutcomeField("whether it was a Tout", ("no", "yes")),
    "role": OutcomeField("the seat's part; a Ramsch and a throw-in have no sides", _ROLES),
    "partner": OutcomeField("the other seat of its side in a Sauspiel", is_seat=True),
    "points": OutcomeField("the card points in the seat's own tricks"),
    "side_points": OutcomeField("the card points in its side's tricks"),
    "tricks": OutcomeField("the seat's own tricks"),
    "place": PLACE_BY_REWARD,
}


@jitable
def outcome(state: State, rules: Rules, seat: int) -> tuple[int, ...]:
    position = counted_from(state.forehand, seat, rules.players)
    role, side = _role_and_side(state, position)
    partner = seat_at(state, rules, first(side & ~only(position))) if size(side) == 2 else NOBODY
    side_points = 0
    for other in range(4):
        side_points += state.points[other] * has(side, other)
    contract = CONTRACTS if state.contract == NONE else state.contract
    points, tricks = state.points[position], state.tricks[position]
    place = place_by_reward(state, rules, seat)
    return contract, int(state.tout), role, partner, points, side_points, tricks, place


@jitable
def _role_and_side(state: State, position: int) -> tuple[int, int]:
    if position == 4 or not state.declaring:
        return SAT_OUT if position == 4 else NO_SIDE, only(position)
    if has(state.declaring, position):
        return DECLARER if position == state.declarer else PARTNER, state.declaring
    return DEFENDER, EVERYONE & ~state.declaring


OUTCOMES = Outcomes(_FIELDS, outcome)

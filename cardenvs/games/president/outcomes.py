"""What came of a round for each seat."""

from cardenvs.cards.counts import total
from cardenvs.cards.places import place_of
from cardenvs.compiler.jit import jitable
from cardenvs.engine.outcomes import OutcomeField, Outcomes
from cardenvs.games.president.state import Rules, State, position_of

_FIELDS = {
    "place": OutcomeField("from 1 for the next round's king"),
    "role": OutcomeField("the office that the seat held, from 1 for the king; 0 without offices"),
    "cards_left": OutcomeField("the cards that it had not played"),
    "penalised": OutcomeField("whether a foul or a last ace put it behind", ("no", "yes")),
}


@jitable
def outcome(state: State, rules: Rules, seat: int) -> tuple[int, ...]:
    position, place = position_of(state, rules, seat), 1 + place_of(state.ranking, seat)
    is_penalised = state.finish[position] < 0
    return place, state.office[position], total(state.hand[position]), int(is_penalised)


OUTCOMES = Outcomes(_FIELDS, outcome)

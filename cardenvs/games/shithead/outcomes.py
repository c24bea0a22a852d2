"""What came of a round for each seat."""

from cardenvs.cards.places import place_of
from cardenvs.cards.seats import counted_from
from cardenvs.compiler.jit import jitable
from cardenvs.engine.outcomes import OutcomeField, Outcomes
from cardenvs.games.shithead.state import Rules, State, cards_left

_FIELDS = {
    "place": OutcomeField("from 1 for the first seat out; the last is the Shithead"),
    "role": OutcomeField("when the seat first played: 1 for the first, and last for the dealer"),
    "cards_left": OutcomeField("the cards that it still had, on the table too"),
    "by_count": OutcomeField("whether the round reached `max_turns`", ("no", "yes")),
}


@jitable
def outcome(state: State, rules: Rules, seat: int) -> tuple[int, ...]:
    role = 1 + counted_from(state.dealer + 1, seat, rules.players)
    holders = 0
    for other in range(rules.players):
        holders += cards_left(state, other) > 0
    return 1 + place_of(state.ranking, seat), role, cards_left(state, seat), int(holders > 1)


OUTCOMES = Outcomes(_FIELDS, outcome)

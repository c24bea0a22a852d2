"""What came of a round for each seat."""

from cardenvs.compiler.jit import jitable
from cardenvs.engine.contract import BaseRules
from cardenvs.engine.outcomes import PLACE_BY_REWARD, OutcomeField, Outcomes, place_by_reward
from cardenvs.games.leduc.betting import STAKES
from cardenvs.games.leduc.kernel import State, is_showdown, position_of

_FIELDS = {
    "role": OutcomeField("when the seat acts in each round of betting", ("first", "second")),
    "rank": OutcomeField("the rank of its card, from 0 for the lowest"),
    "stake": OutcomeField("the chips that it put into the pot"),
    "showdown": OutcomeField("whether the cards were shown", ("no", "yes")),
    "place": PLACE_BY_REWARD,
}


@jitable
def outcome(state: State, rules: BaseRules, seat: int) -> tuple[int, ...]:
    position, place = position_of(state, seat), place_by_reward(state, rules, seat)
    rank, stake = state.deck[position] >> 1, int(STAKES[state.node, position])
    return position, rank, stake, int(is_showdown(state)), place


OUTCOMES = Outcomes(_FIELDS, outcome)

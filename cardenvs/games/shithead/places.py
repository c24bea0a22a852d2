"""Places, and what they earn."""

from cardenvs.cards.places import enter_in_ranking, go_out, note_scores, reward_by_place
from cardenvs.cards.seats import place_after
from cardenvs.compiler.jit import jitable
from cardenvs.engine.bits import has
from cardenvs.games.shithead.state import NONE, Rules, State, cards_left


@jitable
def place_the_rest(state: State, rules: Rules) -> None:
    """Fewest cards first; in a tie, the seat that was dealt to earlier."""
    while state.still_in:
        best = NONE
        for places in range(1, rules.players + 1):
            seat = place_after(state.dealer, places, rules.players)
            is_better = best == NONE or cards_left(state, seat) < cards_left(state, best)
            if has(state.still_in, seat) and is_better:
                best = seat
        go_out(state, best)
    for seat in range(rules.players):
        enter_in_ranking(state, seat, seat)
    note_scores(state, rules)


@jitable
def reward(state: State, rules: Rules, seat: int) -> float:
    if rules.rewards_by_rank:
        return reward_by_place(state.ranking, rules.players, seat)
    return -1.0 if seat == state.ranking[rules.players - 1] else 1 / (rules.players - 1)

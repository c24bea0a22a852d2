"""The exchange and the citizen's discards."""

from cardagents.games.president.plan import Knowledge, cost_of_change, height
from cardenvs.cards.counts import count_of, lowest
from cardenvs.compiler.jit import jitable
from cardenvs.engine.bits import without_first
from cardenvs.games.president.state import ASK, Rules

# A card that changes hands helps or hurts the other office too.
PARTNERS_SHARE = 0.5


@jitable
def choose_pick(know: Knowledge, rules: Rules, ranks: int, takes: bool, asks: bool) -> int:
    """Take the card that helps the hand most, or part with the one that it misses least."""
    best, best_merit = lowest(ranks), -1e9
    while ranks:
        rank = lowest(ranks)
        ranks = without_first(ranks)
        out = count_of(know.unseen, rank)
        if takes and not out:
            merit = -1e6  # the seat has them all
        else:
            cards = 1 if takes else -1
            merit = cards * PARTNERS_SHARE * height(know, rules, rank)
            merit -= cost_of_change(know, rules, rank, cards)
        if asks and out and rules.take == ASK:
            # A question in vain is lost. Whatever comes, the seat's worst card goes back.
            merit = (merit + 1) * (1 - (1 - 1 / know.opponents) ** out)
        if merit > best_merit:
            best, best_merit = rank, merit
    return best

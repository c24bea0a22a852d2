"""Leading and following."""

from cardagents.games.president.plan import (
    Knowledge,
    chance_to_hold,
    cost_of_change,
    height,
)
from cardenvs.cards.counts import count_of, highest, lowest, one, ranks_below, ranks_with, total
from cardenvs.compiler.jit import jitable
from cardenvs.engine.bits import first, without_first
from cardenvs.games.president.state import Rules
from cardenvs.games.president.tricks import is_four

# Merits, in turns saved, against 0 for a pass. The weights were tuned in self-play.
FOLLOWING = 0.3
WINNING_THE_LEAD = 0.6
KEEPING_THE_LEAD = 0.8
RUNNING_OUT = 1.95
NEARLY_RUNNING_OUT = 0.5
SURE_ENOUGH = 0.8
BLOCKING = 0.2
TOO_MANY_TO_FOLLOW = 0.4
FALLING_BEHIND = 0.05
OVERTAKING_THE_LEADER = 0.1
SPLITTING = 0.4
GOING_OUT = 100


@jitable
def choose_play(know: Knowledge, rules: Rules, legal: tuple[int, int]) -> int:
    best, best_merit = rules.pass_action, -10.0 * GOING_OUT * know.leads
    weak = _weak_ranks(know, rules)
    for word in range(2):
        actions = legal[word]
        while actions:
            action = 64 * word + first(actions)
            actions = without_first(actions)
            if action != rules.pass_action:
                merit = _merit(know, rules, rules.rank_of[action], rules.count_of[action], weak)
                if merit > best_merit:
                    best, best_merit = action, merit
    return best


@jitable
def _merit(know: Knowledge, rules: Rules, rank: int, count: int, weak: int) -> float:
    rest = know.hand - count * one(rank)
    if not rest:
        return -GOING_OUT if rules.ace_finish_is_last and one(rank) == rules.ace else GOING_OUT
    is_bomb = know.may_bomb and is_four(rules, rank, count)
    holds = 1.0 if is_bomb else chance_to_hold(know, rules, rank, count)
    merit = -cost_of_change(know, rules, rank, -count) - SPLITTING * (count_of(rest, rank) > 0)
    merit += holds * (KEEPING_THE_LEAD if know.leads else WINNING_THE_LEAD)

    # With at most one set that can be beaten, winning this trick wins all the rest.
    losers = total(weak & ranks_with(rest, 1))
    if losers <= 2:
        merit += holds * (RUNNING_OUT if losers <= 1 else NEARLY_RUNNING_OUT)

    if know.shortest <= 2:
        if count <= know.shortest:
            merit += BLOCKING * height(know, rules, rank)
        elif know.leads:
            merit += TOO_MANY_TO_FOLLOW
    if not know.leads:
        merit += FOLLOWING + FALLING_BEHIND * (total(know.hand) - know.shortest)
        merit += OVERTAKING_THE_LEADER * (0 < know.top_by_holds <= 3)
    return merit


@jitable
def _weak_ranks(know: Knowledge, rules: Rules) -> int:
    """The ranks of the sets that would probably be beaten."""
    weak, ranks = 0, ranks_with(know.hand, 1)
    if know.unseen and not know.is_reversed:  # then all the singles can be judged at once
        sets = ranks_with(know.hand, 2)
        weak, ranks = ranks & ~sets & ranks_below(highest(know.unseen)), sets
    while ranks:
        rank = lowest(ranks)
        if chance_to_hold(know, rules, rank, count_of(know.hand, rank)) < SURE_ENOUGH:
            weak += one(rank)
        ranks = without_first(ranks)
    return weak

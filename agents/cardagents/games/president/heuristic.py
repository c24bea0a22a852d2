"""A player who plans its hand: what each set will cost to get rid of, and which win the lead."""

from cardagents.games.president.picking import choose_pick
from cardagents.games.president.plan import cost_of_hand, knowledge_of
from cardagents.games.president.playing import choose_play
from cardenvs.compiler.jit import jitable
from cardenvs.engine.bits import size
from cardenvs.engine.flow import random_action
from cardenvs.games.president.exchange import is_asking, legal_picks
from cardenvs.games.president.state import REVOLUTION, TAKING, TRICK, Rules, State


@jitable
def choose(state: State, rules: Rules) -> int:
    if size(state.legal[0]) + size(state.legal[1]) == 1:
        return random_action(state, 0)
    know = knowledge_of(state, rules, state.reversed)
    if state.phase == TRICK:
        return choose_play(know, rules, (state.legal[0], state.legal[1]))
    if state.phase == REVOLUTION:
        overturned = knowledge_of(state, rules, not state.reversed)
        helps = cost_of_hand(overturned, rules) < cost_of_hand(know, rules)
        return rules.revolution_action if helps else rules.pass_action
    ranks, takes = legal_picks(state, rules), state.phase == TAKING
    return rules.first_pick + choose_pick(know, rules, ranks, takes, takes and is_asking(rules))

"""A player who sheds its low cards, keeps its escapes, and remembers what the next seat holds."""

from cardagents.games.shithead.knowledge import knowledge_of
from cardagents.games.shithead.playing import best_to_lay, choose_play
from cardenvs.compiler.jit import jitable
from cardenvs.games.shithead.state import Rules, State
from cardenvs.games.shithead.swap import cards_to_lay_from
from cardenvs.games.shithead.turns import playable_cards


@jitable
def choose(state: State, rules: Rules) -> int:
    if state.swaps_left:
        return rules.first_up + best_to_lay(cards_to_lay_from(state), rules)
    if not playable_cards(state, state.player):
        return rules.blind_action
    return choose_play(knowledge_of(state, rules), rules)

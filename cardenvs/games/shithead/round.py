"""A round from the deal on: each action goes to the rules of its phase."""

from cardenvs.cards.counts import allow_ranks, gather, ranks_with
from cardenvs.cards.places import clear_places, clear_scores
from cardenvs.cards.seats import place_after
from cardenvs.compiler.jit import jitable
from cardenvs.games.shithead.options import TABLE_CARDS
from cardenvs.games.shithead.pile import remove_pile
from cardenvs.games.shithead.state import NONE, Rules, State, block_of
from cardenvs.games.shithead.swap import cards_to_lay_from, lay_face_up
from cardenvs.games.shithead.turns import allow_turn, take_turn
from cardenvs.support.arrays import Bytes


@jitable
def start(state: State, rules: Rules) -> None:
    # The last seat deals first, as if it had lost a round before.
    state.ranking[rules.players - 1] = rules.players - 1
    clear_scores(state, rules)


@jitable
def deal(state: State, rules: Rules, deck: Bytes) -> None:
    for index in range(rules.deck_size):
        state.deck[index] = deck[index]
    state.dealer = state.ranking[rules.players - 1]
    for seat in range(rules.players):
        block = block_of(state, rules, seat)
        state.face_down[seat] = TABLE_CARDS
        state.face_up[seat] = gather(deck, block + TABLE_CARDS, TABLE_CARDS)
        state.hand[seat] = gather(deck, block + 2 * TABLE_CARDS, rules.hand_size)
        state.known[seat] = state.last_rank[seat] = state.last_count[seat] = 0
        state.last_call[seat], state.hand_size[seat] = NONE, rules.hand_size
    state.drawn_to = rules.players * (2 * TABLE_CARDS + rules.hand_size)
    remove_pile(state)
    state.burnt = state.disclosures = 0
    state.swaps_left = TABLE_CARDS * rules.players * rules.swap
    state.turns_left = rules.max_turns
    clear_places(state, rules)
    state.player = place_after(state.dealer, 1, rules.players)


@jitable
def find_legal(state: State, rules: Rules) -> None:
    if state.swaps_left:
        allow_ranks(state, rules.first_up, ranks_with(cards_to_lay_from(state), 1))
    else:
        allow_turn(state, rules)


@jitable
def play(state: State, rules: Rules, action: int) -> int:
    if state.swaps_left:
        lay_face_up(state, rules, action - rules.first_up)
    else:
        take_turn(state, rules, action)
    return action

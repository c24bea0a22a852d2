"""A sound club player."""

from cardagents.games.schafkopf.avoiding import bettel_card, ramsch_card
from cardagents.games.schafkopf.bidding import (
    best_suit_in,
    choose_bid,
    wants_to_double,
)
from cardagents.games.schafkopf.following import following_card
from cardagents.games.schafkopf.knowledge import knowledge_of
from cardagents.games.schafkopf.leading import leading_card
from cardenvs.compiler.jit import jitable
from cardenvs.engine.bits import first, size
from cardenvs.games.schafkopf.actions import FIRST_BID, FIRST_SUIT, KONTRA, PASS, RE
from cardenvs.games.schafkopf.cards import BETTEL, RAMSCH
from cardenvs.games.schafkopf.state import AUCTION, KONTRA_ROUND, NAMING, TRICKS, Rules, State


@jitable
def choose(state: State, rules: Rules) -> int:
    legal, hand, leads = state.legal[0], state.hand[state.turn], state.turn == 0
    if size(legal) == 1:
        return first(legal)
    if state.phase == AUCTION:
        return choose_bid(hand, leads, legal >> FIRST_BID, state.pot, rules)
    if state.phase == NAMING:
        return (
            FIRST_SUIT + best_suit_in(rules.all_cards, hand, leads, state.contract, state.tout)[0]
        )

    know = knowledge_of(state)
    if state.phase != TRICKS:
        double = KONTRA if state.phase == KONTRA_ROUND else RE
        return double if wants_to_double(know, state.dealt[state.turn]) else PASS
    if know.contract == RAMSCH:
        return ramsch_card(know, legal)
    if know.contract == BETTEL:
        return bettel_card(know, legal)
    return following_card(know, legal) if know.trick else leading_card(know, legal)

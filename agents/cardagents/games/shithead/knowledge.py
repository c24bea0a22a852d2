"""What the seat to act knows."""

import math
from typing import NamedTuple

import numpy as np

from cardenvs.cards.counts import among, total
from cardenvs.compiler.intrinsics import either
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.lookup import tabulated
from cardenvs.engine.bits import next_after
from cardenvs.games.shithead.observation import unseen_by
from cardenvs.games.shithead.options import MAX_CARDS
from cardenvs.games.shithead.state import Rules, State, cards_left
from cardenvs.games.shithead.turns import playable_cards

_MOST_UNKNOWN = 5  # only cards that were dealt or drawn are, and no seat draws to more


class Knowledge(NamedTuple):
    """All that the choice of a play may depend on."""

    cards: int  # the hand, or else the face-up cards
    is_drawing: bool
    pile: int
    counts: int
    run_rank: int
    run_length: int
    turns: int
    unseen: int
    next_known: int  # of the cards that the next seat will play from
    next_unknown: int  # how many more of them there are
    next_left: int


@jitable
def knowledge_of(state: State, rules: Rules) -> Knowledge:
    following = next_after(state.still_in, state.player)
    hand_size = state.hand_size[following]
    known = state.known[following] if hand_size else state.face_up[following]
    return Knowledge(
        cards=playable_cards(state, state.player),
        is_drawing=state.drawn_to < rules.deck_size,
        pile=state.pile,
        counts=state.counts,
        run_rank=state.run_rank,
        run_length=state.run_length,
        turns=rules.max_turns - state.turns_left,
        unseen=unseen_by(state, rules, state.player),
        next_known=known,
        next_unknown=hand_size - total(known) if hand_size else (0 if known else 1),
        next_left=cards_left(state, following),
    )


@jitable
def chance_next_lacks(know: Knowledge, ranks: int) -> float:
    """That the next seat has none of these ranks to play."""
    others = total(know.unseen - among(know.unseen, ranks))
    ways = _draws(others, know.next_unknown) / _draws(total(know.unseen), know.next_unknown)
    return either(among(know.next_known, ranks), 0.0, ways)


@tabulated(np.float64, MAX_CARDS + 1, _MOST_UNKNOWN + 1)
def _draws(cards: int, drawn: int) -> float:
    return float(math.comb(cards, drawn))

"""What a network is told about Mau-Mau. The suit in force is sorted to the front."""

from typing import NamedTuple

from cardagents.agent.features import NO_TRAIT, Features, Symmetry
from cardagents.cards.reading import SIZES, set_at, suits_alike
from cardenvs import Game
from cardenvs.cards.suited import of_same_rank, of_suit, rank_of, suit_of
from cardenvs.compiler.jit import jitable
from cardenvs.engine.bits import only, size
from cardenvs.games.maumau.turns import (
    CARDS,
    EIGHT,
    EIGHTS,
    FIRST_SUIT,
    JACK,
    JACKS,
    SEVEN,
    SEVENS,
    Rules,
)
from cardenvs.support.arrays import Bytes

_BY_SUIT = "suit hand unseen top drawn covered held hands draw_order"
_PLAIN, _SEVEN, _EIGHT, _JACK, _NAMING = range(5)


class Traits(NamedTuple):
    kind: int
    changes_suit: int
    own_suit: int  # cards that the seat keeps, but for jacks
    own_rank: int
    own_special: int  # sevens and eights of that suit
    hidden_suit: int
    hidden_rank: int


def symmetries(game: Game) -> list[Symmetry]:
    return suits_alike(game, _BY_SUIT.split(), [range(CARDS), range(FIRST_SUIT, FIRST_SUIT + 4)])


@jitable
def survey(observation: Bytes, rules: Rules, summary: Bytes) -> tuple[int, int]:
    at = rules.at
    hidden = set_at(observation, at.unseen, CARDS) | set_at(observation, at.held, CARDS)
    return set_at(observation, at.hand, CARDS), hidden


@jitable
def traits(cards: tuple[int, int], observation: Bytes, rules: Rules, action: int) -> Traits:
    if CARDS <= action < FIRST_SUIT:
        return Traits(NO_TRAIT, 0, 0, 0, 0, 0, 0)
    kind, suit, equal = _NAMING, action - FIRST_SUIT, 0
    if action < CARDS:
        rank, suit, equal = rank_of(action), suit_of(action), of_same_rank(action)
        kind = _PLAIN + _SEVEN * (rank == SEVEN) + _EIGHT * (rank == EIGHT) + _JACK * (rank == JACK)
    kept, hidden, following = cards[0] & ~only(action), cards[1], of_suit(suit) & ~JACKS
    return Traits(
        kind=kind,
        changes_suit=int(suit != 0),
        own_suit=size(kept & following),
        own_rank=size(kept & equal),
        own_special=size(kept & following & (SEVENS | EIGHTS)),
        hidden_suit=size(hidden & following),
        hidden_rank=size(hidden & equal),
    )


FEATURES = Features(
    "maumau-1",
    symmetries=symmetries,
    thresholds=dict.fromkeys(["hand_size", "draw_pile", "owed"], SIZES),
    survey=survey,
    traits=traits,
    levels=Traits(5, 2, 4, 3, 3, 7, 4),
    crosses=[
        ("kind", "own_suit", "own_rank"),
        ("kind", "own_special", "changes_suit"),
        ("kind", "hidden_rank"),
        ("own_suit", "hidden_suit"),
    ],
)

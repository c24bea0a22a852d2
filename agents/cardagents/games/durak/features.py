"""What a network is told about Durak. The trumps are sorted to the front, as suit 0."""

from typing import NamedTuple

from cardagents.agent.features import NO_TRAIT, Features, Symmetry
from cardagents.cards.reading import SIZES, set_at, suits_alike
from cardenvs import Game
from cardenvs.cards.suited import of_same_rank, of_suit, rank_of, suit_of
from cardenvs.compiler.jit import jitable
from cardenvs.engine.bits import below, size
from cardenvs.games.durak.bouts import FIRST_TRANSFER, Rules
from cardenvs.support.arrays import Bytes

_BY_SUIT = "trump_suit to_beat hand known unseen discarded attacks defences hands draw_order"


class Traits(NamedTuple):
    is_trump: int
    transfers: int
    rank: int  # from the ace down
    known_higher: int  # cards of its suit that the rival is known to hold
    unseen_higher: int
    own_higher: int
    own_lower: int
    own_equal: int  # other cards of its rank
    known_equal: int
    unseen_equal: int


def symmetries(game: Game) -> list[Symmetry]:
    cards = len(game.card_names)
    actions = range(cards), range(cards + FIRST_TRANSFER, game.num_actions)
    return suits_alike(game, _BY_SUIT.split(), actions)


@jitable
def survey(observation: Bytes, rules: Rules, summary: Bytes) -> tuple[int, int, int]:
    """The seat's cards, the unseen ones, and those known of the defender or else the attacker."""
    at, cards, rival = rules.at, rules.deck_size, 0
    role = at.attacker if observation[at.defender] else at.defender
    for slot in range(rules.players):
        rival += slot * observation[role + slot]
    known = set_at(observation, at.known + rival * cards, cards)
    return set_at(observation, at.hand, cards), set_at(observation, at.unseen, cards), known


@jitable
def traits(cards: tuple[int, int, int], observation: Bytes, rules: Rules, action: int) -> Traits:
    (hand, unseen, known), call = cards, action - rules.deck_size
    if 0 <= call < FIRST_TRANSFER:
        return Traits(NO_TRAIT, 0, 0, 0, 0, 0, 0, 0, 0, 0)
    card = action if call < 0 else call - FIRST_TRANSFER
    suit, equal = of_suit(suit_of(card)), of_same_rank(card)
    higher = suit & ~below(card + 1)
    return Traits(
        is_trump=int(suit_of(card) == 0),
        transfers=int(call >= 0),
        rank=rank_of(rules.deck_size - 1) - rank_of(card),
        known_higher=size(known & higher),
        unseen_higher=size(unseen & higher),
        own_higher=size(hand & higher),
        own_lower=size(hand & suit & below(card)),
        own_equal=size(hand & equal) - 1,
        known_equal=size(known & equal),
        unseen_equal=size(unseen & equal),
    )


FEATURES = Features(
    "durak-1",
    symmetries=symmetries,
    thresholds=dict.fromkeys(["hand_size", "talon", "room"], SIZES),
    survey=survey,
    traits=traits,
    levels=Traits(2, 2, 13, 3, 5, 3, 3, 3, 3, 3),
    crosses=[
        ("is_trump", "rank"),
        ("is_trump", "known_higher", "unseen_higher"),
        ("is_trump", "own_higher", "own_lower"),
        ("own_equal", "known_equal", "unseen_equal"),
        ("transfers", "is_trump", "own_equal"),
    ],
)

"""What a network is told about Tichu. As suits are named in order, none are alike."""

from typing import NamedTuple

from cardagents.agent.features import NO_TRAIT, Features
from cardagents.cards.reading import COUNTS, SIZES, set_at
from cardagents.games.tichu.hands import (
    burden_in,
    burden_of,
    in_flushes,
    outlook_as_named,
    outlook_of,
    play_in,
    threats_to,
)
from cardenvs.compiler.jit import jitable
from cardenvs.engine.bits import below, has, only, size
from cardenvs.engine.layout import Layout, feature
from cardenvs.games.tichu.cards import (
    CARDS,
    DRAGON,
    FIRST_WISH,
    MAH_JONG,
    PLAY,
    SUITED,
    cards_of_rank,
    rank_of,
)
from cardenvs.games.tichu.combinations import KIND_NAMES, height_of, kind_of, length_of, play_of
from cardenvs.games.tichu.naming import can_fulfil, feet_of_fours
from cardenvs.games.tichu.observation import RANK_SLOTS, write_by_rank
from cardenvs.games.tichu.state import BOMBING, EXCHANGE, GIFTS, Rules
from cardenvs.support.arrays import Bytes

_BURDEN_STEP, _GAIN_STEP, _GAINS = 10, 8, 14


class Summary:
    own: int = feature("the seat's cards by rank", RANK_SLOTS, high=4)
    others: int = feature("the unseen ones", RANK_SLOTS, high=4)
    burden: int = feature("of its hand, in steps", high=24)
    has_bomb: int = feature("whether it has one")
    is_bound: int = feature("whether it must fulfil the wish")
    lent: int = feature("1 + the rank of its gift that each other seat still has", GIFTS, high=17)
    got: int = feature("1 + the rank of each other seat's gift", GIFTS, high=17)


_OWN, _OTHERS, _BURDEN, _HAS_BOMB, _IS_BOUND, _LENT, _GOT = (
    where.start for where in Layout(Summary, {}).values()
)


class Position(NamedTuple):
    hand: int  # less any cards that it has picked to give
    unseen: int
    named: int
    top: int
    wish: int  # that binds the seat
    burden: int


class Traits(NamedTuple):
    """Of a card, by the best play that goes on with it. Of `play`, by the one that it ends."""

    kind: int
    height: int
    gain: int  # in the hand's burden
    threats: int
    left: int  # cards in the hand
    ends: int
    rank: int
    equals: int  # the seat's cards of that rank
    is_later: int  # than another of those
    is_in_a_flush: int


@jitable
def survey(observation: Bytes, rules: Rules, summary: Bytes) -> Position:
    at = rules.at
    hand, unseen = set_at(observation, at.hand, CARDS), set_at(observation, at.unseen, CARDS)
    for card in range(CARDS):
        taker, giver = observation[at.given + card], observation[at.received + card]
        if taker:
            summary[_LENT + taker - 1] = (1 + _slot_of(card)) * has(hand | unseen, card)
            hand &= ~only(card)
        if giver:
            summary[_GOT + giver - 1] = 1 + _slot_of(card)
    kind, wish = _marked(observation, at.top_kind, 7), _marked(observation, at.wish, 13)
    top = play_of(kind, observation[at.top_length], _marked(observation, at.top_rank, 15))
    is_bound = wish and not observation[at.phase + BOMBING] and can_fulfil(hand, top, wish + 1)
    burden = burden_of(hand)
    write_by_rank(summary, _OWN, hand)
    write_by_rank(summary, _OTHERS, unseen)
    summary[_BURDEN] = min(max(burden // _BURDEN_STEP + 8, 0), 24)
    summary[_HAS_BOMB] = feet_of_fours(hand) | in_flushes(hand) != 0
    summary[_IS_BOUND] = is_bound
    named = set_at(observation, at.named, CARDS)
    return Position(hand, unseen, named, top, wish + 1 if is_bound else 0, burden)


@jitable
def traits(now: Position, observation: Bytes, rules: Rules, action: int) -> Traits:
    hand, top = now.hand, now.top
    if action >= FIRST_WISH:
        rank = action - FIRST_WISH + 2
        return Traits(0, 0, 0, 0, 0, 0, rank, size(hand & cards_of_rank(rank)), 0, 0)
    if action >= CARDS and action != PLAY:
        return Traits(NO_TRAIT, 0, 0, 0, 0, 0, 0, 0, 0, 0)
    card, named = only(action) * (action < CARDS), now.named
    if observation[rules.at.phase + EXCHANGE]:
        outlook = outlook_as_named(hand, card, 0, 0)
    elif card:
        outlook = outlook_of(hand, named | card, top, now.wish)
    else:
        outlook = outlook_as_named(hand, named, top, now.wish)
    play, gain = play_in(outlook), (now.burden - burden_in(outlook)) // _GAIN_STEP + _GAINS // 2
    equals = hand & ~named & cards_of_rank(rank_of(action)) & SUITED if card & SUITED else card
    return Traits(
        kind=kind_of(play),
        height=height_of(play),
        gain=gain,
        threats=threats_to(play, now.unseen),
        left=size(hand) - length_of(play),
        ends=int(not card),
        rank=_slot_of(action) if card else RANK_SLOTS,
        equals=size(equals),
        is_later=int(equals & below(action) != 0),
        is_in_a_flush=int(in_flushes(hand) & card != 0),
    )


@jitable
def _marked(observation: Bytes, at: int, length: int) -> int:
    """Counted from 1, or 0 if no entry is."""
    number = 0
    for index in range(length):
        number += (1 + index) * observation[at + index]
    return number


@jitable
def _slot_of(card: int) -> int:
    return rank_of(card) - (card < MAH_JONG) + (card == DRAGON)


FEATURES = Features(
    "tichu-1",
    summary=Summary,
    thresholds={"own": COUNTS, "others": COUNTS[:3], "hand_size": SIZES}
    | {"burden": range(1, 24, 2), "top_length": (1, 4, 5), "trick_points": (-1, 0, 2, 4)}
    | dict.fromkeys(["lent", "got"], (0, 1, 6, 12, 14, 15, 16)),
    survey=survey,
    traits=traits,
    levels=Traits(1 + len(KIND_NAMES), 16, _GAINS, 4, 5, 2, 1 + RANK_SLOTS, 5, 2, 2),
    crosses=[
        ("kind", "threats"),
        ("height",),
        ("gain", "ends"),
        ("threats", "left"),
        ("rank",),
        ("equals", "is_later", "is_in_a_flush"),
    ],
)

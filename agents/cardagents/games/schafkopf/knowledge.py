"""What the seat to act knows, and what it works out by counting cards."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from cardenvs.compiler.intrinsics import either
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.lookup import tabulated
from cardenvs.compiler.simd import read_word
from cardenvs.engine.bits import bytes_with, first, has, members, only, set_of, size, without_first
from cardenvs.games.schafkopf.cards import (
    CONTRACTS,
    TRUMP,
    cards_of,
    strength,
    suit_of,
    trumps_of,
)
from cardenvs.games.schafkopf.observation import known_sides
from cardenvs.games.schafkopf.state import State, deck_of


class Knowledge(NamedTuple):
    """All that the play of the cards may depend on. Players go by position."""

    me: int
    hand: int
    unseen: int  # the cards in other hands
    lacks: int  # a byte for each player: the suits that it has failed to follow
    contract: int
    suit: int
    tout: bool
    trumps: int
    bound_sau: int
    declarer: int
    declaring: bool
    friends: int  # known ones, itself included
    foes: int
    trick: int
    leader: int
    suit_led: int
    winner: int
    winning_card: int
    our_points: int
    their_points: int
    deck: int


@jitable
def knowledge_of(state: State) -> Knowledge:
    me = state.turn
    declarers, defenders = known_sides(state, me)
    declaring = has(declarers, me)
    friends, foes = (declarers, defenders) if declaring else (defenders, declarers)
    played = ours = theirs = 0
    for position in range(4):
        played |= state.dealt[position] & ~state.hand[position]
        ours += state.points[position] * has(friends, position)
        theirs += state.points[position] * has(foes, position)
    return Knowledge(
        me=me,
        hand=state.hand[me],
        unseen=deck_of(state) & ~(played | state.hand[me]),
        lacks=read_word(state.lacks),
        contract=state.contract,
        suit=state.suit,
        tout=state.tout,
        trumps=state.trumps,
        bound_sau=state.bound_sau,
        declarer=state.declarer,
        declaring=declaring,
        friends=friends,
        foes=foes,
        trick=state.trick,
        leader=state.leader,
        suit_led=state.suit_led,
        winner=state.winner,
        winning_card=state.last_card[max(state.winner, 0)],
        our_points=ours,
        their_points=theirs,
        deck=deck_of(state),
    )


@jitable
def best_card(know: Knowledge, cards: int, merit: Callable[[Knowledge, int], float]) -> int:
    best, best_merit = first(cards), -np.inf
    while cards:
        card = first(cards)
        cards = without_first(cards)
        value = merit(know, card)
        best, best_merit = either(value > best_merit, card, best), max(value, best_merit)
    return best


@tabulated(np.uint32, CONTRACTS, 4, 32)
def higher_in_suit(contract: int, suit: int, card: int) -> int:
    own, mates = strength(contract, suit, card), members(_mates(contract, suit, card))
    return set_of(*(mate for mate in mates if strength(contract, suit, mate) > own))


@tabulated(np.uint32, CONTRACTS, 4, 32)
def _mates(contract: int, suit: int, card: int) -> int:
    trumps = trumps_of(contract, suit)
    return cards_of(suit_of(card, trumps), trumps)


@jitable
def suit_mates(know: Knowledge, card: int) -> int:
    """The cards that follow suit to this one, itself included."""
    return _mates(know.contract, know.suit, card)


@jitable
def above(know: Knowledge, card: int) -> int:
    return higher_in_suit(know.contract, know.suit, card)


@jitable
def beneath(know: Knowledge, card: int) -> int:
    return suit_mates(know, card) & ~above(know, card) & ~only(card)


@jitable
def is_master(know: Knowledge, card: int) -> bool:
    return not above(know, card) & know.unseen


@jitable
def beating(know: Knowledge, card: int) -> int:
    """The cards that take a trick from this one."""
    return above(know, card) | either(has(know.trumps, card), 0, know.trumps)


@jitable
def may_hold(know: Knowledge, players: int, suit: int) -> int:
    """Those of `players` who may still hold a card of the suit."""
    holders = players & ~only(know.me) & bytes_with(~know.lacks, suit)
    return either(know.unseen & cards_of(suit, know.trumps), holders, 0)


@jitable
def still_to_play(know: Knowledge) -> int:
    return 3 - size(know.trick)


@jitable
def opponents_have_trumps(know: Knowledge) -> bool:
    return may_hold(know, ~know.friends, TRUMP) != 0

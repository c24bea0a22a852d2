"""Other worlds that a seat cannot tell from this one."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from cardenvs.cards.counts import cards_in, one, random_card, total
from cardenvs.compiler.jit import jitable, seldom
from cardenvs.compiler.views import rest_of, scratch
from cardenvs.engine.chance import derive, draw, fraction
from cardenvs.engine.contract import deck_space
from cardenvs.engine.scene import Retold, Scene
from cardenvs.games.shithead.disclosures import wipe_free_places
from cardenvs.games.shithead.hands import FIRST_OF_SIZE, HANDS, LARGER, MOST_OF_A_SIZE, weigh_hands
from cardenvs.games.shithead.observation import unseen_by
from cardenvs.games.shithead.options import MAX_PLAYERS, TABLE_CARDS, ShitheadOptions
from cardenvs.games.shithead.state import Rules, State, block_of, unknown_in_hand
from cardenvs.support.arrays import Bytes

_by_hand = scratch(np.float64, HANDS)
_by_seat = scratch(np.float64, MAX_PLAYERS)
_by_seat_and_hand = scratch(np.float32, MAX_PLAYERS * MOST_OF_A_SIZE)


@jitable
def resample(state: State, rules: Rules, seat: int, key: int) -> None:
    """A seat may always pick up, so no play rules any card out."""
    unseen = _deal_hands(state, rules, seat, derive(key, -1))
    for other in range(rules.players):
        end = block_of(state, rules, other) + TABLE_CARDS
        unseen = _fill(state, end - state.face_down[other], end, unseen, key)
    _fill(state, state.drawn_to, rules.deck_size, unseen, key)
    wipe_free_places(state, rules)


@seldom
def _deal_hands(state: State, rules: Rules, seat: int, key: int) -> int:
    """Shuffle until the hands pass, each by the deals behind it. Returns the other unseen cards."""
    unseen, ways = unseen_by(state, rules, seat), _by_hand()
    weights, most = _by_seat_and_hand(), _by_seat()
    for other in range(rules.players):
        if other != seat:
            out = rest_of(weights, other * MOST_OF_A_SIZE)
            most[other] = weigh_hands(state, rules, other, unseen, ways, out)
    left, other = unseen, 0
    while other < rules.players:
        key, passes = derive(key, -1), True
        if other != seat:
            state.hand[other], hand, holds = state.known[other], 0, unknown_in_hand(state, other)
            for number in range(holds):
                rank = random_card(left, derive(key, number))
                state.hand[other] += one(rank)
                left, hand = left - one(rank), int(LARGER[hand, rank])
            if most[other]:
                weight = weights[other * MOST_OF_A_SIZE + hand - FIRST_OF_SIZE[holds]]
                passes = fraction(derive(key, holds)) * most[other] < weight
        left, other = (left, other + 1) if passes else (unseen, 0)
    return left


@jitable
def swap_hidden(state: State, rules: Rules, seat: int, key: int) -> bool:
    """One of the two cards is in a hand, as `shuffle_unseen` mixes the others."""
    in_hands, places = 0, deck_space(rules)
    for other in range(rules.players):
        in_hands += total(state.hand[other] - state.known[other]) * (other != seat)
    if not in_hands:
        return False
    holder, given = _card_in_a_hand(state, seat, draw(key, in_hands), derive(key, 0))
    ticket = draw(key >> 32, in_hands + _list_unseen(state, rules, places))
    if ticket < in_hands:
        other, taken = _card_in_a_hand(state, seat, ticket, derive(key, 1))
        if other == holder:
            return False
        state.hand[other] += one(given) - one(taken)
    else:
        taken = state.deck[places[ticket - in_hands]]
        state.deck[places[ticket - in_hands]] = given
    state.hand[holder] += one(taken) - one(given)
    return given != taken


@jitable
def shuffle_unseen(state: State, rules: Rules, key: int) -> None:
    places = deck_space(rules)
    for number in range(1, _list_unseen(state, rules, places)):
        here, there = places[number], places[draw(derive(key, number), number + 1)]
        state.deck[here], state.deck[there] = state.deck[there], state.deck[here]


def retell(
    past: Sequence[Scene[ShitheadOptions]], world: Scene[ShitheadOptions], seat: int
) -> Retold:
    """Where a card came out of a hidden hand, it is taken to be the one held longest."""
    state: State = world.state
    deck, unknown = list(past[0].state.deck[: state.drawn_to]), {}
    deck += state.deck[state.drawn_to : world.rules.deck_size]
    for other in range(world.options.players):
        up = block_of(state, world.rules, other) + TABLE_CARDS
        hand, end = up + TABLE_CARDS, up + TABLE_CARDS + world.options.hand_size
        deck[up - TABLE_CARDS : up] = state.deck[up - TABLE_CARDS : up]
        # Nobody can tell in which order such cards were dealt.
        deck[up:hand], deck[hand:end] = sorted(deck[up:hand]), sorted(deck[hand:end])
        unknown[other] = list(range(hand, end))

    for (before, after), move in zip(pairwise(past), world.moves, strict=True):
        start, end = before.state.drawn_to, after.state.drawn_to
        deck[start:end] = sorted(deck[start:end])
        places = unknown[move.seat]
        places += range(start, end)
        while move.seat != seat and len(places) > len(_unknown_cards(after.state, move.seat)):
            deck[places.pop(0)] = after.state.last_rank[move.seat]

    del unknown[seat]
    for other, places in unknown.items():
        for place, card in zip(places, _unknown_cards(state, other), strict=True):
            deck[place] = card
    return Retold(deck, [move.action for move in world.moves])


def _unknown_cards(state: State, seat: int) -> list[int]:
    return cards_in(state.hand[seat] - state.known[seat])


@jitable
def _card_in_a_hand(state: State, seat: int, ticket: int, random: int) -> tuple[int, int]:
    """The seat that holds the unknown card of this number, and any such card of that seat."""
    holder = -1
    while ticket >= 0:
        holder += 1
        ticket -= total(state.hand[holder] - state.known[holder]) * (holder != seat)
    return holder, random_card(state.hand[holder] - state.known[holder], random)


@jitable
def _list_unseen(state: State, rules: Rules, places: Bytes) -> int:
    """The places of the face-down cards and the draw pile. Returns their number."""
    count = rules.deck_size - state.drawn_to
    for number in range(count):
        places[number] = state.drawn_to + number
    for seat in range(rules.players):
        for number in range(state.face_down[seat]):
            places[count] = block_of(state, rules, seat) + TABLE_CARDS - 1 - number
            count += 1
    return count


@jitable
def _fill(state: State, start: int, end: int, unseen: int, key: int) -> int:
    for index in range(start, end):
        state.deck[index] = random_card(unseen, derive(key, total(unseen)))
        unseen -= one(state.deck[index])
    return unseen

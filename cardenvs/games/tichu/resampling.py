"""Other worlds that a seat cannot tell from this one, each as likely as any other.

They fit what it gave away, who led first, a play that is being named, and each turn in which a
seat did not fulfil the wish. The other seats' gifts count as random.
"""

from collections.abc import Sequence
from random import Random
from typing import Any

import numpy as np

from cardenvs.compiler.jit import jitable
from cardenvs.compiler.views import scratch
from cardenvs.engine.bits import (
    below,
    first,
    has,
    last,
    members,
    only,
    random_member,
    size,
    without_first,
)
from cardenvs.engine.chance import derive, draw
from cardenvs.engine.scene import Retold, Scene
from cardenvs.games.tichu.cards import (
    ALL_CARDS,
    CARDS,
    FIRST_CARDS,
    HAND,
    MAH_JONG,
    PLAY,
    SEATS,
    cards_of_rank,
)
from cardenvs.games.tichu.combinations import PLAY_BITS
from cardenvs.games.tichu.naming import can_fulfil
from cardenvs.games.tichu.state import (
    ALL_GIFTS,
    GIFTS,
    GRAND_CALLS,
    Rules,
    State,
    after,
    all_played,
    dealt_to,
    gift_at,
    taker_of,
)
from cardenvs.games.tichu.tricks import legal_actions
from cardenvs.support.arrays import Ints

# Hardly any deal fits the first card of a long bomb. After so many, one is planted in the hand.
_MOST_BLIND_DEALS = 2000

_room = scratch(np.int64, SEATS)


@jitable
def resample(state: State, rules: Rules, seat: int, key: int) -> None:
    known, hidden = _room(), _hidden_from(state, seat)
    for other in range(SEATS):
        known[other] = state.hand[other] & ~hidden
    attempts = 0
    while True:
        attempts, key = attempts + 1, derive(key, -1)
        for other in range(SEATS):
            state.hand[other] = known[other]
        planted = 0
        if attempts > _MOST_BLIND_DEALS and attempts & 1 and state.named and seat != state.player:
            planted = _plant_a_play(state, hidden, derive(key, -2))
        if _deal_out(state, hidden - planted, key) and _is_possible(state, seat):
            break
    _pick_gifts(state, seat, derive(key, -3))


@jitable
def swap_hidden(state: State, rules: Rules, seat: int, key: int) -> bool:
    hidden = _hidden_from(state, seat)
    if not hidden:
        return False
    one, other = random_member(hidden, derive(key, 0)), random_member(hidden, derive(key, 1))
    both = only(one) ^ only(other)
    for holder in range(SEATS):
        state.hand[holder] ^= both * (size(state.hand[holder] & both) == 1)
        state.undealt[holder] ^= both * (size(state.undealt[holder] & both) == 1)
    for at in range(state.picked):
        if has(both, state.gifts[at]):
            state.gifts[at] ^= one ^ other
    return _is_possible(state, seat)


def retell(past: Sequence[Scene[Any]], world: Scene[Any], seat: int) -> Retold:
    """Which eight cards came first shows no longer, so for the other seats it is drawn here."""
    state, deck = world.state, list[int]()
    chance = Random(state.key)
    for other in range(SEATS):
        cards = dealt_to(state, other) | state.undealt[other]
        early = members(past[0].state.hand[seat] if other == seat else state.hand[other])
        if other != seat and state.phase != GRAND_CALLS:
            early = sorted(chance.sample(members(cards), FIRST_CARDS))
        deck += early + [card for card in members(cards) if card not in early]
    gifts = iter(state.gifts[: state.picked])
    actions = (move.action for move in world.moves)
    return Retold(deck, [next(gifts, each) if each < CARDS else each for each in actions])


@jitable
def known_in_hand(state: State, holder: int, viewer: int) -> int:
    """The cards of another seat that `viewer` is sure of."""
    cards = state.named * (holder == state.player) | only(MAH_JONG) * (holder == state.opener)
    if state.picked == ALL_GIFTS:
        cards |= only(state.gifts[gift_at(viewer, holder)])
    return cards & ~int(state.played[holder])


@jitable
def _hidden_from(state: State, seat: int) -> int:
    seen = state.hand[seat] | all_played(state)
    for places in range(1, SEATS):
        seen |= known_in_hand(state, after(seat, places), seat)
    return int(ALL_CARDS & ~seen)


@jitable
def _deal_out(state: State, cards: int, key: int) -> bool:
    """The wished cards go first, as some seats cannot take them. Fails if they find no room."""
    room, wished = _room(), cards & cards_of_rank(state.wished)
    for seat in range(SEATS):
        room[seat] = state.hand_size[seat] - size(state.hand[seat])
    cards -= wished
    while wished:
        card, wished, places = first(wished), without_first(wished), 0
        for seat in range(SEATS):
            places += room[seat] * (not has(state.lacking, seat))
        if not places:
            return False
        ticket, taker = draw(derive(key, CARDS + card), places), -1
        while ticket >= 0:
            taker += 1
            ticket -= room[taker] * (not has(state.lacking, taker))
        state.hand[taker] |= only(card)
        room[taker] -= 1
    for seat in range(SEATS):
        dealt = _drawn(cards, room[seat], key)
        rest = _drawn(cards - dealt, (HAND - FIRST_CARDS) * (state.phase == GRAND_CALLS), key)
        state.hand[seat] |= dealt
        state.undealt[seat] = rest
        cards -= dealt + rest
    return True


@jitable
def _drawn(cards: int, count: int, key: int) -> int:
    if count == size(cards):
        return cards
    left = cards
    for _ in range(count):
        left -= only(random_member(left, derive(key, size(left))))
    return cards - left


@jitable
def _is_possible(state: State, viewer: int) -> bool:
    for places in range(1, SEATS):
        seat = after(viewer, places)
        if has(state.lacking, seat) and state.hand[seat] & cards_of_rank(state.wished):
            return False
        if has(state.unable, seat) and _could_have_fulfilled(state, seat):
            return False
    if not state.named or viewer == state.player:
        return True
    card = last(state.named)
    return has(legal_actions(state, state.hand[state.player], state.named - only(card)), card)


@jitable
def _could_have_fulfilled(state: State, seat: int) -> bool:
    hand, played = state.hand[seat], size(all_played(state))
    for before in range(played, -1, -1):
        hand |= only(state.order[before]) & state.played[seat] * (before < played)
        unmet = state.unmet[before]
        if has(unmet, PLAY_BITS + seat) and can_fulfil(
            hand, unmet & below(PLAY_BITS), state.wished
        ):
            return True
    return False


@jitable
def _plant_a_play(state: State, hidden: int, key: int) -> int:
    """Give the seat to act cards that could end its play. Returns them, or 0 if it took none."""
    seat, named = state.player, state.named
    pool = state.hand[seat] | hidden
    # With that rank it might be bound by the wish, though its true hand is not.
    pool &= ~(hidden & cards_of_rank(state.wish) * (key & 1))
    while True:
        key = derive(key, 0)
        actions = legal_actions(state, pool, named)
        if has(actions, PLAY):
            break
        if not actions:
            return 0
        named |= only(random_member(actions, key))
    if size(state.hand[seat] | named) > state.hand_size[seat]:
        return 0
    state.hand[seat] |= named
    return named & hidden


@jitable
def _pick_gifts(state: State, viewer: int, key: int) -> None:
    """All that `viewer` neither gave nor got."""
    free: Ints = _room()
    is_exchanged = state.picked == ALL_GIFTS
    for seat in range(SEATS):
        free[seat] = state.hand[seat] | state.played[seat]
        if is_exchanged and seat != viewer:
            free[seat] -= only(state.gifts[gift_at(viewer, seat)])
    for at in range(state.picked):
        giver = at // GIFTS
        holder = taker_of(at) if is_exchanged else giver
        if viewer not in (giver, holder):
            state.gifts[at] = random_member(free[holder], derive(key, at))
            free[holder] -= only(state.gifts[at])

"""Other deals that a seat cannot tell from this one, each as likely as any other."""

from collections.abc import Sequence

import numpy as np

from cardenvs.cards.seats import counted_from
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.views import scratch
from cardenvs.engine.bits import first, has, members, nth, only, size, without_first
from cardenvs.engine.chance import derive, draw, fraction
from cardenvs.engine.scene import Retold, Scene
from cardenvs.games.schafkopf.auction import callable_suits, may_call
from cardenvs.games.schafkopf.cards import SAUSPIEL, cards_of, sau_of, suit_of
from cardenvs.games.schafkopf.options import SchafkopfOptions
from cardenvs.games.schafkopf.state import NONE, Rules, State
from cardenvs.games.schafkopf.tricks import DAVONLAUFEN
from cardenvs.support.arrays import Floats, Ints

_STRIDE = np.array([1, 9, 81, 729])
_room = scratch(np.int64, 4)
_counts_of_ways = scratch(np.float64, 9**4)


@jitable
def resample(state: State, rules: Rules, seat: int, key: int) -> None:
    """Deal uniformly within the voids, and again until the calls are possible too.

    Those depend on a handful of cards, so it takes a few hundred attempts at worst.
    """
    viewer = counted_from(state.forehand, seat, rules.players)
    sizes, hidden, has_voids = _room(), 0, False
    for position in range(4):
        sizes[position] = size(state.hand[position]) * (position != viewer)
        if sizes[position]:
            hidden |= state.hand[position]
            has_voids |= state.lacks[position] != 0
    ways = _counts_of_ways()
    if has_voids:
        _count_ways(state, hidden, sizes, ways)

    while True:
        key = derive(key, 32)
        _deal_out(state, hidden, sizes, ways, has_voids, key)
        if _is_possible(state):
            break
    _find_partner(state)


@jitable
def swap_hidden(state: State, rules: Rules, seat: int, key: int) -> bool:
    viewer, hidden = counted_from(state.forehand, seat, rules.players), 0
    for position in range(4):
        hidden |= state.hand[position] * (position != viewer)
    if not hidden:
        return False
    one, other = nth(hidden, draw(key, size(hidden))), nth(hidden, draw(key >> 32, size(hidden)))
    both, is_swapped = only(one) | only(other), False
    for position in range(4):
        if size(state.hand[position] & both) == 1 and one != other:
            if not _may_hold(state, position, first(both & ~state.hand[position])):
                return False
            state.hand[position] ^= both
            state.dealt[position] ^= both
            is_swapped = True
    _find_partner(state)
    return is_swapped and _is_possible(state)


def retell(
    past: Sequence[Scene[SchafkopfOptions]], world: Scene[SchafkopfOptions], seat: int
) -> Retold:
    deck = [card for hand in world.state.dealt[:4] for card in members(hand)]
    return Retold(deck, [move.action for move in world.moves])


@jitable
def _find_partner(state: State) -> None:
    if _sau_is_called(state):
        state.declaring = only(state.declarer) | only(_holder_of_sau(state))


@jitable
def _may_hold(state: State, position: int, card: int) -> bool:
    return not has(state.lacks[position], suit_of(card, state.trumps))


@jitable
def _count_ways(state: State, hidden: int, sizes: Ints, ways: Floats) -> None:
    """`ways[a + 9b + 81c + 729d]`: in how many ways the last cards fill such hands."""
    for d in range(sizes[3] + 1):
        for c in range(sizes[2] + 1):
            for b in range(sizes[1] + 1):
                for a in range(sizes[0] + 1):
                    index, count = a + 9 * b + 81 * c + 729 * d, 0.0
                    card = nth(hidden, size(hidden) - max(a + b + c + d, 1))
                    for position, room in enumerate((a, b, c, d)):
                        if room and _may_hold(state, position, card):
                            count += ways[index - _STRIDE[position]]
                    ways[index] = count if index else 1.0


@jitable
def _deal_out(
    state: State, hidden: int, sizes: Ints, ways: Floats, has_voids: bool, key: int
) -> None:
    room, index = _room(), 0
    for position in range(4):
        room[position] = sizes[position]
        index += room[position] * _STRIDE[position]
        if room[position]:
            state.dealt[position] &= ~state.hand[position]
            state.hand[position] = 0
    while hidden:
        card, taker = first(hidden), NONE
        ticket = fraction(derive(key, card)) * (ways[index] if has_voids else size(hidden))
        for position in range(4):
            if room[position] and _may_hold(state, position, card):
                share = ways[index - _STRIDE[position]] if has_voids else room[position]
                taker = position if share and ticket >= 0 else taker
                ticket -= share
        state.hand[taker] |= only(card)
        state.dealt[taker] |= only(card)
        room[taker] -= 1
        index -= _STRIDE[taker]
        hidden = without_first(hidden)


@jitable
def _is_possible(state: State) -> bool:
    for position in range(4):
        if has(state.bids[position], SAUSPIEL) and not callable_suits(state.dealt[position]):
            return False
    if not _sau_is_called(state):
        return True
    partner = _holder_of_sau(state)
    if partner == state.opener:
        held = state.dealt[partner] & cards_of(state.suit, state.trumps)
        if size(held) - state.opener_had_shed < DAVONLAUFEN:
            return False
    return has(state.maybe_partner, partner) and may_call(state.dealt[state.declarer], state.suit)


@jitable
def _sau_is_called(state: State) -> bool:
    return state.contract == SAUSPIEL and state.trumps != 0


@jitable
def _holder_of_sau(state: State) -> int:
    position = 0
    while not state.dealt[position] & sau_of(state.suit):
        position += 1
    return position

"""A list of the cards that seats laid down when the others did not know them, for resampling.

A record has no room for it, so it overwrites the places of the deck order whose cards have been
taken up. An entry has up to ten bits, and the face-up cards' places make up for the extra two.
"""

from cardenvs.cards.counts import count_of
from cardenvs.compiler.jit import jitable
from cardenvs.engine.bits import below, last
from cardenvs.games.shithead.options import RANKS, TABLE_CARDS
from cardenvs.games.shithead.state import Rules, State, unknown_in_hand


@jitable
def disclose(state: State, rules: Rules, seat: int, rank: int, count: int) -> None:
    """Before the seat takes these cards from its hand."""
    if count > count_of(state.known[seat], rank):
        _append(state, rules, seat, rank, count - count_of(state.known[seat], rank))


@jitable
def _append(state: State, rules: Rules, seat: int, rank: int, count: int) -> None:
    for gone in range(count):
        held = unknown_in_hand(state, seat) - gone
        entry = (rank * rules.players + seat) * rules.hand_size + held - 1
        low, high, shift = _where(rules, state.disclosures)
        if high < state.drawn_to:  # only the rehearsal of a typed game can run out of places
            word = state.deck[low] & below(shift) | entry << shift
            state.deck[low], state.deck[high] = word, word >> 8
            state.disclosures += 1


@jitable
def disclosure(state: State, rules: Rules, number: int) -> tuple[int, int, int]:
    """The seat, how many unknown cards it held, and the rank of the one that it laid down."""
    low, high, shift = _where(rules, number)
    word = state.deck[low] & 255 | state.deck[high] << 8
    entry, others = divmod(word >> shift & below(_width(rules)), rules.hand_size)
    return entry % rules.players, others + 1, entry // rules.players


@jitable
def wipe_free_places(state: State, rules: Rules) -> None:
    """Those that no entry has reached still hold the true cards that were taken up from them."""
    low, _, shift = _where(rules, state.disclosures)
    block = 2 * TABLE_CARDS + rules.hand_size
    if low < state.drawn_to:
        state.deck[low] &= below(shift)
    for seat in range(rules.players):
        end = state.drawn_to if seat == rules.players - 1 else (seat + 1) * block
        for place in range(max(seat * block + TABLE_CARDS, low + 1), end):
            state.deck[place] = 0


@jitable
def _width(rules: Rules) -> int:
    return last(RANKS * rules.players * rules.hand_size - 1) + 1


@jitable
def _where(rules: Rules, number: int) -> tuple[int, int, int]:
    """The two places of an entry, and its first bit."""
    bit = number * _width(rules)
    return _free_place(rules, bit >> 3), _free_place(rules, (bit >> 3) + 1), bit & 7


@jitable
def _free_place(rules: Rules, number: int) -> int:
    """All places count but those of the face-down cards, with which each seat's block begins."""
    blocks = min(number // (TABLE_CARDS + rules.hand_size) + 1, rules.players)
    return number + TABLE_CARDS * blocks

"""What a seat knows, as bytes."""

from cardenvs.cards.marks import mark
from cardenvs.cards.padded_writes import write_padded_counts, write_padded_seats
from cardenvs.cards.suited import write_cards
from cardenvs.compiler.intrinsics import either
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.simd import flag_writer
from cardenvs.engine.bits import has, only
from cardenvs.engine.contract import NOBODY
from cardenvs.engine.layout import AMOUNT_LIMIT, feature, saturate
from cardenvs.games.tichu.cards import (
    ALL_CARDS,
    CARDS,
    DOG,
    DRAGON,
    HAND,
    MAH_JONG,
    PHOENIX,
    SEATS,
    counts_in,
    fives_in,
)
from cardenvs.games.tichu.combinations import KIND_NAMES, height_of, kind_of, length_of
from cardenvs.games.tichu.state import (
    ALL_GIFTS,
    EVERYONE,
    GIFTS,
    Rules,
    State,
    after,
    all_played,
    gift_at,
)
from cardenvs.games.tichu.tricks import yet_to_play
from cardenvs.support.arrays import Bytes

_write_32, _EACH_SET = flag_writer(32), 0x11111111
RANK_SLOTS = 17  # the Dog, the Mah Jong, 2 to A, the Phoenix and the Dragon


class Observation:
    hand: int = feature("the seat's own cards", CARDS)
    unseen: int = feature("the cards that are neither its own nor played", CARDS)
    named: int = feature("the cards that the seat to act has named for its play so far", CARDS)
    played: int = feature("what each seat has played, by rank", "seats", RANK_SLOTS, high=4)
    hand_size: int = feature("how many cards each seat has", "seats", high=HAND)
    points: int = feature("in each seat's tricks, divided by 5", "seats", low=-5, high=25)
    finish: int = feature("the place, from 1, of a seat that is out", "seats", high=3)
    grand_tichu: int = feature("who has called it", "seats")
    tichu: int = feature("who has called it", "seats")
    may_call: int = feature("who has neither called nor named a card to play", "seats")
    top_by: int = feature("who made the play to beat", "seats")
    yet_to_play: int = feature("whose turn on that play is still to come", "seats")
    lacks_wish: int = feature("who has shown that it has no card of the wished rank", "seats")
    mahjong: int = feature("who holds it, from the first lead until it is played", "seats")
    to_act: int = feature("whose turn it is", "seats")
    given: int = feature(
        "the cards that it gives: 1 to the next seat, 2 to its partner, 3 to the previous seat",
        CARDS,
        high=GIFTS,
    )
    received: int = feature(
        "those that it got, with the same numbers for givers", CARDS, high=GIFTS
    )
    top_kind: int = feature(f"of the play to beat: {', '.join(KIND_NAMES)}", len(KIND_NAMES))
    top_length: int = feature("its number of cards", high=HAND)
    top_rank: int = feature("the rank that counts in it, from the Mah Jong to the Dragon", 15)
    trick_points: int = feature("in the trick so far, divided by 5", low=-5, high=25)
    wish: int = feature("the wish that stands, from 2 to A", 13)
    phase: int = feature(
        "Grand Tichu, Tichu, exchange, lead, follow, bomb, wish, give; none when over", 8
    )
    score: int = feature(
        "its rewards so far, in whole 50s, saturating", low=-AMOUNT_LIMIT, high=AMOUNT_LIMIT
    )
    rounds_left: int = feature("the rounds after this one, saturating", high=AMOUNT_LIMIT)


class FullView(Observation):
    hands: int = feature("every seat's cards, with those still to be dealt to it", "seats", CARDS)


@jitable
def observe(state: State, rules: Rules, seat: int, out: Bytes) -> None:
    at, hand, gone = rules.at, state.hand[seat], all_played(state)
    write_cards(out, at.hand, hand, CARDS)
    write_cards(out, at.unseen, ALL_CARDS & ~(hand | gone), CARDS)
    write_cards(out, at.named, state.named, CARDS)
    for slot in range(SEATS):
        write_by_rank(out, at.played + RANK_SLOTS * slot, state.played[after(seat, slot)])
    write_padded_seats(out, at.hand_size, state.hand_size, seat, SEATS)
    write_padded_seats(out, at.points, state.taken, seat, SEATS)
    write_padded_seats(out, at.finish, state.finish, seat, SEATS)
    _write_32(out, at.grand_tichu, _turned(_sets_of_seats(state, gone), seat))
    _write_gifts(state, rules, seat, out)
    mark(out, at.top_kind, kind_of(state.top) - 1)
    out[at.top_length] = length_of(state.top)
    mark(out, at.top_rank, height_of(state.top) - 1)
    out[at.trick_points] = fives_in(state.trick)
    mark(out, at.wish, state.wish - 2)
    out[at.phase + state.phase] = state.player != NOBODY
    if state.round:
        out[at.score] = saturate(int(state.returns[seat] / 50))
    out[at.rounds_left] = state.rounds_left


@jitable
def reveal(state: State, rules: Rules, seat: int, out: Bytes) -> None:
    for slot in range(SEATS):
        cards = state.hand[after(seat, slot)] | state.undealt[after(seat, slot)]
        write_cards(out, rules.at.hands + CARDS * slot, cards, CARDS)


@jitable
def write_by_rank(out: Bytes, at: int, cards: int) -> None:
    write_padded_counts(out, at, counts_in(cards) | cards & only(DOG) | has(cards, PHOENIX) << 60)
    out[at + RANK_SLOTS - 1] = has(cards, DRAGON)


@jitable
def _sets_of_seats(state: State, gone: int) -> int:
    """The eight fields from `grand_tichu` to `to_act`, with four bits each."""
    calls = state.grand_tichu | state.tichu << 4 | state.may_call << 8
    trick = (state.top != 0) << (state.maker & 3) | yet_to_play(state) << 4
    lacking = either(state.wish, state.lacking, 0)
    mah_jong = ((state.opener >= 0) & (not has(gone, MAH_JONG))) << (state.opener & 3)
    to_act = (state.player != NOBODY) << (state.player & 3)
    return calls | trick << 12 | lacking << 20 | mah_jong << 24 | to_act << 28


@jitable
def _turned(sets: int, seat: int) -> int:
    """Each of those, counted from this seat."""
    later = _EACH_SET * (EVERYONE >> seat)
    return sets >> seat & later | sets << SEATS - seat & _EACH_SET * EVERYONE - later


@jitable
def _write_gifts(state: State, rules: Rules, seat: int, out: Bytes) -> None:
    if state.picked == ALL_GIFTS:
        for places in range(1, SEATS):
            out[rules.at.given + state.gifts[GIFTS * seat + places - 1]] = places
            out[rules.at.received + state.gifts[gift_at(after(seat, places), seat)]] = places
    else:
        for at in range(min(state.picked - GIFTS * seat, GIFTS)):
            out[rules.at.given + state.gifts[GIFTS * seat + at]] = 1 + at

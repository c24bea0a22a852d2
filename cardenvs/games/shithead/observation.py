"""What a seat knows, as bytes."""

from cardenvs.cards.counts import gather, ranks_below, write_counts
from cardenvs.cards.marks import mark, mark_seat, write_digits
from cardenvs.cards.padded_writes import write_padded_counts, write_padded_seats
from cardenvs.cards.seats import counted_from, place_after
from cardenvs.compiler.jit import jitable
from cardenvs.games.shithead.layout import TURN_DIGITS
from cardenvs.games.shithead.options import RANKS, TABLE_CARDS
from cardenvs.games.shithead.state import Rules, State, face_down_card
from cardenvs.support.arrays import Bytes


@jitable
def unseen_by(state: State, rules: Rules, viewer: int) -> int:
    """The face-down cards, the draw pile, and the unknown parts of the other hands."""
    seen = state.pile + state.burnt + state.hand[viewer] - state.known[viewer]
    for seat in range(rules.players):
        seen += state.face_up[seat] + state.known[seat]
    return int(rules.copies * ranks_below(RANKS) - seen)


@jitable
def observe(state: State, rules: Rules, seat: int, out: Bytes) -> None:
    at, players = rules.at, rules.players
    write_padded_counts(out, at.hand, state.hand[seat])
    write_padded_counts(out, at.unseen, unseen_by(state, rules, seat))
    write_padded_counts(out, at.pile, state.pile)
    write_padded_counts(out, at.burnt, state.burnt)
    for slot in range(players):
        write_padded_counts(
            out, at.face_up + RANKS * slot, state.face_up[place_after(seat, slot, players)]
        )
    for slot in range(players):
        write_padded_counts(
            out, at.known + RANKS * slot, state.known[place_after(seat, slot, players)]
        )
    write_padded_seats(out, at.hand_size, state.hand_size, seat, players)
    write_padded_seats(out, at.face_down, state.face_down, seat, players)
    write_padded_seats(out, at.out, state.finish, seat, players)
    write_padded_seats(out, at.scores, state.score, seat, players)

    out[at.run + state.run_rank] = state.run_length
    mark(out, at.counts, state.counts)
    for slot in range(players):
        other = place_after(seat, slot, players)
        out[at.last_cards + RANKS * slot + state.last_rank[other]] = state.last_count[other]
        mark(out, at.last_call + 4 * slot, state.last_call[other])
    mark_seat(out, at.dealer, seat, state.dealer, players)
    mark_seat(out, at.to_act, seat, state.player, players)
    out[at.swapping] = state.swaps_left > 0
    out[at.draw_pile] = rules.deck_size - state.drawn_to
    write_digits(out, at.turns_left, state.turns_left, TURN_DIGITS)
    out[at.rounds_left] = state.rounds_left


@jitable
def reveal(state: State, rules: Rules, seat: int, out: Bytes) -> None:
    at, undrawn = rules.at, rules.deck_size - state.drawn_to
    for other in range(rules.players):
        slot = counted_from(seat, other, rules.players)
        write_counts(out, at.hands + RANKS * slot, state.hand[other], RANKS)
        for number in range(state.face_down[other]):
            row = at.face_down_cards + RANKS * (TABLE_CARDS * slot + number)
            out[row + face_down_card(state, rules, other, number)] = 1
    write_counts(out, at.undrawn, gather(state.deck, state.drawn_to, undrawn), RANKS)
    for number in range(undrawn):
        out[at.draw_order + number] = state.deck[state.drawn_to + number] + 1

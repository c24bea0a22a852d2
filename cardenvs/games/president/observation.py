"""What a seat knows, as bytes."""

from cardenvs.cards.climbing import cards_in_hand, observe_played, reveal_hands
from cardenvs.cards.counts import without, without_few, write_counts
from cardenvs.cards.marks import mark_seat, or_zero
from cardenvs.cards.padded_writes import write_padded_counts, write_padded_seats, write_padded_set
from cardenvs.cards.seats import counted_from, place_after
from cardenvs.compiler.jit import jitable, seldom
from cardenvs.engine.bits import has
from cardenvs.games.president.exchange import refused_ranks
from cardenvs.games.president.knowledge import given_by, known_cards, unseen_by
from cardenvs.games.president.options import MAX_PLAYERS
from cardenvs.games.president.state import CALLS, NONE, OVER, Rules, State, position_of
from cardenvs.support.arrays import Bytes


@jitable
def observe(state: State, rules: Rules, seat: int, out: Bytes) -> None:
    at, players, ranks = rules.at, rules.players, rules.ranks
    viewer = position_of(state, rules, seat)
    write_padded_counts(out, at.hand, cards_in_hand(state, viewer))
    write_padded_counts(out, at.unseen, unseen_by(state, rules, viewer))
    write_padded_counts(out, at.received, state.received[viewer])
    write_padded_counts(out, at.given, given_by(state, rules, viewer))
    observe_played(state, rules, viewer, out)
    # A plain exchange teaches a seat about its partner only, so there is no need to ask of all.
    partner = state.partner[viewer] % MAX_PLAYERS  # safe to look up even if there is none
    learnt = (
        rules.is_plain_exchange & (state.partner[viewer] != NONE) & has(state.still_in, partner)
    )
    row = ranks * counted_from(viewer, state.partner[viewer], players)
    got, played = state.received[partner], state.played[partner]
    holds = without_few(got, played) if rules.four_of_each else without(got, played)
    write_padded_counts(out, at.holds + row, holds * learnt)
    write_padded_counts(out, at.lacks + row, state.lacks[partner] * learnt)
    write_padded_seats(out, at.hand_size, state.hand_size, viewer, players)
    write_padded_seats(out, at.moved, state.moved, viewer, players)
    write_padded_seats(out, at.office, state.office, viewer, players)
    write_padded_seats(out, at.finish, state.finish, viewer, players)
    write_padded_seats(out, at.scores, state.score, viewer, players)
    write_padded_set(out, at.passed, state.passed, viewer, players)

    for slot in range(players):
        position, row = place_after(viewer, slot, players), at.last_action + (ranks + CALLS) * slot
        out[row + state.last_column[position]] = state.last_value[position]
    if state.bluffed:
        _observe_bluffs(state, rules, viewer, out)
    top = or_zero(state.top)
    out[at.top + rules.rank_of[top]] = rules.count_of[top] * (state.top != NONE)
    mark_seat(out, at.top_by, viewer, state.top_by, players)
    if state.phase != OVER:
        mark_seat(out, at.to_act, viewer, state.turn, players)
        out[at.phase + state.phase] = 1
    out[at.owed] = state.owed
    out[at.reversed] = state.reversed
    out[at.rounds_left] = state.rounds_left
    if not rules.is_plain_exchange:
        for position in range(players):
            _observe_disclosures(state, rules, viewer, position, out)


@jitable
def reveal(state: State, rules: Rules, seat: int, out: Bytes) -> None:
    reveal_hands(state, rules, seat, out)
    aside = state.aside
    for position in range(rules.players):
        aside += state.hand[position] - cards_in_hand(state, position)
    write_counts(out, rules.at.aside, aside, rules.ranks)


@seldom
def _observe_disclosures(
    state: State, rules: Rules, viewer: int, position: int, out: Bytes
) -> None:
    """What was asked, shown or announced of one position."""
    at, ranks, slot = rules.at, rules.ranks, counted_from(viewer, position, rules.players)
    if position != viewer:
        holds, lacks = known_cards(state, rules, viewer, position)
        write_counts(out, at.holds + ranks * slot, holds, ranks)
        write_counts(out, at.lacks + ranks * slot, lacks, ranks)
    if at.aces != NONE:
        out[at.aces + 2 * slot] = has(state.three_aces, position)
        out[at.aces + 2 * slot + 1] = has(state.open_hands, position)
    pair = state.office[position] - 1
    if at.granted != NONE and 0 <= pair < rules.pairs:
        write_counts(out, at.granted + ranks * slot, state.received[position], ranks)
        write_counts(out, at.refused + ranks * slot, refused_ranks(state, rules, pair), ranks)


@seldom
def _observe_bluffs(state: State, rules: Rules, viewer: int, out: Bytes) -> None:
    for position in range(rules.players):
        if has(state.bluffed, position):
            row = (rules.ranks + CALLS) * counted_from(viewer, position, rules.players)
            bluff = state.bluff[position]
            out[rules.at.last_action + row + rules.rank_of[bluff]] = -rules.count_of[bluff]

"""What a seat knows, as bytes."""

from cardenvs.core.bits import has
from cardenvs.core.counts import total, write_counts
from cardenvs.core.flow import rounds_left
from cardenvs.core.jit import jitable
from cardenvs.core.layout import counted_from, mark, mark_seat, saturate
from cardenvs.core.scoring import whole_score
from cardenvs.core.struct import Bytes
from cardenvs.games.president.exchange import refused_ranks
from cardenvs.games.president.knowledge import given_by, known_cards, partner_of, unseen_by
from cardenvs.games.president.state import NONE, OVER, Rules, State, cards_in_hand, position_of


@jitable
def observe(state: State, rules: Rules, seat: int, out: Bytes) -> None:
    at, players, ranks = rules.at, rules.players, rules.ranks
    viewer = position_of(state, rules, seat)
    write_counts(out, at.hand, cards_in_hand(state, viewer), ranks)
    write_counts(out, at.unseen, unseen_by(state, rules, viewer), ranks)
    _write_play(out, at.top, state.top, rules)
    for position in range(players):
        _observe_player(state, rules, position, counted_from(viewer, position, players), out)
    if state.has_offices or rules.announce_aces:
        _observe_exchange(state, rules, viewer, out)
    mark_seat(out, at.top_by, viewer, state.top_by, players)
    if state.phase != OVER:
        mark_seat(out, at.to_act, viewer, state.turn, players)
        out[at.phase + state.phase] = 1
    out[at.reversed] = state.reversed
    out[at.rounds_left] = saturate(rounds_left(state, rules))


@jitable
def reveal(state: State, rules: Rules, seat: int, out: Bytes) -> None:
    viewer, aside = position_of(state, rules, seat), state.aside
    for position in range(rules.players):
        slot, hand = counted_from(viewer, position, rules.players), cards_in_hand(state, position)
        write_counts(out, rules.at.hands + rules.ranks * slot, hand, rules.ranks)
        aside += state.hand[position] - hand
    write_counts(out, rules.at.aside, aside, rules.ranks)


@jitable
def _observe_player(state: State, rules: Rules, position: int, slot: int, out: Bytes) -> None:
    at, row = rules.at, rules.ranks * slot
    write_counts(out, at.played + row, state.played[position], rules.ranks)
    _write_play(out, at.last_play + row, state.last_cards[position], rules)
    mark(out, at.last_call + 4 * slot, state.last_call[position])
    out[at.hand_size + slot] = total(cards_in_hand(state, position))
    out[at.passed + slot] = has(state.passed, position)
    finish = state.finish[position]
    out[(at.out if finish >= 0 else at.penalised) + slot] = abs(finish)
    if state.has_offices:
        out[at.office + rules.players * slot + state.office[position]] = 1
        out[at.moved + slot] = total(state.received[position])
    if state.round:
        out[at.scores + slot] = whole_score(state, rules, state.seat[position])


@jitable
def _observe_exchange(state: State, rules: Rules, viewer: int, out: Bytes) -> None:
    at, ranks = rules.at, rules.ranks
    write_counts(out, at.received, state.received[viewer], ranks)
    write_counts(out, at.given, given_by(state, rules, viewer), ranks)
    out[at.owed] = state.owed
    is_public = at.granted != NONE or at.aces != NONE
    partner = partner_of(state, rules, viewer)
    for position in range(rules.players) if is_public else range(max(partner, 0), partner + 1):
        slot = counted_from(viewer, position, rules.players)
        if position != viewer:
            holds, lacks = known_cards(state, rules, viewer, position)
            write_counts(out, at.holds + ranks * slot, holds, ranks)
            write_counts(out, at.lacks + ranks * slot, lacks, ranks)
        if at.aces != NONE:
            out[at.aces + 2 * slot] = has(state.three_aces, position)
            out[at.aces + 2 * slot + 1] = has(state.open_hands, position)
        pair = state.office[position]
        if at.granted != NONE and state.has_offices and pair < rules.pairs:
            write_counts(out, at.granted + ranks * slot, state.received[position], ranks)
            write_counts(out, at.refused + ranks * slot, refused_ranks(state, rules, pair), ranks)


@jitable
def _write_play(out: Bytes, field: int, action: int, rules: Rules) -> None:
    play = max(action, 0)
    out[field + rules.rank_of[play]] = rules.count_of[play] * (action != NONE)

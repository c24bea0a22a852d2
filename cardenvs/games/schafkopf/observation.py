"""What a seat knows, as bytes."""

from cardenvs.cards.marks import mark, mark_seat, or_zero
from cardenvs.cards.padded_writes import padded_flag_writer, write_padded_seats, write_padded_set
from cardenvs.cards.seats import counted_from, place_after
from cardenvs.compiler.intrinsics import either
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.simd import flag_writer
from cardenvs.engine.bits import has, only, without_first
from cardenvs.engine.layout import saturate
from cardenvs.games.schafkopf.cards import NAMES_A_SUIT, SAUSPIEL
from cardenvs.games.schafkopf.state import EVERYONE, NAMING, SETTLED, Rules, State
from cardenvs.support.arrays import Bytes

_write_cards = flag_writer(32)
_write_five, _write_eight = padded_flag_writer(5), padded_flag_writer(8)


@jitable
def known_sides(state: State, viewer: int) -> tuple[int, int]:
    """The positions that `viewer` knows to be declaring, and those it knows to be defending."""
    declarer = state.declaring & only(or_zero(state.declarer))
    if state.phase == NAMING and state.contract == SAUSPIEL:
        return declarer, 0
    as_partner = state.declaring & ~declarer & only(viewer)
    candidates = either(as_partner, as_partner, state.maybe_partner & ~only(viewer))
    partner = either(without_first(candidates), 0, candidates)
    return declarer | partner, either(declarer, EVERYONE & ~(declarer | candidates), 0)


@jitable
def observe(state: State, rules: Rules, seat: int, out: Bytes) -> None:
    at, players = rules.at, rules.players
    viewer = counted_from(state.forehand, seat, players)
    declaring, defending = known_sides(state, viewer)
    _write_five(out, at.last_call, state.last_call, viewer, players)
    _write_eight(out, at.bids, state.bids, viewer, players)
    write_padded_set(out, at.passed, state.passed, viewer, players)
    write_padded_set(out, at.declaring, declaring, viewer, players)
    write_padded_set(out, at.defending, defending, viewer, players)
    _write_five(out, at.lacks, state.lacks, viewer, players)
    write_padded_seats(out, at.tricks, state.tricks, viewer, players)

    _write_cards(out, at.hand, state.hand[viewer])
    _write_cards(out, at.trumps, state.trumps)
    _write_cards(out, at.trick, state.trick)
    for slot in range(players):
        position = place_after(viewer, slot, players)
        _write_cards(out, at.played + 32 * slot, state.dealt[position] & ~state.hand[position])
        mark(out, at.last_card + 32 * slot, state.last_card[position])
        tens, units = divmod(state.points[position], 10)
        out[at.points + 2 * slot], out[at.points + 2 * slot + 1] = tens, units

    mark_seat(out, at.forehand, viewer, 0, players)
    mark_seat(out, at.declarer, viewer, state.declarer, players)
    mark_seat(out, at.kontra, viewer, state.kontra_by, players)
    mark_seat(out, at.re, viewer, state.re_by, players)
    mark_seat(out, at.leader, viewer, state.leader, players)
    mark_seat(out, at.winning, viewer, state.winner, players)
    if state.phase != SETTLED:
        mark_seat(out, at.to_act, viewer, state.turn, players)
        out[at.phase + state.phase] = 1
    mark(out, at.contract, state.contract)
    out[at.suit + state.suit] = (state.trumps != 0) & has(NAMES_A_SUIT, or_zero(state.contract))
    out[at.tout] = state.tout
    out[at.sau_bound] = state.bound_sau != 0
    out[at.rounds_left] = state.rounds_left
    if state.round:
        _observe_scores(state, rules, seat, out)


@jitable
def reveal(state: State, rules: Rules, seat: int, out: Bytes) -> None:
    viewer = counted_from(state.forehand, seat, rules.players)
    for position in range(4):
        slot = counted_from(viewer, position, rules.players)
        _write_cards(out, rules.at.hands + 32 * slot, state.hand[position])
        out[rules.at.sides + slot] = has(state.declaring, position)


@jitable
def _observe_scores(state: State, rules: Rules, seat: int, out: Bytes) -> None:
    at, unit = rules.at, max(rules.sauspiel_price, 1)
    out[at.pot] = saturate(state.pot // (4 * unit))
    for other in range(rules.players):
        score = saturate(int(state.returns[other] / unit))
        out[at.scores + counted_from(seat, other, rules.players)] = score

"""What a seat knows, as bytes."""

from cardenvs.core.bits import below, has, only, size
from cardenvs.core.flow import rounds_left
from cardenvs.core.intrinsics import bit_writer
from cardenvs.core.jit import jitable
from cardenvs.core.layout import counted_from, mark, mark_seat, saturate
from cardenvs.core.struct import Bytes
from cardenvs.games.schafkopf.actions import FIRST_TOUT
from cardenvs.games.schafkopf.cards import FARBGEIER, NAMES_A_SUIT, SAUSPIEL, TRUMP, sau_of
from cardenvs.games.schafkopf.state import EVERYONE, NONE, SETTLED, Rules, State

_write_cards = bit_writer(32)
_write_bids = bit_writer(8)
_write_four = bit_writer(4)


@jitable
def known_sides(state: State, viewer: int) -> tuple[int, int]:
    """The positions that `viewer` knows to be declaring, and those it knows to be defending."""
    if not state.declaring:
        return 0, 0
    declarer = only(state.declarer)
    if state.contract != SAUSPIEL:
        return declarer, EVERYONE & ~declarer
    if not state.trumps:  # no Sau is called yet
        return declarer, 0
    holds_sau = viewer < 4 and state.dealt[viewer] & sau_of(state.suit) != 0
    candidates = only(viewer) if holds_sau else state.maybe_partner & ~only(viewer)
    partner = candidates if size(candidates) == 1 else 0
    return declarer | partner, EVERYONE & ~(declarer | candidates)


@jitable
def observe(state: State, rules: Rules, seat: int, out: Bytes) -> None:
    at, players = rules.at, rules.players
    viewer = counted_from(state.forehand, seat, players)
    if viewer < 4:
        _write_cards(out, at.hand, state.hand[viewer])
    _write_cards(out, at.trumps, state.trumps)
    _write_cards(out, at.trick, state.trick)

    declaring, defending = known_sides(state, viewer)
    for position in range(4):
        slot = counted_from(viewer, position, players)
        _observe_player(state, rules, position, slot, out)
        out[at.declaring + slot] = has(declaring, position)
        out[at.defending + slot] = has(defending, position)

    mark_seat(out, at.forehand, viewer, 0, players)
    mark_seat(out, at.declarer, viewer, state.declarer, players)
    mark_seat(out, at.kontra, viewer, state.kontra_by, players)
    mark_seat(out, at.re, viewer, state.re_by, players)
    mark_seat(out, at.leader, viewer, state.leader, players)
    mark_seat(out, at.winning, viewer, state.winner, players)
    if state.phase != SETTLED:
        mark_seat(out, at.to_act, viewer, state.turn, players)
        out[at.phase + state.phase] = 1
    if state.contract != NONE:
        out[at.contract + state.contract] = 1
        out[at.suit + state.suit] = state.trumps != 0 and has(NAMES_A_SUIT, state.contract)
    out[at.tout] = state.tout
    out[at.sau_bound] = state.bound_sau != 0
    _observe_episode(state, rules, seat, out)


@jitable
def reveal(state: State, rules: Rules, seat: int, out: Bytes) -> None:
    viewer = counted_from(state.forehand, seat, rules.players)
    for position in range(4):
        slot = counted_from(viewer, position, rules.players)
        _write_cards(out, rules.at.hands + 32 * slot, state.hand[position])
        out[rules.at.sides + slot] = has(state.declaring, position)


@jitable
def _observe_player(state: State, rules: Rules, position: int, slot: int, out: Bytes) -> None:
    at = rules.at
    _write_cards(out, at.played + 32 * slot, state.dealt[position] & ~state.hand[position])
    mark(out, at.last_card + 32 * slot, state.last_card[position])
    mark(out, at.last_call + 5 * slot, state.last_call[position])
    _write_bids(out, at.bids + 8 * slot, _contracts_and_any_tout(state.bids[position]))
    out[at.passed + slot] = has(state.passed, position)
    _write_four(out, at.lacks + 5 * slot, state.lacks[position])
    out[at.lacks + 5 * slot + TRUMP] = has(state.lacks[position], TRUMP)
    out[at.tricks + slot] = state.tricks[position]
    tens, units = divmod(state.points[position] & 0x7F, 10)  # known to be positive, it is faster
    out[at.points + 2 * slot], out[at.points + 2 * slot + 1] = tens, units


@jitable
def _observe_episode(state: State, rules: Rules, seat: int, out: Bytes) -> None:
    at = rules.at
    out[at.rounds_left] = saturate(rounds_left(state, rules))
    if state.round:
        unit = max(rules.sauspiel_price, 1)
        out[at.pot] = saturate(state.pot // (4 * unit))
        for other in range(rules.players):
            score = saturate(int(state.returns[other] / unit))
            out[at.scores + counted_from(seat, other, rules.players)] = score


@jitable
def _contracts_and_any_tout(bids: int) -> int:
    touts = bids >> FIRST_TOUT
    return bids & below(FIRST_TOUT) | touts << FARBGEIER | (touts != 0) << FIRST_TOUT

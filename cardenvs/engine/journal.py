"""A table's life as in `flow`, for tables that also keep a journal of it.

Each part of the journal is optional: events, moves, outcomes, chosen deals, and the positions at
which episodes begin. One that is not kept has arrays of no width, or no rows.
"""

from typing import NamedTuple

import numpy as np

from cardenvs.compiler.jit import jitable, seldom
from cardenvs.compiler.records import member, record_dtype
from cardenvs.compiler.simd import LANES, copy_items, copy_state, state_on_stack
from cardenvs.compiler.views import rest_of, row_at, state_at
from cardenvs.engine import contract, flow
from cardenvs.engine.chance import STARTS, draw
from cardenvs.engine.contract import NOBODY, SECRET, BaseRules, BaseState, deck_space
from cardenvs.engine.events import ROUND, EventLog, tell, tell_move, tell_payout, write_latest
from cardenvs.engine.rolls import episode_stream, give_rolls
from cardenvs.engine.setup import MAX_PLAYERS
from cardenvs.support.arrays import Bytes, Floats, Records, Words

# Where an episode began, if not at one of the starts. Start n, if the moves since have been
# forgotten, is UNKNOWN - n.
DEALT, UNKNOWN = -1, -2
# A move is kept as a word: its action, its seat, and the number of its rolls. Their outcomes
# follow from the table's key, or else go with the words as one row of bytes.
ACTION_BITS, SEAT_AT, ROLLS_AT = 0xFFFF, 16, 24


class Track:
    """How far one table's journal has come."""

    told: Words = member(np.int32, MAX_PLAYERS)
    began: int = member(np.int32)  # this episode's moves lie from here up to `cursor`
    cursor: int = member(np.int32)
    start: int = member(np.int32)  # the index of a start, or DEALT or UNKNOWN
    # In this episode, each round r below `chosen_rounds` is dealt `decks[decks_at + r]`.
    chosen_rounds: int = member(np.int32)
    decks_at: int = member(np.int32)


TRACK = record_dtype(Track, {})


class JournalArrays(NamedTuple):
    """A journal's arrays. The first four have a row for each table."""

    tracks: Records
    rings: Words
    spare: Bytes
    outcomes: Floats  # by round and seat: the game's own, the reward, the episode's moves by then
    moves: Words  # a column for each table, so that a step writes them side by side
    decks: Bytes  # the deck orders that were chosen for coming rounds
    start_states: Records
    start_tracks: Records
    start_rings: Words
    capacity: int  # of a ring, or 0 without events
    ends_with_round: bool  # no further round is dealt


@jitable
def move(state: BaseState, rules: BaseRules, action: int, arrays: JournalArrays, row: int) -> int:
    """As `flow.move`. The row must not be `is_full`."""
    before, mover = state_on_stack(state), state.player
    may_show = arrays.capacity > 0 and contract.may_show(state, rules)
    if may_show:
        copy_state(before, state)
    shown = flow.move(state, rules, action)
    if len(arrays.moves):
        track = state_at(arrays.tracks, row)
        word = action | mover << SEAT_AT | state.rolls_made << ROLLS_AT
        row_at(arrays.moves, track.cursor)[row] = word
        track.cursor += 1
    if arrays.capacity:
        tell_move(_log(state, rules, arrays, row), mover, action, shown == SECRET)
    if may_show:
        contract.tell_move(before, state, rules, _log(state, rules, arrays, row))
    return shown


@seldom
def move_again(
    state: BaseState,
    rules: BaseRules,
    word: int,
    rolls: Bytes,
    at: int,
    arrays: JournalArrays,
    row: int,
) -> int:
    """Make a move that was kept, with its rolls from `at` on, and prepare the next turn."""
    give_rolls(state, rolls, at, word >> ROLLS_AT)
    shown = move(state, rules, word & ACTION_BITS, arrays, row)
    state.rolls_given = 0
    flow.prepare_turn(state, rules)
    return shown


@jitable
def is_full(arrays: JournalArrays, row: int) -> bool:
    return 0 < len(arrays.moves) == state_at(arrays.tracks, row).cursor


@jitable
def carry_on(
    state: BaseState, rules: BaseRules, autoreset: bool, arrays: JournalArrays, row: int
) -> None:
    """As `flow.carry_on`. It must follow each move."""
    if state.player == NOBODY:
        is_new = autoreset and flow.is_over(state, rules)
        if is_new:
            begin_episode(state, rules, state.episode + 1, arrays, row)
        else:
            close_round(state, rules, arrays, row)
        if state.player == NOBODY and not (flow.is_over(state, rules) or arrays.ends_with_round):
            deal(state, rules, arrays, row)
    flow.prepare_turn(state, rules)


@jitable
def begin_episode(
    state: BaseState, rules: BaseRules, episode: int, arrays: JournalArrays, row: int
) -> None:
    """Unless that leaves a seat to act, `deal` must follow. Episode 0 has its start already."""
    track, key = state_at(arrays.tracks, row), state.key
    track.began = track.cursor
    if not len(arrays.start_states):
        flow.begin_episode(state, rules, episode)
        state.player, track.start, track.chosen_rounds = NOBODY, DEALT, 0
        for seat in range(rules.players):
            track.told[seat] = 0
        return
    if episode:
        state.episode = episode
        track.start = draw(episode_stream(state, STARTS), len(arrays.start_states))
    copy_state(state, state_at(arrays.start_states, track.start))
    state.key, state.episode, state.acted = key, episode, 0
    first = state_at(arrays.start_tracks, track.start)
    track.chosen_rounds, track.decks_at = first.chosen_rounds, first.decks_at
    if arrays.capacity:
        rings = row_at(arrays.rings, row)
        copy_items(rings, row_at(arrays.start_rings, track.start), len(rings))
        for seat in range(rules.players):
            track.told[seat] = first.told[seat]


@jitable
def deal(state: BaseState, rules: BaseRules, arrays: JournalArrays, row: int) -> None:
    deal_untold(state, rules, state_at(arrays.tracks, row), arrays.decks)
    open_round(state, rules, arrays, row)


@jitable
def deal_untold(state: BaseState, rules: BaseRules, track: Track, decks: Bytes) -> None:
    """The round's chosen deal, or else a shuffled one."""
    deck = deck_space(rules)
    if state.round < track.chosen_rounds:
        copy_items(deck, row_at(decks, track.decks_at + state.round), rules.deck_size)
    else:
        flow.shuffle_deck(state, rules, deck)
    contract.deal(state, rules, deck)


@jitable
def open_round(state: BaseState, rules: BaseRules, arrays: JournalArrays, row: int) -> None:
    """Just after the deal."""
    if arrays.capacity:
        log = _log(state, rules, arrays, row)
        for seat in range(rules.players):
            tell(log, seat, ROUND, seat, seat)
        contract.tell_deal(state, rules, log)


@jitable
def close_round(state: BaseState, rules: BaseRules, arrays: JournalArrays, row: int) -> None:
    """Just after the round's last move."""
    if arrays.capacity:
        for seat in range(rules.players):
            tell_payout(_log(state, rules, arrays, row), seat, contract.reward(state, rules, seat))
    if len(row_at(arrays.outcomes, row)):
        write_outcomes(state, rules, row_at(arrays.outcomes, row), state.round - 1)


@jitable
def write_outcomes(state: BaseState, rules: BaseRules, out: Floats, round_number: int) -> None:
    for seat in range(rules.players):
        own = contract.outcome(state, rules, seat)
        at = (round_number * rules.players + seat) * (len(own) + 2)
        for field in range(len(own)):
            out[at + field] = own[field]
        out[at + len(own)] = contract.reward(state, rules, seat)
        out[at + len(own) + 1] = state.moves


@jitable
def write_events(arrays: JournalArrays, row: int, seat: int, out: Words) -> None:
    """A seat's latest, or zeros for NOBODY."""
    told = state_at(arrays.tracks, row).told[max(seat, 0)] * (seat != NOBODY)
    write_latest(told, ring_of(arrays, row, max(seat, 0)), arrays.capacity, out)


@jitable
def ring_of(arrays: JournalArrays, row: int, seat: int) -> Words:
    ring: Words = rest_of(row_at(arrays.rings, row), seat * (LANES + arrays.capacity))
    return ring


@jitable
def _log(state: BaseState, rules: BaseRules, arrays: JournalArrays, row: int) -> EventLog:
    told, rings = state_at(arrays.tracks, row).told, row_at(arrays.rings, row)
    spare = row_at(arrays.spare, row)
    return EventLog(told, rings, arrays.capacity, rules.players, state.player, spare)

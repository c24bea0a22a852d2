"""The compiled loops of a `RolloutBuffer`. Each reckons while memory is fetched for it."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from cardagents.rollouts.transitions import NONE
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.records import member, record_dtype
from cardenvs.compiler.simd import clear, copy_items, copy_state, prefetch, prefetch_record
from cardenvs.compiler.views import row_at, rules_at, state_at
from cardenvs.engine import contract, flow, journal
from cardenvs.engine.contract import NOBODY, BaseRules, usual
from cardenvs.engine.copies import episode_number
from cardenvs.engine.journal import JournalArrays
from cardenvs.support.arrays import Bools, Bytes, Floats, Ints, Records

_ROWS_AT_ONCE = 8

# The rows, their actions, which seats are asked, and the fewest choices that they are asked for.
_Given: TypeAlias = tuple[Ints, Ints, Bools, int]


class _Entry:
    episode: int = member(np.int64)
    before: float = member(np.float64)  # what the seat had earned, or 0 at its first decision
    after: float = member(np.float64)  # at its last one: what it had earned in the end
    ending: int = member(np.int32)  # at its last one: which of the finished tables is its own
    row: int = member(np.int32)
    action: int = member(np.int16)
    seat: int = member(np.int8)
    first: bool = member(np.bool_)


ENTRY = record_dtype(_Entry, {})


class Storage(NamedTuple):
    """The decisions, and after the `made` ones a row for each table's coming one."""

    records: Records
    entries: Records
    latest: Ints  # by table and seat: its last decision of this episode, or NONE
    head_starts: Floats  # by table and seat: what it had earned before its start or the collector
    made: int


class Coming(NamedTuple):
    """What the next turn shows."""

    observation: Bytes
    action_mask: Bytes
    seat: Ints
    first: Bools


class Links(NamedTuple):
    """A row for each decision that is handed over."""

    number: Ints  # its place in the storage
    later: Ints  # that of the seat's next decision, or NONE
    row: Ints
    seat: Ints
    episode: Ints
    action: Ints
    next_index: Ints
    first: Bools
    terminated: Bools
    reward: Floats


def play(
    states: Records,
    options: Records,
    arrays: JournalArrays,
    storage: Storage,
    given: _Given,
    coming: Coming,
) -> int:
    """Enter and play the actions, if there are any, and open these tables' coming decisions.

    A table that is finished, or whose seat to act is not to be asked, goes to the front of the rows
    instead. Returns how many did.
    """
    rules = rules_at(options, 0)
    if rules.is_usual:
        return _play(states, usual(rules), arrays, storage, given, coming)
    return _play(states, rules, arrays, storage, given, coming)


@jitable
def _play(
    states: Records,
    rules: BaseRules,
    arrays: JournalArrays,
    storage: Storage,
    given: _Given,
    coming: Coming,
) -> int:
    rows, actions, is_asked, fewest_choices = row_at(given[0], 0), given[1], given[2], given[3]
    left, opened = 0, storage.made + len(actions)
    # In two phases, for the reasons given in `engine.drivers`.
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        stop = min(start + _ROWS_AT_ONCE, len(rows))
        for at in range(start, stop):
            row = rows[at]
            prefetch_record(state_at(storage.records, opened + row))
            prefetch(row_at(coming.observation, row), rules.observation_size)
            if len(actions):
                state, action = state_at(states, row), row_at(actions, 0)[row]
                _enter(state, row, action, storage)
                journal.move(state, rules, action, arrays, row)
                journal.carry_on(state, rules, False, arrays, row)
        for at in range(start, stop):
            row = rows[at]
            prefetch_record(state_at(states, rows[min(at + _ROWS_AT_ONCE, len(rows) - 1)]))
            state = state_at(states, row)
            seat = state.player
            is_due = seat != NOBODY and row_at(is_asked, row)[seat]
            if not is_due or (fewest_choices > 1 and flow.count_legal(state) < fewest_choices):
                rows[left], left = row, left + 1
            else:
                copy_state(state_at(storage.records, opened + row), state)
                observation, mask = row_at(coming.observation, row), row_at(coming.action_mask, row)
                flow.write_turn(state, rules, observation, mask)
                row_at(coming.seat, 0)[row] = seat
                row_at(coming.first, 0)[row] = row_at(storage.latest, row)[seat] == NONE
    return left


@jitable
def _enter(state: Any, row: int, action: int, storage: Storage) -> None:
    entry, seat, latest = (
        state_at(storage.entries, storage.made + row),
        state.player,
        storage.latest,
    )
    entry.row, entry.seat, entry.action = row, seat, action
    entry.episode = episode_number(state.episode)
    entry.first, entry.ending = row_at(latest, row)[seat] == NONE, NONE
    # What a seat got before it first acted goes to its first decision.
    entry.before = 0.0 if entry.first else _earned(state, row, seat, storage)
    row_at(latest, row)[seat] = storage.made + row


@jitable
def _earned(state: Any, row: int, seat: int, storage: Storage) -> float:
    head_start = row_at(storage.head_starts, row)[seat] if len(storage.head_starts) else 0.0
    return float(state.returns[seat] - head_start)


def end_episodes(states: Records, storage: Storage, rows: Ints, ended: int) -> None:
    """End the last decisions at these finished tables, which are numbered from `ended` on."""
    for number in range(len(rows)):
        row = row_at(rows, 0)[number]
        latest = row_at(storage.latest, row)
        for seat in range(len(latest)):
            if latest[seat] != NONE:
                entry = state_at(storage.entries, latest[seat])
                entry.after = _earned(state_at(states, row), row, seat, storage)
                entry.ending, latest[seat] = ended + number, NONE


def link(entries: Records, out: Links, numbers: Ints, places: Ints, earned: Floats) -> None:
    """Backwards, keeping each seat's next decision by table and seat. `numbers` comes as NONE."""
    place = len(out.row)
    for number in range(len(entries) - 1, -1, -1):
        entry = state_at(entries, number)
        row, seat, is_last = entry.row, entry.seat, entry.ending != NONE
        later, own_place = row_at(numbers, row)[seat], NONE
        if is_last or later != NONE:
            own_place = place = place - 1
            row_at(out.number, 0)[place] = number
            row_at(out.later, 0)[place] = NONE if is_last else later
            row_at(out.next_index, 0)[place] = NONE if is_last else row_at(places, row)[seat]
            after = entry.after if is_last else row_at(earned, row)[seat]
            row_at(out.reward, 0)[place] = after - entry.before
            row_at(out.row, 0)[place], row_at(out.seat, 0)[place] = row, seat
            row_at(out.episode, 0)[place] = entry.episode
            row_at(out.action, 0)[place] = entry.action
            row_at(out.first, 0)[place], row_at(out.terminated, 0)[place] = entry.first, is_last
        row_at(numbers, row)[seat], row_at(places, row)[seat] = number, own_place
        row_at(earned, row)[seat] = entry.before


def write_seen(
    records: Records, options: Records, rows: Ints, observations: Bytes, masks: Bytes, views: Bytes
) -> None:
    """The observation, the mask and the state of each of these records."""
    rules = rules_at(options, 0)
    if rules.is_usual:
        _write_seen(records, usual(rules), rows, observations, masks, views)
    else:
        _write_seen(records, rules, rows, observations, masks, views)


@jitable
def _write_seen(
    records: Records, rules: BaseRules, rows: Ints, observations: Bytes, masks: Bytes, views: Bytes
) -> None:
    numbers, last = row_at(rows, 0), len(rows) - 1
    for at in range(len(rows)):
        ahead = min(at + _ROWS_AT_ONCE // 2, last)
        prefetch_record(state_at(records, numbers[ahead]))
        prefetch(row_at(views, ahead), views.shape[1])
        state, view = state_at(records, numbers[at]), row_at(views, at)
        clear(view, len(view))
        contract.observe(state, rules, state.player, view)
        prefetch(row_at(observations, ahead), rules.observation_size)
        contract.reveal(state, rules, state.player, view)
        flow.write_mask(state, rules, row_at(masks, at))
        # Of the row before, as reading bytes that were just written stalls the processor.
        if at:
            copy_items(row_at(observations, at - 1), row_at(views, at - 1), rules.observation_size)
    if len(rows):
        copy_items(row_at(observations, last), row_at(views, last), rules.observation_size)

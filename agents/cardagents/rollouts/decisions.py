"""The collector's logic, for one table or one decision. A CPU's loop or a GPU's thread calls it.

A decision's *number* is its row in the storage: first come those that an earlier `collect` left
waiting, and then each step has one for each table.
"""

from typing import Any, NamedTuple

import numpy as np

from cardagents.agent.compiled import BY_POLICY, Policy
from cardagents.rollouts.lineup import LEARNER, is_asked, unasked_action
from cardagents.rollouts.opponents import MOST_SKIPPED, SeatingPlan, draw_seats
from cardenvs.compiler.intrinsics import either
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.records import member, record_dtype
from cardenvs.compiler.simd import copy_state
from cardenvs.compiler.views import row_at, state_at
from cardenvs.engine import contract, flow, journal
from cardenvs.engine.contract import NOBODY, BaseRules, BaseState
from cardenvs.engine.copies import episode_number
from cardenvs.engine.journal import JournalArrays
from cardenvs.support.arrays import Bools, Bytes, Floats, Ints, Records

# In place of the number of the seat's next decision: there is none, it is yet to come, or this row
# holds no decision.
NONE, WAITING, BLANK = -1, -2, -3
# What can go wrong where nothing can raise.
ALARMS = REFUSED, NEVER_ACTS, STRAYED, NOT_FINITE = range(4)


class _Entry:
    episode: int = member(np.int64)
    before: float = member(np.float64)  # what the seat had earned, or 0 at its first decision
    after: float = member(np.float64)  # at its last one: what it had earned in the end
    ending: int = member(np.int32)  # at its last one: where its finished table lies
    row: int = member(np.int32)
    action: int = member(np.int16)
    seat: int = member(np.int8)
    first: bool = member(np.bool_)


ENTRY = record_dtype(_Entry, {})


class Refusal:
    """A table's first since the host looked, kept because the table may move on meanwhile."""

    is_new: bool = member(np.bool_)
    agent: int = member(np.int64)
    action: int = member(np.int64)
    player: int = member(np.int8)
    legal: Ints = member(np.int64, "action_words")


class Storage(NamedTuple):
    """The first three have a row for each number."""

    records: Records
    entries: Records
    later: Ints  # the number of the seat's next decision
    endings: Records  # finished tables
    ended: Ints  # how many: one count, or where each table has a thread, one for each
    latest: Ints  # by table and seat: its last decision of this episode, or NONE


class Cast(NamedTuple):
    """Who plays. The first five have a row for each table."""

    seated: Ints
    head_starts: Floats  # by seat: what it had earned before its start or the collector, if any
    skipped: Ints  # the episodes in a row that ended without the learner
    earlier_moves: Ints  # which with `state.moves` add up to all moves at the table
    refusals: Records
    alarms: Bools
    ways: Ints  # by agent, as a `Lineup` has them
    keys: Ints
    plan: SeatingPlan


class Coming(NamedTuple):
    """What the next turn shows."""

    observation: Bytes
    action_mask: Bytes
    seat: Ints
    first: Bools


class Links(NamedTuple):
    """A row for each decision that is handed over."""

    later: Ints  # the number of the seat's next decision, or NONE
    ending: Ints  # that of its finished table, or NONE
    row: Ints
    seat: Ints
    episode: Ints
    action: Ints
    next_index: Ints
    first: Bools
    terminated: Bools
    valid: Bools
    reward: Floats
    episode_returns: Floats


class Estimates(NamedTuple):
    """What the advantages follow from."""

    values: Floats
    next_values: Floats
    reward: Floats
    terminated: Bools
    valid: Bools
    next_index: Ints
    gamma: float
    decay: float


@jitable
def is_due(state: BaseState, row: int, agent: int, cast: Cast) -> bool:
    """Whether the table waits for this agent's answer."""
    if state.player == NOBODY or _agent_to_act(state, row, cast) != agent:
        return False
    return is_asked(state, row_at(cast.ways, 0)[agent])


@jitable
def _agent_to_act(state: BaseState, row: int, cast: Cast) -> int:
    return int(row_at(cast.seated, row)[state.player]) if len(cast.ways) > 1 else LEARNER


@jitable
def show(
    state: BaseState, rules: BaseRules, row: int, agent: int, storage: Storage, coming: Coming
) -> None:
    seat = state.player
    flow.write_turn(state, rules, row_at(coming.observation, row), row_at(coming.action_mask, row))
    row_at(coming.seat, 0)[row] = seat
    if agent == LEARNER:  # whose forced moves do not count
        row_at(coming.first, 0)[row] = row_at(storage.latest, row)[seat] == NONE
    else:
        row_at(coming.first, 0)[row] = state.acted >> seat & 1 == 0


@jitable
def accepts(state: BaseState, row: int, agent: int, action: int, cast: Cast) -> bool:
    if flow.is_accepted(state, action):
        return True
    refusal = state_at(cast.refusals, row)
    if not refusal.is_new:
        refusal.agent, refusal.action, refusal.player = agent, action, state.player
        for word in range(len(state.legal)):
            refusal.legal[word] = state.legal[word]
    refusal.is_new = row_at(cast.alarms, 0)[REFUSED] = True
    return False


@jitable
def enter(
    state: BaseState, row: int, action: int, number: int, storage: Storage, cast: Cast
) -> None:
    """A decision of the learner's, before it is played. Its record is in the storage already."""
    entry, seat = state_at(storage.entries, number), state.player
    later, latest = row_at(storage.later, 0), row_at(storage.latest, row)
    entry.row, entry.seat, entry.action = row, seat, action
    is_first = latest[seat] == NONE
    entry.episode, entry.first = episode_number(state.episode), is_first
    # What a seat got before it first acted goes to its first decision.
    entry.before = either(is_first, 0.0, _earned(state, row, seat, cast))
    later[either(is_first, number, latest[seat])] = number
    later[number], latest[seat] = WAITING, number


@jitable
def play_on(
    state: BaseState,
    rules: BaseRules,
    row: int,
    action: int,
    tables: tuple[JournalArrays, Storage, Cast],
    policy: Policy,
    deals: int,
    moves: int,
) -> int:
    """Play an accepted action, unless it is NONE, and go on until somebody must be asked.

    It stops sooner where it would begin more episodes than `deals`, or make more `moves` unasked.
    Returns how many of those moves are left.
    """
    arrays, storage, cast = tables
    # One call of `move` and one of `carry_on`, as each is a copy of the rules.
    while True:
        is_over = state.player == NOBODY
        if is_over:
            if not (deals and _end_episode(state, rules, row, storage, cast)):
                return moves
            deals -= 1
        else:
            if action == NONE:
                agent = _agent_to_act(state, row, cast)
                way, key = row_at(cast.ways, 0)[agent], row_at(cast.keys, 0)[agent]
                if is_asked(state, way) or not moves or journal.is_full(arrays, row):
                    return moves
                action, moves = unasked_action(state, rules, way, key, policy), moves - 1
                if way == BY_POLICY and not accepts(state, row, agent, action, cast):
                    return moves
            journal.move(state, rules, action, arrays, row)
            action = NONE
        length = state.moves
        journal.carry_on(state, rules, is_over, arrays, row)
        if is_over:
            row_at(cast.earlier_moves, 0)[row] += length - state.moves
            for seat in range(cast.head_starts.shape[1]):
                row_at(cast.head_starts, row)[seat] = state.returns[seat]
            if len(cast.ways) > 1:
                draw_seats(state, cast.plan, row_at(cast.seated, row))


@jitable
def _end_episode(
    state: BaseState, rules: BaseRules, row: int, storage: Storage, cast: Cast
) -> bool:
    """Returns whether another may begin."""
    latest, skipped, has_decided = row_at(storage.latest, row), row_at(cast.skipped, 0), False
    for seat in range(rules.players):
        has_decided |= latest[seat] != NONE
    if not has_decided:
        skipped[row] += 1
        if skipped[row] >= MOST_SKIPPED:
            row_at(cast.alarms, 0)[NEVER_ACTS] = True
        return bool(skipped[row] < MOST_SKIPPED)
    ended = row_at(storage.ended, 0)
    own = min(row, len(ended) - 1)
    ending, ended[own] = ended[own] * len(ended) + own, ended[own] + 1
    copy_state(state_at(storage.endings, ending), state)
    for seat in range(rules.players):
        if latest[seat] != NONE:
            entry = state_at(storage.entries, latest[seat])
            entry.after, entry.ending = _earned(state, row, seat, cast), ending
            row_at(storage.later, 0)[latest[seat]] = NONE
            latest[seat] = NONE
    skipped[row] = 0
    return True


@jitable
def _earned(state: BaseState, row: int, seat: int, cast: Cast) -> float:
    head_starts = row_at(cast.head_starts, row)
    return float(state.returns[seat] - (head_starts[seat] if len(head_starts) else 0.0))


@jitable
def hand_over(
    place: int, entries: Records, laters: Ints, numbers: Ints, places: Ints, out: Links
) -> None:
    """`numbers` and `places` undo each other. A place whose number is NONE is padding."""
    number = row_at(numbers, 0)[place]
    later, ending, next_index, row, seat, episode, action = NONE, NONE, NONE, 0, 0, 0, 0
    is_first, reward, total = False, 0.0, 0.0
    if number != NONE:
        entry, later = state_at(entries, number), row_at(laters, 0)[number]
        row, seat, episode, action = entry.row, entry.seat, entry.episode, entry.action
        is_first = entry.first
        if later == NONE:
            ending, total, reward = entry.ending, entry.after, entry.after - entry.before
        else:
            next_index = row_at(places, 0)[later]
            reward = state_at(entries, later).before - entry.before
    row_at(out.later, 0)[place], row_at(out.ending, 0)[place] = later, ending
    row_at(out.row, 0)[place], row_at(out.seat, 0)[place] = row, seat
    row_at(out.episode, 0)[place], row_at(out.action, 0)[place] = episode, action
    row_at(out.next_index, 0)[place], row_at(out.first, 0)[place] = next_index, is_first
    row_at(out.terminated, 0)[place], row_at(out.valid, 0)[place] = ending != NONE, number != NONE
    row_at(out.reward, 0)[place], row_at(out.episode_returns, 0)[place] = reward, total


@jitable
def see(
    place: int, rules: BaseRules, sources: tuple[Records, Ints, Ints], views: Bytes, masks: Bytes
) -> None:
    """What a seat knows at one of these records, by its number. Without seats, the one to act.

    The view comes as zeros, and becomes an observation or a state, by its width. Either array may
    have no width. Where the number is NONE, there is nothing to see and all actions are allowed.
    """
    records, numbers, seats = sources
    number, view, mask = row_at(numbers, 0)[place], row_at(views, place), row_at(masks, place)
    if number == NONE:
        allow_all(mask)
        return
    state = state_at(records, number)
    seat = row_at(seats, 0)[place] if len(seats) else state.player
    if len(view):
        contract.observe(state, rules, seat, view)
    if len(view) > rules.observation_size:
        contract.reveal(state, rules, seat, view)
    if len(mask):
        flow.write_mask(state, rules, mask)


@jitable
def allow_all(mask: Any) -> None:
    """Where nobody decides, as samplers fail on an empty mask."""
    for action in range(len(mask)):
        mask[action] = 1


@jitable
def write_advantage(place: int, given: Estimates, out: Floats) -> None:
    """Once that of the seat's next decision is written. It reads in any case, to need no branch."""
    later = given.gamma * row_at(given.next_values, 0)[place]
    error = either(row_at(given.terminated, 0)[place], 0.0, later) + row_at(given.reward, 0)[place]
    error -= row_at(given.values, 0)[place]
    advantages, following = row_at(out, 0), row_at(given.next_index, 0)[place]
    is_summed = is_followed(place, given.next_index) & (given.decay > 0)
    total = error + given.decay * advantages[either(is_summed, following, place)]
    advantages[place] = either(row_at(given.valid, 0)[place], either(is_summed, total, error), 0.0)


@jitable
def is_followed(place: int, next_index: Ints) -> bool:
    following: int = row_at(next_index, 0)[place]
    return (place < following) & (following < len(next_index))  # as a user may change it

"""The `drivers` for tables that keep a journal, and those that read one."""

from typing import TypeAlias

from cardenvs.compiler.jit import jitable
from cardenvs.compiler.simd import LANES, clear, prefetch, prefetch_state
from cardenvs.compiler.views import rest_of, row_at, rules_at, state_at
from cardenvs.engine import flow, journal
from cardenvs.engine.chance import derive
from cardenvs.engine.contract import NOBODY, SECRET, BaseRules, usual
from cardenvs.engine.drivers import MOVES_AT_A_TIME, ROWS_IN_CACHE, Outputs
from cardenvs.engine.events import USUAL_WINDOW
from cardenvs.engine.journal import ROLLS_AT, JournalArrays
from cardenvs.support.arrays import Bools, Bytes, Floats, Ints, Records, Words

_ROWS_AHEAD = 8
_BYTES_AHEAD = 256  # of a window; the processor follows a longer one by itself

# The actions, the active rows, and whether to deal finished tables anew.
Given: TypeAlias = tuple[Ints, Bools, bool]


def journal_restart(
    begin: int,
    end: int,
    states: Records,
    options: Records,
    active: Bools,
    skip: int,
    arrays: JournalArrays,
) -> None:
    for row in range(begin, end):
        if active[row]:
            state, rules = state_at(states, row), rules_at(options, 0)
            journal.begin_episode(state, rules, state.episode + skip, arrays, row)
            if state.player == NOBODY:
                journal.deal(state, rules, arrays, row)
            flow.prepare_turn(state, rules)


def journal_step(
    begin: int,
    end: int,
    states: Records,
    options: Records,
    given: Given,
    outputs: Outputs,
    arrays: JournalArrays,
    events: Words,
) -> None:
    """`events` gets those of the seat to act. Here their memory is fetched beside other work."""
    rules = rules_at(options, 0)
    # The first two calls are alike, but the compiler folds in all that each condition has shown.
    if rules.is_usual and _is_usual(arrays, usual(rules), events):  # noqa: SIM114
        _step(begin, end, states, usual(rules), given, outputs, arrays, events)
    elif rules.is_usual:
        _step(begin, end, states, usual(rules), given, outputs, arrays, events)
    else:
        _step(begin, end, states, rules, given, outputs, arrays, events)


@jitable
def _is_usual(arrays: JournalArrays, rules: BaseRules, events: Words) -> bool:
    """Whether they keep just what `game.batch(..., events=64)` does."""
    return bool(
        arrays.capacity == events.shape[1] == USUAL_WINDOW
        and arrays.rings.shape[1] == rules.players * (LANES + USUAL_WINDOW)
        and arrays.outcomes.shape[1] == len(arrays.start_states) == 0
        and not arrays.ends_with_round
    )


@jitable
def _step(
    begin: int,
    end: int,
    states: Records,
    rules: BaseRules,
    given: Given,
    outputs: Outputs,
    arrays: JournalArrays,
    events: Words,
) -> None:
    # In two phases, for the reasons given in `drivers`.
    for start in range(begin, end, ROWS_IN_CACHE):
        stop = min(start + ROWS_IN_CACHE, end)
        for row in range(start, stop):
            prefetch(row_at(outputs[0], row), rules.observation_size)
            journal_step_row(row, states, rules, given, outputs, arrays)
            if arrays.capacity:
                _prefetch_latest(arrays, row, state_at(states, row).player, row_at(events, row))
        for row in range(start, stop):
            state, ahead = state_at(states, row), min(row + ROWS_IN_CACHE, end - 1)
            prefetch_state(state_at(states, ahead))
            flow.write_turn(state, rules, row_at(outputs[0], row), row_at(outputs[1], row))
            if arrays.capacity:
                journal.write_events(arrays, row, state.player, row_at(events, row))


@jitable
def journal_step_row(
    row: int,
    states: Records,
    rules: BaseRules,
    given: Given,
    outputs: Outputs,
    arrays: JournalArrays,
) -> None:
    actions, active, autoreset = given
    _, _, players, rewards, terminated, last_actions = outputs
    state, shown = state_at(states, row), SECRET
    is_over = state.player == NOBODY
    clear(row_at(rewards, row), rules.players)
    if row_at(active, 0)[row] and not is_over:
        shown = journal.move(state, rules, row_at(actions, 0)[row], arrays, row)
        if state.player == NOBODY:
            flow.write_rewards(state, rules, row_at(rewards, row))
            is_over = flow.is_over(state, rules)
        journal.carry_on(state, rules, autoreset, arrays, row)
    row_at(terminated, 0)[row], row_at(last_actions, 0)[row] = is_over, shown
    row_at(players, 0)[row] = state.player


@jitable
def _prefetch_latest(arrays: JournalArrays, row: int, seat: int, out: Words) -> None:
    prefetch(journal.ring_of(arrays, row, max(seat, 0)), _BYTES_AHEAD + 64)
    prefetch(out, _BYTES_AHEAD)


def journal_advance(
    states: Records, options: Records, actions: Ints, active: Bools, arrays: JournalArrays
) -> None:
    for row in range(len(states)):
        state, rules = state_at(states, row), rules_at(options, 0)
        if active[row] and state.player != NOBODY:
            journal.move(state, rules, row_at(actions, 0)[row], arrays, row)
            journal.carry_on(state, rules, False, arrays, row)


def some_journal_playouts(
    begin: int,
    end: int,
    states: Records,
    options: Records,
    key: int,
    call: int,
    arrays: JournalArrays,
    progress: Words,
) -> int:
    """With the choices of `playouts`. A table stops at its episode's end, or when it is full."""
    decisions, done = 0, row_at(progress, 0)
    for row in range(begin + done[begin], end):
        state, rules = state_at(states, row), rules_at(options, 0)
        stream = derive(derive(key, call), row)
        while state.player != NOBODY and not journal.is_full(arrays, row):
            if decisions == MOVES_AT_A_TIME:
                done[begin] = row - begin
                return decisions
            action = flow.random_action(state, derive(stream, state.moves))
            journal.move(state, rules, action, arrays, row)
            journal.carry_on(state, rules, False, arrays, row)
            decisions += 1
    done[begin] = end - begin
    return decisions


def retrace_table(
    states: Records,
    options: Records,
    is_opening: bool,
    moves: Words,
    rolls: Bytes,
    arrays: JournalArrays,
    row: int,
    seat: int,
    out: Words,
) -> None:
    """Enter some moves of one round in a row of the journal, after its deal if `is_opening`.

    They are made on the one record of `states`. Then `out` gets the seat's latest events.
    """
    state, rules = state_at(states, 0), rules_at(options, 0)
    if is_opening:
        journal.open_round(state, rules, arrays, row)
    at = 0
    for number in range(len(moves)):
        word = row_at(moves, 0)[number]
        journal.move_again(state, rules, word, row_at(rolls, 0), at, arrays, row)
        at += word >> ROLLS_AT
        if state.player == NOBODY:
            journal.close_round(state, rules, arrays, row)
    if len(out):
        journal.write_events(arrays, row, seat, row_at(out, 0))


def outcomes_table(states: Records, options: Records, out: Floats) -> None:
    journal.write_outcomes(state_at(states, 0), rules_at(options, 0), row_at(out, 0), 0)


def latest_events(
    begin: int, end: int, arrays: JournalArrays, rows: Ints, seats: Ints, out: Words
) -> None:
    """A row of `out` for each of these rows and seats; zeros for NOBODY."""
    row, seat = row_at(rows, 0), row_at(seats, 0)
    for number in range(begin, end):
        ahead = min(number + _ROWS_AHEAD, end - 1)
        _prefetch_latest(arrays, row[ahead], seat[ahead], row_at(out, ahead))
        journal.write_events(arrays, row[number], seat[number], row_at(out, number))


def keep_moves(cursors: Words, old: Words, count: int, new: Words) -> None:
    """Fill `new` from `count` moves before each cursor on. Where there are too few, any will do."""
    for place in range(len(new)):
        line = row_at(new, place)
        for row in range(len(cursors)):
            line[row] = row_at(old, max(row_at(cursors, 0)[row] - count + place, 0))[row]


def shuffled_decks(states: Records, options: Records, out: Bytes) -> None:
    """The deck order of every round of each table's episode, a round after the other."""
    for row in range(len(states)):
        state, rules = state_at(states, row), rules_at(options, 0)
        for number in range(rules.rounds):
            deck = rest_of(row_at(out, row), number * rules.deck_size)
            flow.shuffle_for_round(state, rules, number, deck)

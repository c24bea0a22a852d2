"""The `drivers` for tables that keep a journal, and those that read one."""

from cardenvs.compiler.jit import jitable
from cardenvs.compiler.simd import LANES, clear, copy_items, prefetch, prefetch_state
from cardenvs.compiler.views import rest_of, row_at, rules_at, state_at
from cardenvs.engine import flow, journal
from cardenvs.engine.chance import derive
from cardenvs.engine.contract import NOBODY, SECRET, BaseRules, usual
from cardenvs.engine.drivers import ROWS_IN_CACHE, Outputs
from cardenvs.engine.events import write_latest
from cardenvs.engine.journal import ACTION_BITS, ROLL_AT, Books
from cardenvs.support.arrays import Bools, Bytes, Floats, Ints, Records, Words


def journal_restart(
    begin: int, end: int, states: Records, options: Records, active: Bools, skip: int, books: Books
) -> None:
    for row in range(begin, end):
        if active[row]:
            state, rules = state_at(states, row), rules_at(options, 0)
            journal.begin_episode(state, rules, state.episode + skip, books, row)
            if state.player == NOBODY:
                journal.deal(state, rules, books, row)
            flow.prepare_turn(state, rules)


def journal_step(
    begin: int,
    end: int,
    states: Records,
    options: Records,
    given: tuple[Ints, Bools, bool],
    outputs: Outputs,
    books: Books,
) -> None:
    """`given` has the actions, the active rows, and whether to deal finished tables anew."""
    rules = rules_at(options, 0)
    if rules.is_usual:
        _step(begin, end, states, usual(rules), given, outputs, books)
    else:
        _step(begin, end, states, rules, given, outputs, books)


@jitable
def _step(
    begin: int,
    end: int,
    states: Records,
    rules: BaseRules,
    given: tuple[Ints, Bools, bool],
    outputs: Outputs,
    books: Books,
) -> None:
    # In two phases, for the reasons given in `drivers`.
    for start in range(begin, end, ROWS_IN_CACHE):
        stop = min(start + ROWS_IN_CACHE, end)
        for row in range(start, stop):
            prefetch(row_at(outputs[0], row), rules.observation_size)
            _step_row(row, states, rules, given, outputs, books)
        for row in range(start, stop):
            ahead = min(row + ROWS_IN_CACHE, end - 1)
            prefetch_state(state_at(states, ahead))
            _prefetch_journal(rules, books, ahead)
            observation, mask = row_at(outputs[0], row), row_at(outputs[1], row)
            flow.write_turn(state_at(states, row), rules, observation, mask)


@jitable
def _step_row(
    row: int,
    states: Records,
    rules: BaseRules,
    given: tuple[Ints, Bools, bool],
    outputs: Outputs,
    books: Books,
) -> None:
    (actions, active, autoreset), (_, _, players, rewards, terminated, last_actions) = (
        given,
        outputs,
    )
    state, shown = state_at(states, row), SECRET
    is_over = state.player == NOBODY
    clear(row_at(rewards, row), rules.players)
    if row_at(active, 0)[row] and not is_over:
        shown = journal.move(state, rules, row_at(actions, 0)[row], books, row)
        if state.player == NOBODY:
            flow.write_rewards(state, rules, row_at(rewards, row))
            is_over = flow.is_over(state, rules)
        journal.carry_on(state, rules, autoreset, books, row)
    row_at(terminated, 0)[row], row_at(last_actions, 0)[row] = is_over, shown
    row_at(players, 0)[row] = state.player


@jitable
def _prefetch_journal(rules: BaseRules, books: Books, row: int) -> None:
    """The places at which its next move will be written."""
    track, moves = state_at(books.tracks, row), row_at(books.moves, row)
    if len(moves):
        prefetch(rest_of(moves, min(track.cursor, len(moves) - 1)), 1)
    if books.capacity:
        for seat in range(rules.players):
            place = (
                seat * (LANES + books.capacity) + LANES + (track.told[seat] & books.capacity - 1)
            )
            prefetch(rest_of(row_at(books.rings, row), place), 1)


def journal_advance(
    states: Records, options: Records, actions: Ints, active: Bools, books: Books
) -> None:
    for row in range(len(states)):
        state, rules = state_at(states, row), rules_at(options, 0)
        if active[row] and state.player != NOBODY:
            journal.move(state, rules, row_at(actions, 0)[row], books, row)
            journal.carry_on(state, rules, False, books, row)


def journal_playouts(
    begin: int, end: int, states: Records, options: Records, key: int, call: int, books: Books
) -> int:
    """With the choices of `playouts`. A table stops at its episode's end, or when it is full."""
    decisions = 0
    for row in range(begin, end):
        state, rules = state_at(states, row), rules_at(options, 0)
        stream = derive(derive(key, call), row)
        while state.player != NOBODY and not journal.is_full(books, row):
            action = flow.random_action(state, derive(stream, state.moves))
            journal.move(state, rules, action, books, row)
            journal.carry_on(state, rules, False, books, row)
            decisions += 1
    return decisions


def retrace(
    states: Records, options: Records, is_opening: bool, moves: Words, books: Books, row: int
) -> None:
    """Enter some moves of one round in a row of the journal, after its deal if `is_opening`.

    They are made on the one record of `states`.
    """
    state, rules = state_at(states, 0), rules_at(options, 0)
    if is_opening:
        journal.open_round(state, rules, books, row)
    for number in range(len(moves)):
        move = row_at(moves, 0)[number]
        state.next_roll = move >> ROLL_AT
        journal.move(state, rules, move & ACTION_BITS, books, row)
        flow.prepare_turn(state, rules)
        if state.player == NOBODY:
            journal.close_round(state, rules, books, row)


def outcomes_table(states: Records, options: Records, out: Floats) -> None:
    journal.write_outcomes(state_at(states, 0), rules_at(options, 0), row_at(out, 0), 0)


def latest_events(
    begin: int,
    end: int,
    tracks: Records,
    rings: Words,
    capacity: int,
    rows: Ints,
    seats: Ints,
    out: Words,
) -> None:
    """A row of `out` for each of these rows and seats; zeros for NOBODY."""
    for number in range(begin, end):
        row, seat = row_at(rows, 0)[number], row_at(seats, 0)[number]
        told = state_at(tracks, row).told[max(seat, 0)] * (seat != NOBODY)
        ring = rest_of(row_at(rings, row), max(seat, 0) * (LANES + capacity))
        write_latest(told, ring, capacity, row_at(out, number))


def keep_moves(tracks: Records, old: Words, new: Words) -> None:
    """Copy the moves of each table's episode in play to the front of `new`."""
    for number in range(len(tracks)):
        track = state_at(tracks, number)
        length = track.cursor - track.began
        if length:
            copy_items(row_at(new, number), rest_of(row_at(old, number), track.began), length)
        track.began, track.cursor = 0, length


def shuffled_decks(states: Records, options: Records, out: Bytes) -> None:
    """The deck order of every round of each table's episode, a round after the other."""
    for row in range(len(states)):
        state, rules = state_at(states, row), rules_at(options, 0)
        for number in range(rules.rounds):
            deck = rest_of(row_at(out, row), number * rules.deck_size)
            flow.shuffle_for_round(state, rules, number, deck)

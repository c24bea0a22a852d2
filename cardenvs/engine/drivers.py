"""The loops that Python calls, for any game. `options` is an array of one rules record.

A driver that starts with `begin, end` works on those rows only, so threads can share it.
A number that reaches a game is read through `row_at`, so that plain Python gets an `int` too.
"""

from typing import TypeAlias

from cardenvs.compiler.jit import jitable
from cardenvs.compiler.simd import clear, prefetch, prefetch_state
from cardenvs.compiler.views import row_at, rules_at, state_at
from cardenvs.engine import contract, flow
from cardenvs.engine.bits import below, first, without_first
from cardenvs.engine.chance import SEATING, derive
from cardenvs.engine.contract import NOBODY, SECRET, BaseRules, BaseState, usual
from cardenvs.engine.rolls import episode_stream
from cardenvs.support.arrays import Bools, Bytes, Floats, Ints, Records, Words

ILLEGAL = -9
ALL_LEGAL = -1
ROWS_IN_CACHE = 16
_CARDS_IN_A_SHORT_GAME = 8
# A driver named `some_…` returns once it has made so many moves, as only Python sees Ctrl-C. It
# notes at `progress[begin]` how many of its rows are done, and goes on from there in the next call.
MOVES_AT_A_TIME = 2**17
_NO_LIMIT = 2**62

# The fields of a `Step`, in their order.
Outputs: TypeAlias = tuple[Bytes, Bytes, Ints, Floats, Bools, Ints]


def start_table(states: Records, options: Records, key: int, row: int, episode: int) -> None:
    state = state_at(states, 0)
    state.key = derive(key, row)
    flow.begin_episode(state, rules_at(options, 0), episode)


def deal_table(states: Records, options: Records, deck: Bytes, shuffle: bool) -> int:
    """Deal a round from `deck`, which `shuffle` fills first. Returns the seat to act."""
    state, rules = state_at(states, 0), rules_at(options, 0)
    if shuffle:
        flow.shuffle_deck(state, rules, row_at(deck, 0))
    contract.deal(state, rules, row_at(deck, 0))
    flow.prepare_turn(state, rules)
    return int(state.player)


def play_table(states: Records, options: Records, action: int) -> int:
    """Returns the seat to act, NOBODY at the end of a round, or ILLEGAL."""
    state, rules = state_at(states, 0), rules_at(options, 0)
    if not flow.is_accepted(state, action):
        return ILLEGAL
    state.shown = flow.move(state, rules, action)
    state.rolls_given = 0
    flow.prepare_turn(state, rules)
    return int(state.player)


def rewards_table(states: Records, options: Records, out: Floats) -> None:
    flow.write_rewards(state_at(states, 0), rules_at(options, 0), row_at(out, 0))


def observe_table(states: Records, options: Records, seat: int, out: Bytes, mask: Bytes) -> None:
    state, rules = state_at(states, 0), rules_at(options, 0)
    flow.write_observation(state, rules, seat, row_at(out, 0))
    if seat == state.player:
        flow.write_mask(state, rules, row_at(mask, 0))
    else:
        clear(row_at(mask, 0), rules.actions)


def number_tables(begin: int, end: int, states: Records, key: int, first_table: int) -> None:
    for row in range(begin, end):
        state = state_at(states, row)
        state.key, state.episode = derive(key, first_table + row), 0


def restart(
    begin: int, end: int, states: Records, options: Records, active: Bools, skip: int
) -> None:
    """Deal each active table the episode that comes `skip` after its present one."""
    for row in range(begin, end):
        if active[row]:
            state, rules = state_at(states, row), rules_at(options, 0)
            flow.restart(state, rules, state.episode + skip)


@jitable
def seating_ticket(state: BaseState, number: int) -> int:
    """A random number that is not negative, and depends on the table's episode alone."""
    stream = episode_stream(state, SEATING) ^ min(state.episode, 0)  # a copy has its own
    return derive(stream, number) & below(63)


def refusals(states: Records, actions: Ints, active: Bools, out: Bools) -> None:
    for row in range(len(states)):
        out[row] = is_refused(state_at(states, row), row_at(actions, 0)[row], active[row])


def first_illegal(begin: int, end: int, states: Records, actions: Ints, active: Bools) -> int:
    for row in range(begin, end):
        if is_refused(state_at(states, row), row_at(actions, 0)[row], row_at(active, 0)[row]):
            return row
    return ALL_LEGAL


@jitable
def is_refused(state: BaseState, action: int, is_active: bool) -> bool:
    return is_active and not flow.is_accepted(state, action) and state.player != NOBODY


@jitable
def step(
    begin: int,
    end: int,
    states: Records,
    options: Records,
    actions: Ints,
    active: Bools,
    autoreset: bool,
    outputs: Outputs,
) -> None:
    rules = rules_at(options, 0)
    if rules.is_usual:
        is_short = is_short_game(usual(rules))
        step_rows(begin, end, states, usual(rules), actions, active, autoreset, outputs, is_short)
    else:
        step_rows(begin, end, states, rules, actions, active, autoreset, outputs, False)


@jitable
def is_short_game(rules: BaseRules) -> bool:
    return rules.deck_size <= _CARDS_IN_A_SHORT_GAME


@jitable
def step_rows(
    begin: int,
    end: int,
    states: Records,
    rules: BaseRules,
    actions: Ints,
    active: Bools,
    autoreset: bool,
    outputs: Outputs,
    is_short: bool,
) -> None:
    # A few tables move before any is observed: reading a word just after one of its bytes was
    # written stalls the processor. Each phase has the next one's memory fetched meanwhile.
    for start in range(begin, end, ROWS_IN_CACHE):
        stop = min(start + ROWS_IN_CACHE, end)
        ended = 0
        for row in range(start, stop):
            prefetch(row_at(outputs[0], row), rules.observation_size)
            if is_short:  # where a jump at each round's end would mostly be guessed wrongly
                ended |= _move_row(row, states, rules, actions, active, outputs) << (row - start)
            else:
                step_row(row, states, rules, actions, active, autoreset, outputs)
        while ended:
            _end_round(start + first(ended), states, rules, autoreset, outputs)
            ended = without_first(ended)
        for row in range(start, stop):
            prefetch_state(state_at(states, min(row + ROWS_IN_CACHE, end - 1)))
            if is_short:
                _open_turn(row, states, rules, outputs)
            observation, mask = row_at(outputs[0], row), row_at(outputs[1], row)
            flow.write_turn(state_at(states, row), rules, observation, mask)


@jitable
def step_row(
    row: int,
    states: Records,
    rules: BaseRules,
    actions: Ints,
    active: Bools,
    autoreset: bool,
    outputs: Outputs,
) -> None:
    """Move, and write all outputs but the observation and the mask."""
    if _move_row(row, states, rules, actions, active, outputs):
        _end_round(row, states, rules, autoreset, outputs)
    _open_turn(row, states, rules, outputs)


@jitable
def _move_row(
    row: int, states: Records, rules: BaseRules, actions: Ints, active: Bools, outputs: Outputs
) -> bool:
    """Returns whether this ended a round."""
    _, _, _, rewards, terminated, last_actions = outputs
    state = state_at(states, row)
    clear(row_at(rewards, row), rules.players)
    row_at(terminated, 0)[row], row_at(last_actions, 0)[row] = state.player == NOBODY, SECRET
    if not row_at(active, 0)[row] or state.player == NOBODY:
        return False
    row_at(last_actions, 0)[row] = flow.move_unpaid(state, rules, row_at(actions, 0)[row])
    return bool(state.player == NOBODY)


@jitable
def _end_round(
    row: int, states: Records, rules: BaseRules, autoreset: bool, outputs: Outputs
) -> None:
    _, _, _, rewards, terminated, _ = outputs
    state = state_at(states, row)
    flow.pay(state, rules)
    flow.write_rewards(state, rules, row_at(rewards, row))
    row_at(terminated, 0)[row] = flow.is_over(state, rules)
    flow.deal_if_due(state, rules, autoreset)


@jitable
def _open_turn(row: int, states: Records, rules: BaseRules, outputs: Outputs) -> None:
    state = state_at(states, row)
    flow.prepare_turn(state, rules)
    row_at(outputs[2], 0)[row] = state.player


def advance(states: Records, options: Records, actions: Ints, active: Bools) -> None:
    """A step that reports nothing, and leaves finished tables finished."""
    for row in range(len(states)):
        state, rules = state_at(states, row), rules_at(options, 0)
        if active[row] and state.player != NOBODY:
            flow.move(state, rules, row_at(actions, 0)[row])
            flow.carry_on(state, rules, False)


def random_actions(begin: int, end: int, states: Records, key: int, call: int, out: Ints) -> None:
    key = derive(key, call)
    for row in range(begin, end):
        row_at(out, 0)[row] = flow.random_action(state_at(states, row), derive(key, row))


def playouts(
    begin: int, end: int, states: Records, options: Records, key: int, call: int, autoreset: bool
) -> int:
    return _playouts(begin, end, states, options, derive(key, call), autoreset, _NO_LIMIT)[0]


def some_playouts(
    begin: int,
    end: int,
    states: Records,
    options: Records,
    key: int,
    call: int,
    autoreset: bool,
    progress: Words,
) -> int:
    row, key = begin + row_at(progress, 0)[begin], derive(key, call)
    decisions, row = _playouts(row, end, states, options, key, autoreset, MOVES_AT_A_TIME)
    row_at(progress, 0)[begin] = row - begin
    return decisions


@jitable
def _playouts(
    begin: int, end: int, states: Records, options: Records, key: int, autoreset: bool, limit: int
) -> tuple[int, int]:
    """Returns the number of decisions, and the row at which to go on."""
    rules = rules_at(options, 0)
    if rules.is_usual:
        return _play_out(begin, end, states, usual(rules), key, autoreset, limit)
    return _play_out(begin, end, states, rules, key, autoreset, limit)


@jitable
def _play_out(
    begin: int, end: int, states: Records, rules: BaseRules, key: int, autoreset: bool, limit: int
) -> tuple[int, int]:
    decisions = 0
    for row in range(begin, end):
        state, stream = state_at(states, row), derive(key, row)
        playing, random = state.player != NOBODY, derive(stream, state.moves)
        while playing:
            # Drawn a move ahead, so that a wrongly guessed branch does not hold it up.
            action, random = flow.random_action(state, random), derive(stream, state.moves + 1)
            flow.move(state, rules, action)
            decisions += 1
            # Only a round's end looks at the limit, as that would show in every move.
            playing = state.player != NOBODY or (
                decisions < limit and not flow.is_over(state, rules)
            )
            flow.carry_on(state, rules, autoreset)
        if decisions >= limit:
            is_done = state.player == NOBODY or state.moves == 0
            return decisions, row + is_done
    return decisions, end


def resample(
    begin: int, end: int, states: Records, options: Records, seats: Ints, key: int
) -> None:
    for row in range(begin, end):
        state, rules = state_at(states, row), rules_at(options, 0)
        flow.resample(state, rules, row_at(seats, 0)[row], derive(key, row))


def evaluate(
    begin: int, end: int, states: Records, options: Records, key: int, out: Floats
) -> None:
    """Play the round out at random, and write what it pays."""
    _evaluate(begin, end, states, options, key, out, _NO_LIMIT)


def some_evaluate(
    begin: int, end: int, states: Records, options: Records, key: int, out: Floats, progress: Words
) -> int:
    row = begin + row_at(progress, 0)[begin]
    decisions, row = _evaluate(row, end, states, options, key, out, MOVES_AT_A_TIME)
    row_at(progress, 0)[begin] = row - begin
    return decisions


@jitable
def _evaluate(
    begin: int, end: int, states: Records, options: Records, key: int, out: Floats, limit: int
) -> tuple[int, int]:
    decisions = 0
    for row in range(begin, end):
        state, rules, stream = state_at(states, row), rules_at(options, 0), derive(key, row)
        state.key, state.episode = stream, 0  # or the true coming rolls would show
        clear(row_at(out, row), rules.players)
        if state.player != NOBODY:
            while state.player != NOBODY:
                if decisions == limit:
                    return decisions, row
                flow.move(state, rules, flow.random_action(state, derive(stream, state.moves + 1)))
                flow.prepare_turn(state, rules)
                decisions += 1
            flow.write_rewards(state, rules, row_at(out, row))
    return decisions, end


def observe(
    begin: int, end: int, states: Records, options: Records, seats: Ints, out: Bytes
) -> None:
    for row in range(begin, end):
        state, rules = state_at(states, row), rules_at(options, 0)
        flow.write_observation(state, rules, row_at(seats, 0)[row], row_at(out, row))


def masks(states: Records, options: Records, out: Bytes) -> None:
    for row in range(len(states)):
        flow.write_mask(state_at(states, row), rules_at(options, 0), row_at(out, row))


@jitable
def full_views(begin: int, end: int, states: Records, options: Records, out: Bytes) -> None:
    for row in range(begin, end):
        state, rules, view = state_at(states, row), rules_at(options, 0), row_at(out, row)
        clear(view, len(view))
        contract.observe(state, rules, max(state.player, 0), view)
        contract.reveal(state, rules, max(state.player, 0), view)

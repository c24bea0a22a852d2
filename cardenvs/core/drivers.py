"""The loops that Python calls, for any game. `rules` is always an array of one record.

A driver that starts with `begin, end` works on those rows only, so threads can share it.
"""

from cardenvs.core import contract, flow
from cardenvs.core.chance import derive
from cardenvs.core.contract import NOBODY, SECRET
from cardenvs.core.intrinsics import unchecked, zero_rows
from cardenvs.core.struct import Bools, Bytes, Floats, Ints, Records

ILLEGAL = -9
ALL_LEGAL = -1
_ROWS_IN_CACHE = 16


def start_table(states: Records, rules: Records, key: int, episode: int) -> None:
    states[0].key = derive(key, 0)
    flow.begin_episode(states[0], rules[0], episode)


def deal_table(states: Records, rules: Records, shuffle: bool) -> int:
    """Deal a round, from the deck as it lies unless `shuffle`. Returns the seat to act."""
    state = states[0]
    if shuffle:
        flow.shuffle_deck(state, rules[0])
    contract.deal(state, rules[0])
    flow.prepare_turn(state, rules[0])
    return int(state.player)


def play_table(states: Records, rules: Records, action: int) -> int:
    """Returns the seat to act, NOBODY at the end of a round, or ILLEGAL."""
    state = states[0]
    if not flow.is_accepted(state, action):
        return ILLEGAL
    state.roll_choices = 0
    state.shown = flow.move(state, rules[0], action)
    state.next_roll = 0
    flow.prepare_turn(state, rules[0])
    return int(state.player)


def rewards_table(states: Records, rules: Records, out: Floats) -> None:
    flow.write_rewards(states[0], rules[0], out)


def observe_table(states: Records, rules: Records, seat: int, out: Bytes, mask: Bytes) -> None:
    flow.write_observation(states[0], rules[0], seat, out)
    if seat == states[0].player:
        flow.write_mask(states[0], mask)
    else:
        flow.clear(mask)


def number_tables(states: Records, key: int, numbers: Ints) -> None:
    for row in range(len(states)):
        states[row].key = derive(key, numbers[row])


def restart(begin: int, end: int, states: Records, rules: Records, skip: int) -> None:
    """Deal each table the episode that comes `skip` after its present one."""
    for row in range(begin, end):
        state = states[row]
        flow.begin_episode(state, rules[0], state.episode + skip)
        state.player = NOBODY
        flow.carry_on(state, rules[0], autoreset=False)


def first_illegal(begin: int, end: int, states: Records, actions: Ints, active: Bools) -> int:
    for row in range(begin, end):
        state = states[row]
        if active[row] and not flow.is_accepted(state, actions[row]) and state.player != NOBODY:
            return row
    return ALL_LEGAL


def step(
    begin: int,
    end: int,
    states: Records,
    rules: Records,
    actions: Ints,
    active: Bools,
    autoreset: bool,
    observations: Bytes,
    masks: Bytes,
    players: Ints,
    rewards: Floats,
    terminated: Bools,
    last_actions: Ints,
) -> None:
    # A few tables move before any is observed: reading a word just after one of its bytes was
    # written stalls the processor.
    for start in range(begin, end, _ROWS_IN_CACHE):
        stop = min(start + _ROWS_IN_CACHE, end)
        zero_rows(rewards, start, stop)
        for row in range(start, stop):
            state = states[row]
            moves = active[row] and state.player != NOBODY
            last_actions[row] = flow.move(state, rules[0], actions[row]) if moves else SECRET
            if moves and state.player == NOBODY:
                flow.write_rewards(state, rules[0], rewards[row])
            terminated[row] = flow.is_over(state, rules[0])
            if moves:
                flow.carry_on(state, rules[0], autoreset)
            players[row] = state.player
        zero_rows(observations, start, stop)
        for row in range(start, stop):
            state = states[row]
            if state.player != NOBODY:
                contract.observe(state, rules[0], int(state.player), unchecked(observations[row]))
            flow.write_mask(state, masks[row])


def advance(states: Records, rules: Records, actions: Ints) -> None:
    """A step that reports nothing, and leaves finished tables finished."""
    for row in range(len(states)):
        if states[row].player != NOBODY:
            flow.move(states[row], rules[0], actions[row])
            flow.carry_on(states[row], rules[0], autoreset=False)


def random_actions(begin: int, end: int, states: Records, key: int, call: int, out: Ints) -> None:
    key = derive(key, call)
    for row in range(begin, end):
        out[row] = flow.random_action(states[row], derive(key, row))


def playouts(
    begin: int, end: int, states: Records, rules: Records, key: int, call: int, autoreset: bool
) -> int:
    decisions = 0
    for row in range(begin, end):
        state, stream = states[row], derive(derive(key, call), row)
        playing = state.player != NOBODY
        while playing:
            flow.move(state, rules[0], flow.random_action(state, derive(stream, state.moves)))
            playing = not flow.is_over(state, rules[0])
            flow.carry_on(state, rules[0], autoreset)
            decisions += 1
    return decisions


def resample(begin: int, end: int, states: Records, rules: Records, seats: Ints, key: int) -> None:
    for row in range(begin, end):
        flow.resample(states[row], rules[0], seats[row], derive(key, row))


def evaluate(begin: int, end: int, states: Records, rules: Records, key: int, out: Floats) -> None:
    """Play the round out at random, and write what it pays."""
    for row in range(begin, end):
        state, stream = states[row], derive(key, row)
        state.key, state.episode = stream, 0  # or the true coming rolls would show
        if state.player != NOBODY:
            while state.player != NOBODY:
                action = flow.random_action(state, derive(stream, state.moves + 1))
                flow.move(state, rules[0], action)
                flow.prepare_turn(state, rules[0])
            flow.write_rewards(state, rules[0], out[row])


def observe(begin: int, end: int, states: Records, rules: Records, seats: Ints, out: Bytes) -> None:
    for row in range(begin, end):
        flow.write_observation(states[row], rules[0], seats[row], out[row])


def masks(states: Records, out: Bytes) -> None:
    for row in range(len(states)):
        flow.write_mask(states[row], out[row])


def full_views(begin: int, end: int, states: Records, rules: Records, out: Bytes) -> None:
    for row in range(begin, end):
        seat = max(states[row].player, 0)
        flow.write_observation(states[row], rules[0], seat, out[row])
        contract.reveal(states[row], rules[0], seat, unchecked(out[row]))

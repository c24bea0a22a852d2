"""The drivers that XLA calls. Each takes the rules, its operands, and then room for its results."""

from typing import Any

from cardenvs.compiler.jit import seldom
from cardenvs.compiler.simd import clear, clear_state
from cardenvs.compiler.views import row_at, rules_at, state_at
from cardenvs.engine import drivers, flow
from cardenvs.engine.chance import derive
from cardenvs.engine.contract import NOBODY, BaseRules, BaseState, usual
from cardenvs.support.arrays import Bools, Bytes, Records, Singles, Words

_step_in_32_bits: Any = drivers.step  # as JAX has its numbers


def deal(
    options: Records, keys: Words, states: Records, views: Bytes, masks: Bytes, players: Words
) -> None:
    """Each row of `keys` has the low and the high half of a seed's stream of tables."""
    rules = rules_at(options, 0)
    if rules.is_usual:
        _deal(usual(rules), keys, states, views, masks, players)
    else:
        _deal(rules, keys, states, views, masks, players)


@seldom
def _deal(
    rules: BaseRules, keys: Words, states: Records, views: Bytes, masks: Bytes, players: Words
) -> None:
    for row in range(len(states)):
        state, halves = state_at(states, row), row_at(keys, row)
        clear_state(state)
        state.key = derive(halves[0] | halves[1] << 32, 0)
        flow.restart(state, rules, 0)
        row_at(players, 0)[row] = state.player
    for row in range(len(states)):  # later, as reading bytes that were just written stalls
        flow.write_turn(state_at(states, row), rules, row_at(views, row), row_at(masks, row))


def step(
    options: Records,
    _: Records,  # the very memory of `states`
    actions: Words,
    movers: Words,
    is_stopped: Bools,
    autoreset: Bools,
    states: Records,
    views: Bytes,
    masks: Bytes,
    players: Words,
    rewards: Singles,
    terminated: Bools,
    shown: Words,
    has_moved: Bools,
) -> None:
    """A table that is stopped or gets an illegal action stands still, unless it is dealt anew."""
    rules, deals_anew = rules_at(options, 0), len(states) > 0 and autoreset[0]
    for row in range(len(states)):
        state = state_at(states, row)
        is_legal = flow.is_accepted(state, row_at(actions, 0)[row])
        row_at(has_moved, 0)[row] = moves = is_legal and not row_at(is_stopped, 0)[row]
        if deals_anew and not moves:
            _next_episode(state, rules)
    outputs = views, masks, players, rewards, terminated, shown
    _step_in_32_bits(0, len(states), states, options, actions, has_moved, deals_anew, outputs)
    for row in range(0 if deals_anew else len(states)):
        if row_at(players, 0)[row] == NOBODY:
            _observe(state_at(states, row), rules, row_at(movers, 0)[row], row_at(views, row))


def observe(options: Records, states: Records, seats: Words, views: Bytes) -> None:
    for row in range(len(states)):
        state, rules = state_at(states, row), rules_at(options, 0)
        _observe(state, rules, row_at(seats, 0)[row], row_at(views, row))


def full_views(options: Records, states: Records, views: Bytes) -> None:
    drivers.full_views(0, len(states), states, options, views)


@seldom
def _next_episode(state: BaseState, rules: BaseRules) -> None:
    flow.restart(state, rules, state.episode + 1)


@seldom
def _observe(state: BaseState, rules: BaseRules, seat: int, out: Bytes) -> None:
    """A traced seat cannot be refused, so one that does not exist gets zeros."""
    if 0 <= seat < rules.players:
        flow.write_observation(state, rules, seat, out)
    else:
        clear(out, rules.observation_size)

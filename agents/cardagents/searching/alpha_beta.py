"""Alpha-beta for any game, on bounds: each position gets a lowest and a highest possible reward.

A position beyond the horizon, or after a shuffle, has the game's whole range. A *pass* steers as
if all of those were lost, or all won, and so proves a lower bound or an upper one. The bounds are
true either way, so the transposition table keeps them from pass to pass. A single roll gets the
mean over its outcomes.

Compiled code cannot call itself, so the path is a stack of records, each with a frame.
"""

from functools import cache
from typing import Any, NamedTuple, Self

import numpy as np

from cardagents.agent.compiled import Policy
from cardagents.agent.kit import PositionKey
from cardagents.searching.sides import Ends, note_choice, note_end
from cardenvs.compiler.cache import specialise
from cardenvs.compiler.intrinsics import shift_in_zeros, wrapping_mul
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.records import member, record_dtype
from cardenvs.compiler.simd import copy_state
from cardenvs.compiler.views import row_at, rules_at, state_at
from cardenvs.engine import flow
from cardenvs.engine.bits import first, has, only
from cardenvs.engine.chance import SCATTER, derive
from cardenvs.engine.contract import NOBODY
from cardenvs.engine.spec import GameSpec
from cardenvs.support.arrays import Ints, Records

DEEPEST = 4096  # moves on the path
FINISHED = -1  # in place of the depth at which a search is to go on

_NONE = -1


class _Frame:
    key: int = member(np.int64)  # 0 where the move is forced, and the table is not used
    low: float = member(np.float64)
    high: float = member(np.float64)
    # Of the actions so far, the bound that is best for the mover. It holds once all are tried.
    hope: float = member(np.float64)
    alpha: float = member(np.float64)
    beta: float = member(np.float64)
    first_alpha: float = member(np.float64)
    first_beta: float = member(np.float64)
    raises: bool = member(np.bool_)  # whether the mover wants the reward high
    action: int = member(np.int16)  # in hand
    best: int = member(np.int16)
    has_begun: bool = member(np.bool_)
    # Of the roll that the action makes. Without one, there is one outcome.
    outcome: int = member(np.int16)
    outcomes: int = member(np.int16)
    low_sum: float = member(np.float64)
    high_sum: float = member(np.float64)


class _Entry:
    key: int = member(np.int64)
    low: float = member(np.float64)
    high: float = member(np.float64)
    best: int = member(np.int16)
    # If a pass left it open: that pass, the depth, and how much was asked of the position.
    given_up_in: int = member(np.int32)
    depth: int = member(np.int16)
    asked: float = member(np.float64)


class _Tally:
    moves: int = member(np.int64)
    met_horizon: bool = member(np.bool_)
    met_roll: bool = member(np.bool_)


_FRAME, _ENTRY, _TALLY = (record_dtype(each, {}) for each in (_Frame, _Entry, _Tally))


class Pass(NamedTuple):
    number: int  # from 1
    horizon: int  # in moves, below DEEPEST
    is_hopeful: bool
    own_side: int  # the set of the seats that want the reward high
    lowest: float
    highest: float


class Room(NamedTuple):
    """All that the searches from one position share."""

    path: Records
    words: Ints  # the same memory as `path`
    frames: Records
    untried: Ints  # for each frame, a set of actions
    table: Records
    tally: Records

    @classmethod
    def at(cls, records: Records, table_bits: int) -> Self:
        words = np.zeros((DEEPEST, records.itemsize // 8), np.int64)
        path, frames = words.view(records.dtype).reshape(DEEPEST), np.empty(DEEPEST, _FRAME)
        path[0], untried = records[0], np.empty((DEEPEST, len(records["legal"][0])), np.int64)
        table, tally = np.zeros(1 << table_bits, _ENTRY), np.zeros(1, _TALLY)
        return cls(path, words, frames, untried, table, tally)


@cache
def driver(spec: GameSpec[Any], policy: Policy, position_key: PositionKey | None) -> Any:
    key_of, has_key = position_key or _no_key, position_key is not None

    def search(
        action: int, depth: int, until: int, options: Records, room: Room, now: Pass, ends: Ends
    ) -> tuple[int, float, float]:
        """Bound an `action` at the path's first record. Begin at depth 0.

        Returns FINISHED and the bounds, or once `until` moves are made, the depth to go on at.
        """
        rules, tally = rules_at(options, 0), state_at(room.tally, 0)
        if not depth:
            _open(state_at(room.frames, 0), True, now.lowest, now.highest, now)
            state_at(room.frames, 0).action = action
        while not depth or tally.moves < until:
            frame, state = state_at(room.frames, depth), state_at(room.path, depth + 1)
            if frame.action == _NONE:
                frame.action = _next_action(room, depth, rules, policy)
            copy_state(state, state_at(room.path, depth))
            _move(state, rules, frame, tally)
            low, high = now.lowest, now.highest
            if state.rolls_made > 1:
                pass  # too many outcomes, so the whole range stands
            elif state.player == NOBODY:
                low = high = note_end(ends, state, rules)
            else:
                flow.prepare_turn(state, rules)
                key = 0
                if flow.count_legal(state) > 1:
                    note_choice(ends, state.player)
                    key = key_of(state, rules) if has_key else _hash_of_record(room, depth + 1)
                    key = derive(key, 0) | 1
                if _enter(room, depth + 1, key, now):
                    depth += 1
                    continue
                low, high = _bounds(state_at(room.frames, depth + 1))
            while _take_in(room, depth, low, high, now):
                low, high = _bounds(state_at(room.frames, depth))
                if not depth:
                    return FINISHED, low, high
                _store(room, depth, now)
                depth -= 1
        return depth, now.lowest, now.highest

    return specialise(search, spec.id, *spec.sources, policy, key_of)


@jitable
def _no_key(state: Any, rules: Any) -> int:
    return 0


@jitable
def _hash_of_record(room: Room, depth: int) -> int:
    """Through numba's own array, as LLVM would take a `row_at` to lie apart from the record."""
    key = 0
    for word in range(room.words.shape[1]):
        key = wrapping_mul(key ^ room.words[depth, word], SCATTER)
        key ^= shift_in_zeros(key, 32)
    return key


@jitable
def _bounds(frame: _Frame) -> tuple[float, float]:
    return frame.low, frame.high


@jitable
def _open(frame: _Frame, raises: bool, alpha: float, beta: float, now: Pass) -> None:
    frame.low, frame.high, frame.alpha, frame.beta = now.lowest, now.highest, alpha, beta
    frame.raises, frame.hope = raises, now.lowest if raises else now.highest
    frame.action = frame.best = _NONE
    frame.has_begun, frame.outcome = False, 0
    frame.low_sum = frame.high_sum = 0.0


@jitable
def _move(state: Any, rules: Any, frame: _Frame, tally: _Tally) -> None:
    state.rolls_given, state.rolled[0] = 1, frame.outcome
    flow.move(state, rules, frame.action)
    state.rolls_given, tally.moves = 0, tally.moves + 1
    frame.outcomes = max(state.roll_choices[0], 1) if state.rolls_made == 1 else 1
    tally.met_roll |= frame.outcomes > 1


@jitable
def _entry(room: Room, key: int) -> Any:
    return state_at(room.table, key >> 1 & len(room.table) - 1)


@jitable
def _asked(frame: _Frame, now: Pass) -> float:
    """What a pass has left open stays so where it asks as much or more."""
    return -frame.first_beta if now.is_hopeful else frame.first_alpha


@jitable
def _enter(room: Room, depth: int, key: int, now: Pass) -> bool:
    """Give the position its frame. Returns whether it must be searched."""
    state, frame = state_at(room.path, depth), state_at(room.frames, depth)
    parent, entry = state_at(room.frames, depth - 1), _entry(room, key)
    alpha, beta = (now.lowest, now.highest) if parent.outcomes > 1 else (parent.alpha, parent.beta)
    _open(frame, has(now.own_side, state.player), alpha, beta, now)
    frame.key, frame.first_alpha, frame.first_beta = key, alpha, beta
    if key and entry.key == key:
        frame.low, frame.high, frame.best = entry.low, entry.high, entry.best
        frame.alpha, frame.beta = max(alpha, entry.low), min(beta, entry.high)
        is_futile = entry.depth <= depth and entry.asked <= _asked(frame, now)
        if frame.alpha >= frame.beta or (entry.given_up_in == now.number and is_futile):
            return False
    if depth >= now.horizon:
        state_at(room.tally, 0).met_horizon = True
        return False
    for word in range(len(state.legal)):
        row_at(room.untried, depth)[word] = state.legal[word]
    return True


@jitable
def _next_action(room: Room, depth: int, rules: Any, policy: Policy) -> int:
    """The one that was best before, or else the heuristic's; then the others by their ids."""
    frame, untried = state_at(room.frames, depth), row_at(room.untried, depth)
    action = _NONE
    if frame.key and not frame.has_begun:
        action = frame.best
        if action == _NONE:
            action = policy(state_at(room.path, depth), rules, frame.key)
    if action == _NONE or not has(untried[action >> 6], action & 63):
        word = 0
        while not untried[word]:
            word += 1
        action = 64 * word + first(untried[word])
    untried[action >> 6] &= ~only(action & 63)
    frame.has_begun = True
    return action


@jitable
def _take_in(room: Room, depth: int, low: float, high: float, now: Pass) -> bool:
    """The bounds after the frame's action. Returns whether the frame is finished."""
    frame, untried, is_last = state_at(room.frames, depth), row_at(room.untried, depth), True
    if frame.outcomes > 1:
        frame.low_sum, frame.high_sum = frame.low_sum + low, frame.high_sum + high
        frame.outcome += 1
        if frame.outcome < frame.outcomes:
            return False
        low, high = frame.low_sum / frame.outcomes, frame.high_sum / frame.outcomes
        frame.outcome, frame.low_sum, frame.high_sum = 0, 0.0, 0.0
    if not depth:
        frame.low, frame.high = low, high
        return True
    for word in range(len(untried)):
        is_last &= not untried[word]
    value, action, frame.action = high if now.is_hopeful else low, frame.action, _NONE
    if frame.raises:
        frame.low, frame.hope = max(frame.low, low), max(frame.hope, high)
        frame.high = min(frame.high, frame.hope) if is_last else frame.high
        if value > frame.alpha:
            frame.alpha, frame.best = value, action
    else:
        frame.high, frame.hope = min(frame.high, high), min(frame.hope, low)
        frame.low = max(frame.low, frame.hope) if is_last else frame.low
        if value < frame.beta:
            frame.beta, frame.best = value, action
    return is_last or frame.alpha >= frame.beta


@jitable
def _store(room: Room, depth: int, now: Pass) -> None:
    frame = state_at(room.frames, depth)
    if frame.key:
        entry = _entry(room, frame.key)
        entry.key, entry.low, entry.high, entry.best = frame.key, frame.low, frame.high, frame.best
        is_open = max(frame.low, frame.first_alpha) < min(frame.high, frame.first_beta)
        entry.given_up_in, entry.depth, entry.asked = (
            now.number * is_open,
            depth,
            _asked(frame, now),
        )

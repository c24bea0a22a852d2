"""The CPU's loops over the collector's `decisions`. Each reckons while memory is fetched for it."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeAlias

from cardagents.agent.compiled import MOVES_A_CALL, Policy
from cardagents.rollouts import decisions
from cardagents.rollouts.decisions import NONE, Cast, Coming, Storage
from cardagents.rollouts.lineup import LEARNER
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.simd import clear, copy_items, copy_state, prefetch, prefetch_record
from cardenvs.compiler.views import rest_of, row_at, rules_at, state_at
from cardenvs.engine import journal
from cardenvs.engine.contract import BaseRules, usual
from cardenvs.engine.journal import JournalArrays
from cardenvs.support.arrays import Bytes, Ints, Records

_ROWS_AT_ONCE = 8

_Tables: TypeAlias = tuple[JournalArrays, Storage, Cast]
# The rows, their actions if any, the decisions before those, and the episodes that each may begin.
_Given: TypeAlias = tuple[Ints, Ints, int, int]
_Sources: TypeAlias = tuple[Records, Ints, Ints]


@cache
def backwards(function: Callable[..., None]) -> Callable[..., None]:
    """So that a decision comes after the seat's next one, which it reads."""

    def each(rows: int, arguments: tuple[Any, ...]) -> None:
        for row in range(rows - 1, -1, -1):
            function(row, *arguments)

    return each


@cache
def playing(policy: Policy) -> Callable[..., int]:
    def play(
        states: Records, options: Records, tables: _Tables, given: _Given, coming: Coming
    ) -> int:
        """Play the learner's legal actions, go on, and show it these tables.

        One that does not wait for it goes to the front of the rows instead. Returns how many did.
        """
        rules = rules_at(options, 0)
        if rules.is_usual:
            return _play(states, usual(rules), tables, given, coming, policy)
        return _play(states, rules, tables, given, coming, policy)

    return play


@jitable
def _play(
    states: Records,
    rules: BaseRules,
    tables: _Tables,
    given: _Given,
    coming: Coming,
    policy: Policy,
) -> int:
    rows, actions, made, deals = row_at(given[0], 0), row_at(given[1], 0), given[2], given[3]
    arrays, storage, cast = tables
    left, opened, moves = 0, made + len(actions), MOVES_A_CALL
    # In two phases, for the reasons given in `engine.drivers`.
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        stop = min(start + _ROWS_AT_ONCE, len(rows))
        for at in range(start, stop):
            row = rows[at]
            state = state_at(states, row)
            prefetch_record(state_at(storage.records, opened + row))
            prefetch(row_at(coming.observation, row), rules.observation_size)
            prefetch(row_at(coming.action_mask, row), rules.actions)
            if len(actions):
                decisions.enter(state, row, actions[row], made + row, storage, cast)
                # Here and not in `play_on`, as setting that loop up would show in every step.
                journal.move(state, rules, actions[row], arrays, row)
                journal.carry_on(state, rules, False, arrays, row)
            if not decisions.is_due(state, row, LEARNER, cast):
                moves = decisions.play_on(state, rules, row, NONE, tables, policy, deals, moves)
        for at in range(start, stop):
            row = rows[at]
            ahead = rows[min(at + _ROWS_AT_ONCE, len(rows) - 1)]
            prefetch_record(state_at(states, ahead))
            prefetch_record(state_at(storage.entries, made + ahead))
            prefetch(row_at(storage.latest, ahead), 1)
            prefetch(rest_of(row_at(storage.later, 0), made + ahead), 1)
            state = state_at(states, row)
            if decisions.is_due(state, row, LEARNER, cast):
                copy_state(state_at(storage.records, opened + row), state)
                decisions.show(state, rules, row, LEARNER, storage, coming)
            else:
                rows[left], left = row, left + 1
    return left


def see(options: Records, sources: _Sources, views: Bytes, masks: Bytes, copies: Bytes) -> None:
    """`copies`, if it has any width, gets the front of each view."""
    rules = rules_at(options, 0)
    if rules.is_usual:
        _see(usual(rules), sources, views, masks, copies)
    else:
        _see(rules, sources, views, masks, copies)


@jitable
def _see(rules: BaseRules, sources: _Sources, views: Bytes, masks: Bytes, copies: Bytes) -> None:
    records, numbers, last = sources[0], row_at(sources[1], 0), len(views) - 1
    for place in range(len(views)):
        ahead = min(place + _ROWS_AT_ONCE, last)
        prefetch_record(state_at(records, max(numbers[ahead], 0)))
        prefetch(row_at(views, ahead), views.shape[1])
        if views.shape[1]:
            clear(row_at(views, place), views.shape[1])
        decisions.see(place, rules, sources, views, masks)
        if copies.shape[1]:
            prefetch(row_at(copies, ahead), rules.observation_size)
            # Of the row before, as reading bytes that were just written stalls the processor.
            if place:
                before = place - 1
                copy_items(row_at(copies, before), row_at(views, before), rules.observation_size)
    if len(views) and copies.shape[1]:
        copy_items(row_at(copies, last), row_at(views, last), rules.observation_size)

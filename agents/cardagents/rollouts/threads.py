"""What a GPU's thread does for its table or its decision, in the collector's `decisions`."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from cardagents.agent.compiled import MOVES_A_CALL, Policy
from cardagents.rollouts import decisions
from cardagents.rollouts.decisions import BLANK, NONE, Cast, Coming, Estimates, Storage
from cardagents.rollouts.lineup import LEARNER
from cardagents.rollouts.opponents import MOST_SKIPPED
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.simd import clear, copy_state
from cardenvs.compiler.views import row_at, rules_at, state_at
from cardenvs.engine import journal
from cardenvs.engine.contract import NOBODY
from cardenvs.engine.journal import JournalArrays
from cardenvs.support.arrays import Bools, Bytes, Floats, Ints, Records, Words


class Answer(NamedTuple):
    agent: int
    actions: Ints  # for all tables, or none
    made: int  # the decisions before these


class Question(NamedTuple):
    """A turn of all tables. One that does not wait for this agent shows nothing."""

    agent: int
    coming: Coming
    active: Bools
    events: Words


@cache
def playing(policy: Policy) -> Callable[..., None]:
    def play(
        row: int,
        states: Records,
        options: Records,
        tables: tuple[JournalArrays, Storage, Cast],
        answer: Answer,
        question: Question,
    ) -> None:
        """Play one agent's action if it was asked here, go on, and show the table to the next."""
        state, rules, (arrays, storage, cast) = state_at(states, row), rules_at(options, 0), tables
        agent, action, number = answer.agent, NONE, answer.made + row
        if len(answer.actions):
            given, is_due = (
                row_at(answer.actions, 0)[row],
                decisions.is_due(state, row, agent, cast),
            )
            if is_due and decisions.accepts(state, row, agent, given, cast):
                action = given
            if agent == LEARNER:
                if action == NONE:
                    row_at(storage.later, 0)[number] = BLANK
                else:
                    decisions.enter(state, row, action, number, storage, cast)
                number += len(states)
        decisions.play_on(state, rules, row, action, tables, policy, MOST_SKIPPED, MOVES_A_CALL)

        agent, coming = question.agent, question.coming
        is_due = row_at(question.active, 0)[row] = decisions.is_due(state, row, agent, cast)
        if is_due:
            decisions.show(state, rules, row, agent, storage, coming)
            if agent == LEARNER:
                copy_state(state_at(storage.records, number), state)
        else:
            clear(row_at(coming.observation, row), rules.observation_size)
            decisions.allow_all(row_at(coming.action_mask, row))
            row_at(coming.seat, 0)[row], row_at(coming.first, 0)[row] = 0, False
        if arrays.capacity:
            seat = state.player if is_due else NOBODY
            journal.write_events(arrays, row, seat, row_at(question.events, row))

    return jitable(play)


@jitable
def see(
    place: int, options: Records, sources: tuple[Records, Ints, Ints], views: Bytes, masks: Bytes
) -> None:
    decisions.see(place, rules_at(options, 0), sources, views, masks)


@jitable
def note_earlier(place: int, next_index: Ints, earlier: Ints) -> None:
    if decisions.is_followed(place, next_index):
        row_at(earlier, 0)[row_at(next_index, 0)[place]] = place


@jitable
def write_advantages(place: int, earlier: Ints, given: Estimates, out: Floats) -> None:
    """The thread of a seat's last decision among these goes back through all of that seat's."""
    if not decisions.is_followed(place, given.next_index):
        while place != NONE:
            decisions.write_advantage(place, given, out)
            place = row_at(earlier, 0)[place]

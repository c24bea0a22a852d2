"""The events of a game that gives none of its own: each change in a seat's observation."""

from typing import Any

from cardenvs.compiler.jit import jitable, seldom
from cardenvs.compiler.simd import clear
from cardenvs.compiler.views import rest_of
from cardenvs.engine import flow
from cardenvs.engine.events import EventLog, Events, events_for, own_kinds, tell
from cardenvs.engine.setup import Setup

_KINDS = {
    "set": "the observation's entry whose index is the value has become 1",
    "cleared": "that entry has become 0",
    "changed": "that entry has become another number, which the next event gives",
    "to": "that number, plus 256 if it is negative",
}
SET, CLEARED, CHANGED, TO = own_kinds(_KINDS)


@jitable
def after_deal(state: Any, rules: Any, log: EventLog) -> None:
    for seat in range(rules.players):
        clear(log.spare, rules.observation_size)
        _tell_changes(state, rules, seat, log)


@jitable
def after_move(before: Any, state: Any, rules: Any, log: EventLog) -> None:
    for seat in range(rules.players):
        flow.write_observation(before, rules, seat, log.spare)
        _tell_changes(state, rules, seat, log)


@seldom
def _tell_changes(state: Any, rules: Any, seat: int, log: EventLog) -> None:
    then, now = log.spare, rest_of(log.spare, rules.observation_size)
    flow.write_observation(state, rules, seat, now)
    for index in range(rules.observation_size):
        if now[index] == then[index]:
            continue
        if now[index] in (0, 1):
            tell(log, seat, SET if now[index] else CLEARED, seat, index)
        else:
            tell(log, seat, CHANGED, seat, index)
            tell(log, seat, TO, seat, now[index] & 255)


def _most(setup: Setup) -> int:
    size = setup.sizes["observation"]
    return (int(setup.most_moves) + 1) * size * (events_for(size) + events_for(255))


OBSERVED_EVENTS = Events(_KINDS, after_deal, after_move, _most)

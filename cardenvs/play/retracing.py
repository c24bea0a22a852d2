"""A table's events, from playing its history again with a journal."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from cardenvs.compiler.records import copied
from cardenvs.play.journal import Journal
from cardenvs.support.arrays import Bytes, Records

if TYPE_CHECKING:
    from cardenvs.play.history import History

_FIRST_WINDOW = 128
_ONLY_ROW = np.zeros(1, np.int64)


class Retraced(NamedTuple):
    """How far a history has been retraced. It never changes, so copies of a table share it."""

    journal: Journal
    states: Records
    rounds: int  # that have been dealt
    moves: int

    @property
    def most_told(self) -> int:
        return int(self.journal.books.tracks["told"].max())

    def events(self, seat: int, window: int | None) -> Bytes:
        told = int(self.journal.books.tracks["told"][0, seat])
        (events,) = self.journal.events(_ONLY_ROW, np.array([seat]), window or told)
        return np.asarray(events)


def retraced(history: History, known: Retraced | None) -> Retraced:
    """All of it, going on from what is known."""
    if known and (known.rounds, known.moves) == (len(history.openings), len(history.moves)):
        return known
    found = _go_on(history, known or _blank(history, _FIRST_WINDOW))
    if found.most_told > found.journal.window:
        return _go_on(history, _blank(history, 2 * found.most_told))
    return found


def _blank(history: History, window: int) -> Retraced:
    return Retraced(Journal(history.game, 1, window, keeps_moves=False), history.openings[0], 0, 0)


def _go_on(history: History, known: Retraced) -> Retraced:
    game, journal, openings = history.game, known.journal.take(_ONLY_ROW), history.openings
    ends = [*(int(opening["moves"][0]) for opening in openings[1:]), len(history.moves)]
    states, made = copied(known.states), known.moves
    for number in range(max(known.rounds - 1, 0), len(openings)):
        if is_opening := number >= known.rounds:
            states = copied(openings[number])
        packed, made = history.packed(range(made, ends[number]), history.rolls), ends[number]
        game._engine.retrace(states, game._rules_record, is_opening, *packed, journal.books, 0)
    return Retraced(journal, states, len(openings), made)

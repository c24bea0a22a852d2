"""One table's events. Its moves are made once more, on a record that keeps a journal."""

from collections.abc import Mapping
from typing import Protocol

import numpy as np

from cardenvs.compiler.records import copied
from cardenvs.engine.journal import TRACK, JournalArrays
from cardenvs.engine.loaded import LoadedGame
from cardenvs.engine.rolls import Rolls
from cardenvs.episodes.journal import NOTHING_PLAYED, Journal
from cardenvs.support.arrays import Bytes, Records, Words

# An environment asks after each move, so these shortcuts show.
_WORD, _NO_ROLLS = np.dtype(np.int32), NOTHING_PLAYED[1]


class _History(Protocol):
    openings: list[Records]
    moves: list[tuple[int, int, int]]
    rolls: dict[int, Rolls]

    def packed(self, numbers: range, rolls: Mapping[int, Rolls]) -> tuple[Words, Bytes]: ...


class Retracing:
    """It goes on in place. A history that shares it with a copy first takes a `twin`."""

    def __init__(self, game: LoadedGame, window: int, like: JournalArrays | None = None) -> None:
        like = like or _blank_arrays(game, window)
        self._game, self.capacity, self.is_shared = game, like.capacity, False
        tracks = np.ndarray(1, TRACK, bytearray(like.tracks.tobytes()))
        self._arrays = JournalArrays(tracks, like.rings.copy(), like.spare.copy(), *like[3:])
        self._states: Records | None = None
        self._rounds = self._moves = 0  # that have been dealt, and made
        self._window = -1

    def twin(self) -> "Retracing":
        twin = Retracing(self._game, self.capacity, self._arrays)
        twin._states = None if self._states is None else copied(self._states)
        twin._rounds, twin._moves = self._rounds, self._moves
        return twin

    def latest(self, history: _History, seat: int, window: int) -> Bytes:
        """A fresh array of so many of a seat's events, which must not exceed the `capacity`."""
        if window != self._window:
            self._out = np.empty((window, self._game.event_size), np.int8)
            self._words, self._window = np.ndarray(window, _WORD, self._out), window
        if self._rounds == len(history.openings):
            self._enter(history, False, len(history.moves), seat)
        else:
            self._enter_new_rounds(history, seat)
        return self._out.copy()

    def count(self, history: _History, seat: int) -> int:
        """Of all events of that seat."""
        self.latest(history, seat, max(self._window, 0))
        return int(self._arrays.tracks["told"][0, seat])

    def _enter_new_rounds(self, history: _History, seat: int) -> None:
        for opening in history.openings[self._rounds :]:
            if self._rounds:
                self._enter(history, False, int(opening["moves"][0]), seat)
            self._states, self._rounds = copied(opening), self._rounds + 1
            self._enter(history, True, self._moves, seat)
        if self._moves < len(history.moves):
            self._enter(history, False, len(history.moves), seat)

    def _enter(self, history: _History, is_opening: bool, end: int, seat: int) -> None:
        if end == self._moves + 1 and not history.rolls:
            moves, rolls = np.array(history.moves[end - 1][2:], _WORD), _NO_ROLLS
        elif end == self._moves:
            moves, rolls = NOTHING_PLAYED
        else:
            moves, rolls = history.packed(range(self._moves, end), history.rolls)
        kernel, self._moves = self._game._kernel, end
        kernel.drivers.retrace_table(
            self._states, kernel.rules, is_opening, moves, rolls, self._arrays, 0, seat, self._words
        )


def _blank_arrays(game: LoadedGame, window: int) -> JournalArrays:
    """Kept with the game, as making them takes as long as ten moves."""
    known, bits = game._blank_journals, (window - 1).bit_length()
    if bits not in known:
        known[bits] = Journal(game, 1, 1 << bits, keeps_moves=False).arrays
    return known[bits]

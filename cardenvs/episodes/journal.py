"""What a batch keeps besides its tables, if asked: events, moves, outcomes, deals and starts."""

from __future__ import annotations

import copy
from collections.abc import Callable, Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from cardenvs.compiler.records import copied
from cardenvs.compiler.simd import LANES
from cardenvs.engine.copies import episode_number, renumber
from cardenvs.engine.journal import DEALT, TRACK, UNKNOWN, JournalArrays
from cardenvs.engine.loaded import LoadedGame
from cardenvs.engine.observed_events import OBSERVED_EVENTS
from cardenvs.support.arrays import Bools, Bytes, Floats, Ints, Records, Words
from cardenvs.support.memory import check_fits

MAX_TABLES = 2**31 - 1

_FEWEST_MOVES = 128  # that a row has room for
_MOVES_COPIED_AT_A_TIME = 2**24  # so that Ctrl-C gets through
_WORDS_A_PAGE = 1024
NOTHING_PLAYED = np.empty(0, np.int32), np.empty(0, np.int8)  # no moves, and no rolls


def bytes_needed(game: LoadedGame, size: int) -> int:
    """For the tables, and for two steps: a loop holds one while it makes the next."""
    step = game.observation_size + game.num_actions + 8 * game.num_players + 25
    return size * (game.spec.state_dtype.itemsize + 2 * step)


def _check_room(game: LoadedGame, size: int, each: int, window: int) -> None:
    """With the batch and the events of two steps, of which none may have been written yet."""
    needed = bytes_needed(game, size) + size * (each + 2 * window * game.event_size)
    check_fits(f"the records, steps, events and moves of {size:,} tables", needed)


def _claim(words: Words) -> None:
    """Memory counts as free until it is written to, so a later check would hand it out again."""
    words.reshape(-1)[::_WORDS_A_PAGE] = 0


def _blank_moves(length: int, tables: int) -> Words:
    # One cache line more, or a table's moves would all compete for one place in the cache.
    return np.empty((length, tables + 16), np.int32)


def as_words(events: Bytes) -> Words:
    """(tables, window): a view with a word for each event, as the drivers write them."""
    return np.ndarray(events.shape[:2], np.int32, events)


class _Starts(Protocol):
    """As `starts.Starts`, whose tables have journals in their turn."""

    tables: list[Any]
    states: Records
    earlier_moves: Floats

    def journal(self, window: int) -> Journal: ...


class Journal:
    """The arrays of `engine.journal`, with room made in them as it is needed.

    Unlike a `History`, it is of many tables, kernels write it, and each part is optional.
    A move is never overwritten: a full array gives way to a new one. So a turn can keep the
    history of its tables without copying it.
    """

    def __init__(
        self,
        game: LoadedGame,
        size: int,
        window: int = 0,
        starts: _Starts | None = None,
        *,
        keeps_moves: bool | None = None,
        keeps_outcomes: bool = False,
    ) -> None:
        """By default it keeps the moves if it keeps events."""
        self.game, self.window, self.starts = game, window, starts
        self.keeps_moves = window > 0 if keeps_moves is None else keeps_moves
        capacity = max(1 << (window - 1).bit_length(), LANES) if window else 0
        is_observed = window and game.spec.events is OBSERVED_EVENTS
        forms = (
            (game.num_players * (LANES + capacity) * (window > 0), np.int32),
            (2 * game.observation_size * is_observed, np.int8),
            (game.num_rounds * game.num_players * len(game.outcome_fields) * keeps_outcomes, float),
        )
        each = TRACK.itemsize + sum(width * np.dtype(kind).itemsize for width, kind in forms)
        _check_room(game, size, each + 4 * _FEWEST_MOVES * self.keeps_moves, window)
        moves = _blank_moves(_FEWEST_MOVES * self.keeps_moves, size)
        tracks = np.zeros(size, TRACK)
        rings, spare, outcomes = (np.zeros((size, width), kind) for width, kind in forms)
        _claim(rings)
        tracks["start"] = DEALT
        decks = np.empty((0, len(game.deck)), np.int8)
        first = (decks, game.kernel.blank_records(0), tracks[:0].copy(), rings[:0].copy())
        if starts:
            told = starts.journal(window).arrays
            first = told.decks, starts.states, told.tracks, told.rings
        kept = tracks, rings, spare, outcomes, moves, *first
        self.arrays: JournalArrays = JournalArrays(*kept, capacity, False)
        self.first_decks: dict[int, Sequence[int]] = {}  # by row: a first deal that was given
        self._room = 0  # the moves that every row is known to have room for
        # The seats to act and their events, as the last step wrote them, until they are handed out.
        self.unread: tuple[bytes, Bytes] | None = None
        # By row: the table that a turn last made from these moves, for the next to go on from.
        self.replayed: dict[int, Any] = {}

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"replayed": {}}

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Some picklers, such as Ray's, hand back arrays that are shared and read-only.
        parts = (np.require(p, requirements="W") if np.ndim(p) else p for p in state["arrays"])
        vars(self).update(state, arrays=JournalArrays(*parts), unread=None)

    # For the drivers.

    def for_a_move(self) -> JournalArrays:
        """The arrays, with room for a move at each table."""
        self.unread = None
        if self.keeps_moves:
            self._room = (self._room or self._make_room()) - 1
        return self.arrays

    def for_a_run(self) -> JournalArrays:
        """The same, for a driver that makes many moves and stops at a full row."""
        self.for_a_move()
        self._room = 0
        return self.arrays

    def for_a_restart(self, rows: Bools) -> JournalArrays:
        self.unread = None
        if self.first_decks:
            self.first_decks = {n: deck for n, deck in self.first_decks.items() if not rows[n]}
        return self.arrays

    # Reading it.

    def events(self, rows: Ints, seats: Ints, window: int) -> Bytes:
        out = np.empty((len(rows), window, self.game.event_size), np.int8)
        if out.size:
            arguments = self.arrays, rows, seats.astype(np.int64), as_words(out)
            self.game.kernel.drivers.latest_events(0, len(rows), *arguments)
        return out

    def hand_out(self, seats: object) -> Bytes | None:
        """The events that the last step wrote, if they are still unread and of these seats."""
        if not self.unread:
            return None
        players, events = self.unread
        is_like = isinstance(seats, np.ndarray) and (seats.ndim, seats.dtype) == (1, np.int64)
        if seats is None or (is_like and np.asarray(seats).tobytes() == players):
            self.unread = None
            return events
        return None

    def all_moves(self) -> tuple[Words, Words]:
        """Each row's episode in turn, as `engine.journal` packs moves, and how many each has."""
        began, cursor = self.arrays.tracks["began"], self.arrays.tracks["cursor"]
        places = np.arange(cursor.max())
        is_made = (began[:, None] <= places) & (places < cursor[:, None])
        return self.arrays.moves[: len(places), : len(cursor)].T[is_made], cursor - began

    def at_start(self, field: str) -> NDArray[Any]:
        """A field of each table's record as its episode began, if that is 0 in a new one."""
        starts = self.arrays.tracks["start"]
        if not self.starts:
            return np.zeros(len(starts), self.game.spec.state_dtype[field])
        values: NDArray[Any] = self.starts.states[field][
            np.where(starts < 0, UNKNOWN - starts, starts)
        ]
        return values

    def outcomes(self, replay_of: Ints | None = None) -> Floats:
        """(tables, rounds, seats, `game.outcome_fields`). Only rounds played here have any.

        With `replay_of`, consecutive tables count as one, and it says which of them has each seat.
        """
        game, arrays, players = self.game, self.arrays, self.game.num_players
        sheets = arrays.outcomes.reshape(len(arrays.tracks), game.num_rounds, players, -1)
        replays = 1 if replay_of is None else replay_of.max() + 1
        if replay_of is not None:
            sheets = sheets.reshape(-1, replays, *sheets.shape[1:])[:, replay_of, :, range(players)]
            sheets = sheets.transpose(1, 2, 0, 3)
        else:
            sheets = sheets.copy()
        sheets[:, 1:, :, -1] -= sheets[:, :-1, :, -1].copy()
        if self.starts:
            starts = arrays.tracks["start"][::replays]
            first = np.arange(len(sheets)), self.starts.states["round"][starts]
            lengths = sheets[*first, :, -1] - self.starts.earlier_moves[starts, None]
            sheets[*first, :, -1] = np.maximum(lengths, -1)
        return sheets

    # Following what happens to the batch.

    def take(self, rows: Ints) -> Journal:
        twin, arrays = copy.copy(self), self.arrays
        twin.unread = None
        each = sum(part[:1].nbytes for part in arrays[:4]) + 4 * len(arrays.moves)
        _check_room(self.game, len(rows), each, self.window)
        names = ("tracks", "rings", "spare", "outcomes")
        taken = {name: getattr(arrays, name).take(rows, axis=0) for name in names}
        twin.arrays = arrays._replace(**taken, moves=arrays.moves.take(rows, axis=1))
        decks = enumerate(map(self.first_decks.get, rows.tolist() if self.first_decks else ()))
        twin.first_decks = {row: deck for row, deck in decks if deck}
        return twin

    def converted(self, convert: Callable[[Any], Any]) -> Journal:
        """A twin with each array converted, as for the GPU. There only kernels can use them."""
        twin = object.__new__(Journal)
        parts = (part if isinstance(part, int) else convert(part) for part in self.arrays)
        vars(twin).update(vars(self), arrays=JournalArrays._make(parts), unread=None, replayed={})
        return twin

    def for_one_round(self) -> Journal:
        """A copy for tables that play their round out with chance of their own."""
        twin = self.take(np.arange(len(self.arrays.tracks)))
        twin.arrays = twin.arrays._replace(ends_with_round=True)
        twin._forget_moves(np.ones(len(twin.arrays.tracks), np.bool_))
        return twin

    def take_starts_in_turn(self, first_table: int) -> None:
        if self.starts:
            rows = first_table + np.arange(len(self.arrays.tracks))
            self.arrays.tracks["start"] = rows % len(self.starts.tables)

    def take_over(self, old: Journal, states: Records) -> None:
        """From one that kept no moves, and either no events or as many as this one."""
        self.arrays = arrays = self.arrays._replace(decks=old.arrays.decks)
        tracks, is_new = arrays.tracks, old.is_unplayed(states)
        tracks[:] = old.arrays.tracks
        if old.window:
            arrays.rings[:] = old.arrays.rings
        elif self.starts:
            numbers = np.maximum(tracks["start"], 0)
            tracks["told"] = arrays.start_tracks["told"][numbers] * is_new[:, None]
            arrays.rings[:] = arrays.start_rings[numbers]
        else:
            for row in np.flatnonzero(is_new).tolist():
                self._tell_deal(row, states[row : row + 1])
        if not self.starts:  # a replay has nothing but the key to deal from
            is_new = self._is_dealt_by_its_key(states) & (tracks["chosen_rounds"] == 0)
        self._forget_moves(~is_new)

    def is_unplayed(self, states: Records) -> Bools:
        """Whether each table still stands where its episode began."""
        is_known = self.arrays.tracks["start"] >= DEALT
        return np.asarray(is_known & (states["moves"] == self.at_start("moves")))

    def forget_chosen_deals(self) -> None:
        self.arrays.tracks["chosen_rounds"] = 0

    def keep_only(self, seats: Ints, rows: Bools) -> None:
        """At these rows, forget the moves, and the events of all but one seat."""
        told, self.unread = self.arrays.tracks["told"], None
        told *= ~rows[:, None] | (np.arange(told.shape[1]) == seats[:, None])
        self._forget_moves(rows)

    def _forget_moves(self, rows: Bools) -> None:
        starts = self.arrays.tracks["start"]
        starts[:] = np.where(rows & (starts >= DEALT), UNKNOWN - np.maximum(starts, 0), starts)

    def remember(self, seats: Ints, events: Bytes) -> None:
        """Give a seat at each table these events, as `events` returns them."""
        arrays, rows = self.arrays, np.arange(len(seats))
        rings = arrays.rings.reshape(len(rows), self.game.num_players, -1)
        # Rows of zeros count as events here, as they read the same.
        rings[rows, seats, LANES : LANES + self.window] = as_words(events)
        rings[rows, seats, :LANES] = rings[rows, seats, -LANES:]
        arrays.tracks["told"][rows, seats] = self.window

    def note_deck(self, row: int, states: Records, deck: Sequence[int]) -> None:
        """A table that has not moved was dealt this deck in place of its own."""
        self.first_decks = self.first_decks | {row: deck}
        self._tell_deal(row, states)

    def _tell_deal(self, row: int, states: Records) -> None:
        self.arrays.tracks["told"][row], self.unread = 0, None
        kernel, no_events = self.game.kernel, (0, NOTHING_PLAYED[0])
        kernel.drivers.retrace_table(
            states, kernel.rules, True, *NOTHING_PLAYED, self.arrays, row, *no_events
        )

    def _is_dealt_by_its_key(self, states: Records) -> Bools:
        """If not, a table has moved, or its cards were chosen or resampled."""
        game, plain = self.game, copied(states)
        renumber(plain, episode_number(plain["episode"]))
        again, everywhere = copied(plain), np.ones(len(states), np.bool_)
        game.kernel.drivers.restart(0, len(states), again, game.kernel.rules, everywhere, 0)
        is_same = again.view(np.uint8) == plain.view(np.uint8)
        return np.asarray(is_same.reshape(len(states), -1).all(axis=1))

    def _make_room(self) -> int:
        arrays, cursors = self.arrays, self.arrays.tracks["cursor"].copy()
        if cursors.max() < len(arrays.moves):
            return len(arrays.moves) - int(cursors.max())
        lengths, tracks = cursors - arrays.tracks["began"], arrays.tracks.copy()
        longest = int(lengths.max())
        length = max(2 * longest, _FEWEST_MOVES)
        check_fits(
            "with events or a history, a batch keeps each episode's moves. One has reached "
            f"{longest:,}, and room for more at all {len(tracks):,} tables",
            4 * length * len(tracks),
        )
        _claim(moves := _blank_moves(length, len(tracks)))
        lines = max(_MOVES_COPIED_AT_A_TIME // len(tracks), 1)
        for at in range(0, longest, lines):
            part = moves[at : min(at + lines, longest)]
            self.game.kernel.drivers.keep_moves(cursors, arrays.moves, longest - at, part)
        tracks["began"], tracks["cursor"] = longest - lengths, longest
        self.arrays, self.replayed = arrays._replace(tracks=tracks, moves=moves), {}
        return len(moves) - longest

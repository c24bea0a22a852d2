"""What a batch keeps besides its tables, if asked: events, moves, outcomes, deals and starts."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from cardenvs.compiler.records import copied
from cardenvs.compiler.simd import LANES
from cardenvs.engine.copies import episode_number, renumber
from cardenvs.engine.events import checked_window as checked_window
from cardenvs.engine.journal import DEALT, TRACK, UNKNOWN, Books
from cardenvs.engine.observed_events import OBSERVED_EVENTS
from cardenvs.play.pasts import BatchPast
from cardenvs.play.step import bytes_needed
from cardenvs.support.arrays import Bools, Bytes, Floats, Ints, Records, Words
from cardenvs.support.checks import whole_number
from cardenvs.support.memory import check_fits

if TYPE_CHECKING:
    from cardenvs.play.game import Game
    from cardenvs.play.starts import Starts
    from cardenvs.play.table import Table

MAX_TABLES = 2**31 - 1

_FEWEST_MOVES = 128  # that a row has room for
_MOVES_COPIED_AT_A_TIME = 2**24  # so that Ctrl-C gets through
_WORDS_A_PAGE = 1024
_NOTHING_PLAYED = np.empty(0, np.int32), np.empty(0, np.int8)  # no moves, and no rolls


def coming_deals(table: Table) -> list[Sequence[int]]:
    """The deck orders that it was given for the rounds after the one in play."""
    return table._deals[table._round + 1 :]


def _check_room(game: Game, size: int, each: int, window: int) -> None:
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


class Journal:
    """The arrays of `engine.journal`, with room made in them as it is needed.

    A move is never overwritten: a full array gives way to a new one. So a turn can keep the
    history of its tables without copying it.
    """

    def __init__(
        self,
        game: Game,
        size: int,
        window: int = 0,
        starts: Starts | None = None,
        *,
        keeps_moves: bool | None = None,
        keeps_outcomes: bool = False,
    ) -> None:
        """By default it keeps the moves if it keeps events."""
        self.game, self.window, self.starts = game, window, starts
        self.keeps_moves = window > 0 if keeps_moves is None else keeps_moves
        capacity = max(1 << (window - 1).bit_length(), LANES) if window else 0
        is_observed = window and game._spec.events is OBSERVED_EVENTS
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
        first = (decks, game._blank_states(0), tracks[:0].copy(), rings[:0].copy())
        if starts:
            told = starts.journal(window).books
            first = told.decks, starts.states, told.tracks, told.rings
        arrays = tracks, rings, spare, outcomes, moves, *first
        self.books: Books = Books(*arrays, capacity, False)
        self._decks: dict[int, Sequence[int]] = {}  # by row: a first deal that was given
        self._room = 0  # the moves that every row is known to have room for
        # The seats to act and their events, as the last step wrote them, until they are handed out.
        self.unread: tuple[bytes, Bytes] | None = None

    @classmethod
    def if_needed(cls, game: Game, size: int, events: int, starts: Starts | None) -> Journal | None:
        size, window = whole_number("size", size, 1, MAX_TABLES), checked_window(events)
        return cls(game, size, window, starts) if window or starts else None

    @classmethod
    def of_tables(cls, game: Game, tables: Sequence[Table], window: int) -> Journal:
        """With a row for each, which holds the seats' events and chosen deals, but no moves."""
        journal = cls(game, len(tables), window, keeps_moves=False)
        tracks, decks = journal.books.tracks, list[Sequence[int]]()
        for row, table in enumerate(tables):
            if coming := coming_deals(table):
                decks += coming
                tracks["chosen_rounds"][row] = len(table._deals)
                tracks["decks_at"][row] = len(decks) - len(table._deals)
        orders = np.array(decks, np.int8).reshape(len(decks), len(game.deck))
        journal.books = journal.books._replace(decks=orders)
        for seat in range(game.num_players) if window else ():
            events = np.stack([table._history.events(seat, window) for table in tables])
            journal.remember(np.full(len(tables), seat), events)
        return journal

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Some picklers, such as Ray's, hand back arrays that are shared and read-only.
        parts = (np.require(p, requirements="W") if np.ndim(p) else p for p in state["books"])
        vars(self).update(state, books=Books(*parts), unread=None)

    # For the drivers.

    def for_a_move(self) -> Books:
        """The books, with room for a move at each table."""
        self.unread = None
        if self.keeps_moves:
            self._room = (self._room or self._make_room()) - 1
        return self.books

    def for_a_run(self) -> Books:
        """The same, for a driver that makes many moves and stops at a full row."""
        self.for_a_move()
        self._room = 0
        return self.books

    def for_a_restart(self, rows: Bools) -> Books:
        self.unread = None
        if self._decks:
            self._decks = {row: deck for row, deck in self._decks.items() if not rows[row]}
        return self.books

    # Reading it.

    def events(self, rows: Ints, seats: Ints, window: int) -> Bytes:
        out = np.empty((len(rows), window, self.game.event_size), np.int8)
        if out.size:
            arguments = self.books, rows, seats.astype(np.int64), as_words(out)
            self.game._engine.latest_events(0, len(rows), *arguments)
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

    def past(self, rows: Ints, seats: Ints) -> BatchPast:
        """A snapshot for a turn."""
        events, tracks = self.events(rows, seats, self.window), self.books.tracks.take(rows)
        if not self.keeps_moves:
            tracks["start"] = UNKNOWN
        moves, tables = self.books.moves, self.starts.tables if self.starts else []
        return BatchPast(events, self.game, rows.copy(), tracks, moves, tables, self._decks)

    def all_moves(self) -> tuple[Words, Words]:
        """Each row's episode in turn, as `engine.journal` packs moves, and how many each has."""
        began, cursor = self.books.tracks["began"], self.books.tracks["cursor"]
        places = np.arange(cursor.max())
        is_made = (began[:, None] <= places) & (places < cursor[:, None])
        return self.books.moves[: len(places), : len(cursor)].T[is_made], cursor - began

    def at_start(self, field: str) -> NDArray[Any]:
        """A field of each table's record as its episode began, if that is 0 in a new one."""
        starts = self.books.tracks["start"]
        if not self.starts:
            return np.zeros(len(starts), self.game._state_dtype[field])
        values: NDArray[Any] = self.starts.states[field][
            np.where(starts < 0, UNKNOWN - starts, starts)
        ]
        return values

    def outcomes(self, *, in_turn: bool = False) -> Floats:
        """(tables, rounds, seats, `game.outcome_fields`). Only rounds played here have any.

        `in_turn` takes as many tables as there are seats for one: seat 0 of the first, and so on.
        """
        game, books, players = self.game, self.books, self.game.num_players
        sheets = books.outcomes.reshape(len(books.tracks), game.num_rounds, players, -1)
        if in_turn:
            seats = np.arange(players)
            sheets = sheets.reshape(-1, players, *sheets.shape[1:])[:, seats, :, seats]
            sheets = sheets.transpose(1, 2, 0, 3)
        else:
            sheets = sheets.copy()
        sheets[:, 1:, :, -1] -= sheets[:, :-1, :, -1].copy()
        if self.starts:
            starts = books.tracks["start"][:: players if in_turn else 1]
            first = np.arange(len(sheets)), self.starts.states["round"][starts]
            lengths = sheets[*first, :, -1] - self.starts.earlier_moves[starts, None]
            sheets[*first, :, -1] = np.maximum(lengths, -1)
        return sheets

    # Following what happens to the batch.

    def take(self, rows: Ints) -> Journal:
        twin, books = copy.copy(self), self.books
        twin.unread = None
        each = sum(part[:1].nbytes for part in books[:4]) + 4 * len(books.moves)
        _check_room(self.game, len(rows), each, self.window)
        names = ("tracks", "rings", "spare", "outcomes")
        taken = {name: getattr(books, name).take(rows, axis=0) for name in names}
        twin.books = books._replace(**taken, moves=books.moves.take(rows, axis=1))
        decks = enumerate(map(self._decks.get, rows.tolist() if self._decks else ()))
        twin._decks = {row: deck for row, deck in decks if deck}
        return twin

    def for_one_round(self) -> Journal:
        """A copy for tables that play their round out with chance of their own."""
        twin = self.take(np.arange(len(self.books.tracks)))
        twin.books = twin.books._replace(ends_with_round=True)
        twin._forget_moves(np.ones(len(twin.books.tracks), np.bool_))
        return twin

    def take_starts_in_turn(self, first_table: int) -> None:
        if self.starts:
            rows = first_table + np.arange(len(self.books.tracks))
            self.books.tracks["start"] = rows % len(self.starts)

    def take_over(self, old: Journal, states: Records) -> None:
        """From one that kept no moves, and either no events or as many as this one."""
        self.books = books = self.books._replace(decks=old.books.decks)
        tracks, is_new = books.tracks, old.is_unplayed(states)
        tracks[:] = old.books.tracks
        if old.window:
            books.rings[:] = old.books.rings
        elif self.starts:
            numbers = np.maximum(tracks["start"], 0)
            tracks["told"] = books.start_tracks["told"][numbers] * is_new[:, None]
            books.rings[:] = books.start_rings[numbers]
        else:
            for row in np.flatnonzero(is_new).tolist():
                self._tell_deal(row, states[row : row + 1])
        if not self.starts:  # a replay has nothing but the key to deal from
            is_new = self._is_dealt_by_its_key(states) & (tracks["chosen_rounds"] == 0)
        self._forget_moves(~is_new)

    def is_unplayed(self, states: Records) -> Bools:
        """Whether each table still stands where its episode began."""
        is_known = self.books.tracks["start"] >= DEALT
        return np.asarray(is_known & (states["moves"] == self.at_start("moves")))

    def forget_chosen_deals(self) -> None:
        self.books.tracks["chosen_rounds"] = 0

    def keep_only(self, seats: Ints, rows: Bools) -> None:
        """At these rows, forget the moves, and the events of all but one seat."""
        told, self.unread = self.books.tracks["told"], None
        told *= ~rows[:, None] | (np.arange(told.shape[1]) == seats[:, None])
        self._forget_moves(rows)

    def _forget_moves(self, rows: Bools) -> None:
        starts = self.books.tracks["start"]
        starts[:] = np.where(rows & (starts >= DEALT), UNKNOWN - np.maximum(starts, 0), starts)

    def remember(self, seats: Ints, events: Bytes) -> None:
        """Give a seat at each table these events, as `events` returns them."""
        books, rows = self.books, np.arange(len(seats))
        rings = books.rings.reshape(len(rows), self.game.num_players, -1)
        # Rows of zeros count as events here, as they read the same.
        rings[rows, seats, LANES : LANES + self.window] = as_words(events)
        rings[rows, seats, :LANES] = rings[rows, seats, -LANES:]
        books.tracks["told"][rows, seats] = self.window

    def note_deck(self, row: int, states: Records, deck: Sequence[int]) -> None:
        """A table that has not moved was dealt this deck in place of its own."""
        self._decks = self._decks | {row: deck}
        self._tell_deal(row, states)

    def _tell_deal(self, row: int, states: Records) -> None:
        self.books.tracks["told"][row], self.unread = 0, None
        self.game._engine.retrace(
            states, self.game._rules_record, True, *_NOTHING_PLAYED, self.books, row
        )

    def _is_dealt_by_its_key(self, states: Records) -> Bools:
        """If not, a table has moved, or its cards were chosen or resampled."""
        game, plain = self.game, copied(states)
        renumber(plain, episode_number(plain["episode"]))
        again, everywhere = copied(plain), np.ones(len(states), np.bool_)
        game._engine.restart(0, len(states), again, game._rules_record, everywhere, 0)
        is_same = again.view(np.uint8) == plain.view(np.uint8)
        return np.asarray(is_same.reshape(len(states), -1).all(axis=1))

    def _make_room(self) -> int:
        books, cursors = self.books, self.books.tracks["cursor"].copy()
        if cursors.max() < len(books.moves):
            return len(books.moves) - int(cursors.max())
        lengths, tracks = cursors - books.tracks["began"], books.tracks.copy()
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
            self.game._engine.keep_moves(cursors, books.moves, longest - at, part)
        tracks["began"], tracks["cursor"] = longest - lengths, longest
        self.books = books._replace(tracks=tracks, moves=moves)
        return len(moves) - longest

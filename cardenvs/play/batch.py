"""Many games, stepped together."""

from __future__ import annotations

import copy
from collections import defaultdict
from collections.abc import Callable
from operator import call
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from cardenvs.compiler.interpreter import IS_INTERPRETED
from cardenvs.engine import chance
from cardenvs.engine.contract import NOBODY
from cardenvs.engine.drivers import ALL_LEGAL, MOVES_AT_A_TIME
from cardenvs.engine.fitting import Stepper, stepper_of
from cardenvs.engine.thread_pool import Backoff, share_out
from cardenvs.episodes.journal import MAX_TABLES, Journal, as_words, bytes_needed
from cardenvs.errors import IllegalAction, illegal_action
from cardenvs.play.hooks import hook
from cardenvs.play.raw_batch import RawBatch
from cardenvs.play.step import Form, Step, arrays_of, check_step, step_forms
from cardenvs.play.turn import Turn
from cardenvs.play.turn_sources import source_of
from cardenvs.support import checks
from cardenvs.support.arrays import Bools, Bytes, Floats, Ints, Records
from cardenvs.support.guards import exclusive, fixed
from cardenvs.support.lazy import lazy
from cardenvs.support.memory import check_fits, supply_of
from cardenvs.support.threads import MAX_THREADS, usable_cores

if TYPE_CHECKING:
    from cardenvs.play.game import Game

# The fewest rows that repay a thread. The quick parts of a step are shared out like the step
# itself, so that each table stays in the cache of one core.
_ROWS_A_THREAD = 512
_ROWS_A_THREAD_BY_DRIVER = dict.fromkeys(
    ("some_playouts", "some_journal_playouts", "some_evaluate", "resample"), 64
)


class Batch:
    """Many tables of one game, stepped together in compiled code.

    Made by `Game.batch` and `Game.batch_from`. `len(batch)` is the number of tables. One whose
    episode ends is dealt anew in the same step, unless it was made without `autoreset`.

    The arrays that it returns are yours, and change only if you pass them back as `out`. It serves
    one call at a time: a second thread that calls it meanwhile gets a `RuntimeError`.

    Attributes:
        game: The game that is being played.
        device (str): Where the tables lie: `"cpu"` or `"cuda"`.
    """

    game: Game = fixed()
    device = "cpu"
    _journal: Journal | None

    def __init__(
        self,
        game: Game,
        size: int,
        seed: int | None,
        threads: int = 1,
        first_table: int = 0,
        *,
        autoreset: bool = True,
        journal: Journal | None = None,
    ) -> None:
        size = checks.whole_number("size", size, 1, MAX_TABLES)
        self.game = game
        self._threads = checks.whole_number("threads", threads, 1, MAX_THREADS)
        self._check_room(size)
        self._autoreset, self._journal = autoreset, self._own_journal(journal)
        self._states = self._blank_states(size)
        self._start(chance.checked_seed(seed), first_table)

    @staticmethod
    def from_records(game: Game, records: Records, journal: Journal | None = None) -> Batch:
        """Make a batch of a `game`'s very `records` and their `journal`, without `autoreset`."""
        if journal and (journal.game, len(journal.arrays.tracks)) != (game, len(records)):
            raise ValueError("the journal must be of this game, with a row for each record")
        batch = Batch(game, 1, 0)
        batch._adopt(game.kernel.checked(records), False, journal)
        return batch

    def __len__(self) -> int:
        return len(self._states)

    @property
    def autoreset(self) -> bool:
        """Whether a table is dealt anew when its episode ends."""
        return self._autoreset

    @property
    def done(self) -> Bools:
        """Whether each table is finished, which needs a batch without `autoreset`."""
        return np.asarray(self._on_host()["player"] == NOBODY)

    @property
    def returns(self) -> Floats:
        """The sum of each seat's rewards so far in each table's episode."""
        return np.array(self._on_host()["returns"][:, : self.game.num_players])

    @property
    def records(self) -> Records:
        """Its own state records, with all cards, for kernels. From a GPU they are a copy."""
        return self._on_host()

    @property
    def raw(self) -> RawBatch:
        """Its low-level side, for a loop that needs no `Step`."""
        return RawBatch(self)

    @exclusive
    def reset(
        self, seed: int | None = None, *, out: Step | None = None, rows: ArrayLike | None = None
    ) -> Step:
        """Begin a new episode at every table, or at some.

        A batch from `Game.batch` is already dealt, and its first reset keeps those cards unless it
        has played.

        Args:
            seed: Begins episode 0 of this seed. Without one, each table begins its next episode.
            out: An earlier `Step` whose arrays to overwrite, in place of fresh ones.
            rows: Only these tables begin their next episode, such as `step.terminated`. It is a
                bool mask or indices, and does not go with a seed.

        Returns:
            All tables, of which those that were reset stand before their first move.

        Raises:
            ValueError: If the seed is negative or comes with `rows`, a row does not exist, or
                `out` has the wrong shape or is not writable.
            TypeError: If the seed is no integer, or `out` is no `Step` of the right types.
        """
        out = self._output(out)
        if rows is not None:
            if seed is not None:
                raise ValueError("a seed begins all tables anew, so it does not go with rows")
            self._restart(np.bincount(self._chosen(rows), minlength=len(self)) > 0, 1)
        elif seed is not None:
            self._start(chance.checked_seed(seed), 0)
        elif not self._untouched:
            self._restart(self._all_rows, 1)
        return self._step(np.zeros(len(self), np.int64), np.zeros(len(self), np.bool_), out)

    @exclusive
    def step(
        self, actions: ArrayLike, *, active: ArrayLike | None = None, out: Step | None = None
    ) -> Step:
        """Play an action at each table, for whichever seat is to act there.

        Args:
            actions: An action id for each table, as a list or an array of any integer type.
            active: A bool for each table, which says whether it moves. The others stand still,
                whatever their entry in `actions`. By default all move.
            out: An earlier `Step` whose arrays to overwrite, in place of fresh ones.

        Returns:
            The tables after the move. Where an episode ended, the observation is already the
            next one's.

        Raises:
            IllegalAction: If an active table's action is illegal. No table has moved then.
            TypeError: If an array has the wrong type, or `out` is no `Step`.
            ValueError: If an array has the wrong shape, or `out` cannot be written into.
            MemoryError: If a batch with `events` has no room for another move. None is made then.
        """
        active = self._all_rows if active is None else checks.flags("active", active, len(self))
        out = self._output(out)
        return self._step(self._legal(actions, active), active, out)

    @exclusive
    def random_actions(self) -> Ints:
        """Return a uniformly random legal action for each table, drawn anew at each call.

        The batch's seed fixes the draws. A table that stays finished gets -1.
        """
        out = self._supplies["player"]()
        self._run("random_actions", *self._next_stream(), out)
        return out

    @exclusive
    def playouts(self) -> int:
        """Play every table to the end of its episode at random, and deal anew as `step` does.

        After Ctrl-C or an error, each table stands where it had got to, and can be played on.

        Returns:
            The number of decisions that were made. For the rewards of random play, see `evaluate`.

        Raises:
            MemoryError: If a batch with `events` has no room for the moves.
        """
        self._untouched = False
        arguments = self._options, *self._next_stream()
        if not self._journal:
            return self._run_long("playouts", *arguments, self._autoreset)
        decisions = 0
        try:
            while not self.done.all():
                arrays = self._journal.for_a_run()
                decisions += self._run_long("journal_playouts", *arguments, arrays)
        finally:
            if self._autoreset:
                self._restart(self.done, 1)
        return decisions

    @exclusive
    def observe(self, seats: ArrayLike) -> Bytes:
        """Return what a seat knows at each table, whether or not it is to act.

        Args:
            seats: One seat for all tables, or one for each.

        Returns:
            An int8 array with a row for each table, laid out as `game.layout`.

        Raises:
            ValueError: If a seat does not exist, or there is not one for each table.
            TypeError: If the seats are not integers.
        """
        seats = self._seats(seats)
        out = self._supplies["observation"]()
        self._run("observe", self._options, seats, out)
        return out

    @exclusive
    def events(self, seats: ArrayLike | None = None) -> Bytes:
        """Return the latest things that a seat has seen in each table's episode.

        Args:
            seats: One seat for all tables, or one for each, such as `step.player`. By default it
                is the seat to act. The seat -1, of a finished table, gets zeros.

        Returns:
            An int8 array of shape (tables, events, `game.event_size`). The latest event is last,
            and rows of zeros stand in front if there are too few.

        Raises:
            ValueError: If the batch was made without `events`, a seat does not exist, or there is
                not one for each table.
            TypeError: If the seats are not integers.
        """
        return self._latest_events(self._journal_of_events(), seats)

    @exclusive
    def state(self) -> Bytes:
        """Return all cards of each table's round, for a critic.

        Returns:
            An int8 array with a row for each table, laid out as `game.state_layout`. Seats count
            from the table's seat to act.
        """
        out = self._full_views()
        self._run("full_views", self._options, out)
        return out

    @exclusive
    def resample(self, seats: ArrayLike, seed: int | None = None) -> None:
        """Draw anew, in place, the cards that a seat cannot see, and the coming deals.

        Each table gets a draw of its own, as from `Table.resample` but without a history. The seat
        keeps its `events`. The others' would tell of the true cards, so they begin anew.

        Args:
            seats: The seat whose knowledge is kept: one for all tables, or one for each.
            seed: Fixes the draws. `None` draws a seed.

        Raises:
            ValueError: If a seat does not exist, there is not one for each table, or the game
                cannot resample.
            TypeError: If the seats are not integers.
        """
        self.game.spec.require("resample")
        key = chance.stream_key(chance.checked_seed(seed), chance.RESAMPLING)
        chosen = self._seats(seats)
        if self._journal:
            self._journal.keep_only(chosen, self._states["player"] != NOBODY)
            self._journal.forget_chosen_deals()
        self._run("resample", self._options, chosen, key)
        self._untouched = False

    @exclusive
    def evaluate(self, seed: int | None = None, *, agent: Any = None) -> Floats:
        """Play each table's round out once, on a copy. The batch does not change.

        It plays with the cards as they lie, so a search must `resample` first.

        Args:
            seed: Fixes the chance in play, and that of agents given by name. `None` draws a seed.
            agent: Who plays all seats, as `cardagents.make` takes it, or a list with one for each
                seat. By default the play is random.

        Returns:
            What that round pays, with a row for each table and a column for each seat. A finished
            table has zeros.

        Raises:
            ValueError: If an agent is unknown, or the list does not fit the seats.
            IllegalAction: If an agent chooses an illegal action.
        """
        seed = chance.checked_seed(seed)
        key = chance.stream_key(seed, chance.EVALUATION)
        if agent is not None:
            return self._played_out(agent, seed, key)
        out = self._supplies["rewards"]()
        arguments = self._options, key, out
        copy.copy(self)._run_long("evaluate", *arguments)
        return out

    @exclusive
    def turn(self, rows: ArrayLike | None = None) -> Turn:
        """Return the pending decisions at some tables, in the form that an agent takes.

        Args:
            rows: The tables, as indices or as a bool mask. By default all.

        Returns:
            A snapshot for `Agent.act_batch`.

        Raises:
            ValueError: If a row does not exist or is finished, or the mask has the wrong length.
            TypeError: If the rows are neither integers nor bools.
        """
        chosen = np.arange(len(self), dtype=np.int64) if rows is None else self._chosen(rows)
        states = self._on_host()
        source = source_of(self.game, self._journal_on_host(), chosen, states["player"][chosen])
        return Turn(self.game, states, chosen, source)

    @exclusive
    def take(self, rows: ArrayLike) -> Self:
        """Copy some tables into a new batch.

        Args:
            rows: The tables, as indices, which may repeat, or as a bool mask.

        Returns:
            The new batch. Each copy has the same hidden cards and coming deals as its original,
            in later episodes too. `resample` gives it others.

        Raises:
            ValueError: If no row is picked, one does not exist, or the mask has the wrong length.
            TypeError: If the rows are neither integers nor bools.
            MemoryError: If the new batch would not fit.
        """
        chosen = self._chosen(rows)
        if not len(chosen):
            raise ValueError("rows must pick at least one table")
        self._check_room(len(chosen))
        journal = self._journal_on_host()
        journal = self._own_journal(journal and journal.take(chosen))
        return self._with_tables(self._own(self._on_host().take(chosen)), journal)

    def __copy__(self) -> Self:
        return self.take(np.arange(len(self)))

    @exclusive
    def __getstate__(self) -> dict[str, Any]:
        return self._uncached() | {"_states": self._on_host(), "_journal": self._journal_on_host()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _states=self._own(state["_states"]))
        self._journal = self._own_journal(state["_journal"])

    def __repr__(self) -> str:
        return f"<Batch of {len(self):,} tables of {self.game.id}>"

    def _uncached(self) -> dict[str, Any]:
        """The attributes without the cached properties, which hold arrays for these very rows."""
        return {name: value for name, value in vars(self).items() if not hasattr(type(self), name)}

    def _adopt(self, states: Records, autoreset: bool, journal: Journal | None = None) -> None:
        self.__dict__ = self._uncached() | {"_journal": self._own_journal(journal)}
        self._states, self._autoreset, self._untouched = self._own(states), autoreset, False

    def _with_tables(self, states: Any, journal: Journal | None) -> Self:
        batch = object.__new__(type(self))
        vars(batch).update(self._uncached(), _states=states, _journal=journal)
        return batch

    def _journal_of_events(self) -> Journal:
        if not (self._journal and self._journal.window):
            raise ValueError("this batch keeps no events: make it with game.batch(..., events=64)")
        return self._journal

    def _played_out(self, agents: Any, seed: int, key: int) -> Floats:
        twin = Batch.from_records(self.game, self.records.copy(), self.raw.journal.for_one_round())
        twin._run("number_tables", key, 0)  # or the true coming rolls would show
        twin._states["acted"] = 0  # so that `Turn.first` tells an agent to begin a new memory
        before = twin.returns
        hook("opponents").play_all_seats(twin, agents, seed)
        paid: Floats = self._sent(twin.returns - before)
        return paid

    # Where the tables and arrays lie. The batch on the GPU has its own of these, and of `_run`.

    def _check_room(self, size: int) -> None:
        check_fits(f"a batch of {size:,} tables", bytes_needed(self.game, size))

    def _blank_states(self, size: int) -> Records:
        return self.game.kernel.blank_records(size)

    def _own(self, states: Records) -> Records:
        # Some picklers, such as Ray's, hand back arrays that are shared and read-only.
        return np.require(states, requirements=["O", "W"])

    def _on_host(self) -> Records:
        return self._states

    def _own_journal(self, journal: Journal | None) -> Journal | None:
        return journal

    def _journal_on_host(self) -> Journal | None:
        return self._journal

    def _latest_events(self, journal: Journal, seats: ArrayLike | None) -> Bytes:
        if (out := journal.hand_out(seats)) is not None:
            return out
        chosen = self._seats(self._states["player"] if seats is None else seats, NOBODY)
        out = self._events()
        self._share("latest_events", journal.arrays, self._numbers, chosen, as_words(out))
        return out

    def _bytes_of_tables(self) -> Any:
        return self._states.view(np.uint8).reshape(len(self), -1)

    def _sent(self, value: Any) -> Any:
        return value

    def _supply(self, shape: tuple[int, ...], dtype: DTypeLike) -> Callable[[], NDArray[Any]]:
        return supply_of(shape, dtype)

    def _start(self, seed: int, first_table: int) -> None:
        key = chance.stream_key(seed, chance.TABLES)
        self._run("number_tables", key, first_table)
        if self._journal:
            self._journal.take_starts_in_turn(first_table)
        self._restart(self._all_rows, 0)
        self._action_key = chance.stream_key(seed, chance.RANDOM_ACTIONS)
        self._random_calls = 0
        self._untouched = True

    @exclusive
    def _restart(self, rows: Bools, skip: int) -> None:
        if self._journal:
            arrays = self._journal.for_a_restart(rows)
            self._run("journal_restart", self._options, rows, skip, arrays)
        else:
            self._run("restart", self._options, rows, skip)

    def _next_stream(self) -> tuple[int, int]:
        self._random_calls += 1
        return self._action_key, self._random_calls

    def _legal(self, actions: ArrayLike, active: Bools) -> Ints:
        """A private copy of the actions, if every active row's is legal."""
        given = checks.integers("actions", actions, len(self))
        ids = given.astype(np.int64)
        for row in self._run("first_illegal", ids, active):
            if row != ALL_LEGAL:
                raise self._illegal(row, int(given[row]))
        return ids

    def _illegal(self, row: int, action: int) -> IllegalAction:
        states = self._on_host()
        seat, legal = int(states["player"][row]), self.game.kernel.legal_actions(states[row:])
        return illegal_action(self.game.action_names, seat, action, legal, row)

    def _step(self, actions: Ints, active: Bools, out: Step) -> Step:
        self._untouched = False
        given, outputs = (actions, active, self._autoreset), arrays_of(out)
        if self._journal:
            arrays, events = self._journal.for_a_move(), self._events()
            self._run("journal_step", self._options, given, outputs, arrays, as_words(events))
            self._journal.unread = out.player.tobytes(), events
        else:
            self._run(self._stepper.driver_for(len(actions)), self._options, *given, outputs)
        return out

    @lazy
    def _all_rows(self) -> Bools:
        return np.ones(len(self), np.bool_)

    @lazy
    def _numbers(self) -> Ints:
        return np.arange(len(self), dtype=np.int64)

    @lazy
    def _blank_journal(self) -> Journal:
        return Journal(self.game, len(self))

    @lazy
    def _own_blank_journal(self) -> Any:
        return self._own_journal(self._blank_journal)

    @lazy
    def _cores(self) -> int:
        # A system call, which would show in a small step. Only compiled code can share rows.
        return 1 if IS_INTERPRETED else usable_cores()

    @lazy
    def _backoffs(self) -> dict[str, Backoff]:
        return defaultdict(Backoff)

    @lazy
    def _drivers(self) -> Any:
        return self.game.kernel.drivers

    @lazy
    def _stepper(self) -> Stepper:
        spec = self.game.spec
        return stepper_of(spec, spec.fixed_part(self._options))

    @lazy
    def _options(self) -> Records:
        return self.game.kernel.rules

    @lazy
    def _forms(self) -> dict[str, Form]:
        return step_forms(self.game, len(self))

    @lazy
    def _supplies(self) -> dict[str, Callable[[], NDArray[Any]]]:
        return {name: self._supply(*form) for name, form in self._forms.items()}

    @lazy
    def _full_views(self) -> Callable[[], NDArray[Any]]:
        return self._supply((len(self), self.game.state_size), np.int8)

    @lazy
    def _events(self) -> Callable[[], NDArray[Any]]:
        assert self._journal
        return self._supply((len(self), self._journal.window, self.game.event_size), np.int8)

    def _output(self, out: Step | None) -> Step:
        if out is None:
            return Step(*map(call, self._supplies.values()))
        check_step(out, self._forms)
        return out

    def _seats(self, seats: ArrayLike, low: int = 0) -> Ints:
        players = self.game.num_players
        if np.ndim(seats) == 0:
            seats = np.full(len(self), checks.whole_number("seats", seats, low, players - 1))
        return checks.indices("seats", seats, players, len(self), low)

    def _chosen(self, rows: ArrayLike) -> Ints:
        if np.asarray(rows).dtype == np.bool_:
            return np.flatnonzero(checks.flags("rows", rows, len(self)))
        return checks.indices("rows", rows, len(self))

    @exclusive
    def _advance(self, actions: ArrayLike, active: Bools) -> None:
        ids, self._untouched = self._legal(actions, active), False
        arguments = self._states, self._options, ids, active
        if self._journal:
            self._drivers.journal_advance(*arguments, self._journal.for_a_move())
        else:
            self._drivers.advance(*arguments)

    def _run(self, driver: str, *args: Any) -> list[Any]:
        return self._share(driver, self._states, *args)

    def _run_long(self, driver: str, *args: Any) -> int:
        """In short calls, between which Ctrl-C gets through. Returns the number of decisions."""
        decisions, progress = 0, np.zeros(len(self._states), np.int32)
        while True:
            made = self._run(f"some_{driver}", *args, progress)
            decisions += sum(made)
            if max(made) < MOVES_AT_A_TIME:
                return decisions

    def _share(self, driver: str, *args: Any) -> list[Any]:
        rows = len(self._states)
        if self._threads > 1 and not (backoff := self._backoffs[driver]).is_alone():
            least = _ROWS_A_THREAD_BY_DRIVER.get(driver, _ROWS_A_THREAD)
            if (threads := min(self._threads, rows // least, self._cores)) > 1:
                found, helped = share_out(self.game.spec, driver, rows, threads, least // 8, *args)
                # A long run notes its progress by part, so its parts must stay as they are.
                backoff.note(helped or driver.startswith("some_"))
                return found
        return [getattr(self._drivers, driver)(0, rows, *args)]

"""Many games, stepped together."""

import copy
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import combinations
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike

from cardenvs.core import chance, checks
from cardenvs.core.drivers import ALL_LEGAL
from cardenvs.core.memory import Supply, check_fits
from cardenvs.core.struct import Bools, Bytes, Floats, Ints, Records
from cardenvs.core.threads import MAX_THREADS, split
from cardenvs.errors import illegal_action
from cardenvs.turn import Turn

if TYPE_CHECKING:
    from cardenvs.game import Game

MAX_TABLES = 2**31 - 1

# The fewest rows for which a thread saves more time than waking it takes.
_ROWS_TO_PLAY_OUT = 256
_ROWS_TO_STEP = 8192
_ROWS_TO_SCAN = 32768


@dataclass(eq=False)
class Step:
    """A batch after a step, a row for each table.

    Where an episode ended, `rewards`, `terminated` and `last_action` belong to it, and the
    other fields to the next one.
    """

    observation: Bytes  # of the seat to act
    action_mask: Bytes
    player: Ints
    rewards: Floats  # by seat
    terminated: Bools
    last_action: Ints  # as all seats saw it; -1 if it was secret or there was none


_fields_of = attrgetter(*(field.name for field in fields(Step)))


def check_room(game: "Game", size: int) -> None:
    """For the tables, and for two steps: a loop holds one while it makes the next."""
    step = game.observation_size + game.num_actions + 8 * game.num_players + 25
    check_fits(f"a batch of {size:,} tables", size * (game._spec.state_dtype.itemsize + 2 * step))


class Batch:
    """Tables that deal themselves anew when an episode ends. Made by `Game.batch`."""

    def __init__(
        self, game: "Game", size: int, seed: int | None, threads: int = 1, first_table: int = 0
    ) -> None:
        size = checks.whole_number("size", size, 1, MAX_TABLES)
        self.game = game
        self._threads = checks.whole_number("threads", threads, 1, MAX_THREADS)
        self._autoreset = True
        check_room(game, size)
        self._states = game._blank_states(size)
        self._start(chance.checked_seed(seed), first_table)

    def __len__(self) -> int:
        return len(self._states)

    def reset(self, seed: int | None = None, *, out: Step | None = None) -> Step:
        """Deal every table its next episode, or with a `seed` that seed's episode 0.

        A new batch is already dealt, and its first reset keeps those cards unless it has played.
        """
        out = self._output(out)
        if seed is not None:
            self._start(chance.checked_seed(seed), 0)
        elif not self._untouched:
            self._run(self.game._engine.restart, _ROWS_TO_STEP, self.game._rules_record, 1)
        return self._step(np.zeros(len(self), np.int64), np.zeros(len(self), np.bool_), out)

    def step(
        self, actions: ArrayLike, *, active: ArrayLike | None = None, out: Step | None = None
    ) -> Step:
        """Play an action at each table, or at those that the bool mask `active` picks.

        The other tables stand still, whatever their entry in `actions`. The result is written
        into fresh arrays, or into those of `out`.
        """
        active = self._all_rows if active is None else checks.flags("active", active, len(self))
        out = self._output(out)
        return self._step(self._legal(actions, active), active, out)

    def random_actions(self) -> Ints:
        """A uniformly random legal action for each table, drawn anew at each call."""
        out = self._supplies["player"]()
        self._run(self.game._engine.random_actions, _ROWS_TO_SCAN, *self._next_stream(), out)
        return out

    def playouts(self) -> int:
        """Play every table to its end at random and deal anew. Returns the decisions made."""
        self._untouched = False
        arguments = self.game._rules_record, *self._next_stream(), self._autoreset
        return int(sum(self._run(self.game._engine.playouts, _ROWS_TO_PLAY_OUT, *arguments)))

    def observe(self, seats: ArrayLike) -> Bytes:
        """What a seat knows at each table: one seat for all, or one for each."""
        game = self.game
        seats = self._seats(seats)
        out = self._supplies["observation"]()
        self._run(game._engine.observe, _ROWS_TO_STEP, game._rules_record, seats, out)
        return out

    def state(self) -> Bytes:
        """All cards of each table's round, counted from its seat to act."""
        out = np.empty((len(self), self.game.state_size), np.int8)
        self._run(self.game._engine.full_views, _ROWS_TO_STEP, self.game._rules_record, out)
        return out

    def resample(self, seats: ArrayLike, seed: int | None = None) -> None:
        """Draw anew, at each table, the cards that a seat cannot see, and the coming deals."""
        key = chance.stream_key(chance.checked_seed(seed), chance.RESAMPLING)
        arguments = self.game._rules_record, self._seats(seats), key
        self._run(self.game._engine.resample, _ROWS_TO_PLAY_OUT, *arguments)
        self._untouched = False

    def evaluate(self, seed: int | None = None) -> Floats:
        """What each seat gets if the round is played out at random; 0 at a finished table."""
        key = chance.stream_key(chance.checked_seed(seed), chance.EVALUATION)
        out = np.zeros((len(self), self.game.num_players))
        arguments = self.game._rules_record, key, out
        copy.copy(self)._run(self.game._engine.evaluate, _ROWS_TO_PLAY_OUT, *arguments)
        return out

    def turn(self, rows: ArrayLike | None = None) -> Turn:
        """The decisions at these rows (indices or a bool mask; all by default), for an agent."""
        chosen = np.arange(len(self), dtype=np.int64) if rows is None else self._chosen(rows)
        return Turn(self.game, self._states, chosen)

    def take(self, rows: ArrayLike) -> Self:
        """A new batch with copies of these tables (indices or a bool mask), coming deals too."""
        chosen = self._chosen(rows)
        if not len(chosen):
            raise ValueError("rows must pick at least one table")
        check_room(self.game, len(chosen))
        batch = object.__new__(type(self))
        vars(batch).update(self.__getstate__(), _states=self._states.take(chosen))
        return batch

    def __copy__(self) -> Self:
        return self.take(np.arange(len(self)))

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if not hasattr(Batch, name)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _states=state["_states"].copy())  # as in Table

    def __repr__(self) -> str:
        return f"<Batch of {len(self):,} tables of {self.game.id}>"

    def _adopt(self, states: Records, autoreset: bool) -> None:
        self._states, self._autoreset, self._untouched = states, autoreset, False

    def _seats(self, seats: ArrayLike) -> Ints:
        players = self.game.num_players
        if np.ndim(seats) == 0:
            seats = np.full(len(self), checks.whole_number("seats", seats, 0, players - 1))
        return checks.indices("seats", seats, players, len(self))

    def _advance(self, actions: Ints) -> None:
        """A step that writes no arrays and leaves finished tables finished, for the arena."""
        ids = self._legal(actions, self._all_rows)
        self.game._engine.advance(self._states, self.game._rules_record, ids)

    def _players(self) -> Bytes:
        return self._states["player"]

    def _returns(self) -> Floats:
        return self._states["returns"]

    def _start(self, seed: int, first_table: int) -> None:
        engine = self.game._engine
        key = chance.stream_key(seed, chance.TABLES)
        self._run(engine.number_tables, _ROWS_TO_SCAN, key, first_table)
        self._run(engine.restart, _ROWS_TO_STEP, self.game._rules_record, 0)
        self._action_key = chance.stream_key(seed, chance.RANDOM_ACTIONS)
        self._random_calls = 0
        self._untouched = True

    def _next_stream(self) -> tuple[int, int]:
        self._random_calls += 1
        return self._action_key, self._random_calls

    def _legal(self, actions: ArrayLike, active: Bools) -> Ints:
        """A private copy of the actions, if every active row's is legal."""
        game = self.game
        given = checks.integers("actions", actions, len(self))
        ids = given.astype(np.int64)
        for row in self._run(game._engine.first_illegal, _ROWS_TO_SCAN, ids, active):
            if row != ALL_LEGAL:
                seat, legal = self._players()[row], game._legal_actions(self._states, row)
                raise illegal_action(game.action_names, int(seat), int(given[row]), legal, row)
        return ids

    def _step(self, actions: Ints, active: Bools, out: Step) -> Step:
        self._untouched = False
        inputs = self.game._rules_record, actions, active, self._autoreset
        outputs = _fields_of(out)
        self._run(self.game._engine.step, _ROWS_TO_STEP, *inputs, outputs)
        return out

    @cached_property
    def _all_rows(self) -> Bools:
        return np.ones(len(self), np.bool_)

    @cached_property
    def _supplies(self) -> dict[str, Supply]:
        game, rows = self.game, len(self)
        return {
            "observation": Supply((rows, game.observation_size), np.int8),
            "action_mask": Supply((rows, game.num_actions), np.int8),
            "player": Supply((rows,), np.int64),
            "rewards": Supply((rows, game.num_players), np.float64),
            "terminated": Supply((rows,), np.bool_),
            "last_action": Supply((rows,), np.int64),
        }

    def _output(self, out: Step | None) -> Step:
        forms = self._supplies
        if out is None:
            return Step(*[supply() for supply in forms.values()])
        if not isinstance(out, Step):
            raise TypeError(f"out must be a Step, not {type(out).__name__}")
        for name, form in forms.items():
            checks.check_output(f"out.{name}", getattr(out, name), form.shape, form.dtype)
        for one, other in combinations(forms, 2):
            if np.may_share_memory(getattr(out, one), getattr(out, other)):
                raise ValueError(f"out.{one} and out.{other} must not share memory")
        return out

    def _chosen(self, rows: ArrayLike) -> Ints:
        if np.asarray(rows).dtype == np.bool_:
            return np.flatnonzero(checks.flags("rows", rows, len(self)))
        return checks.indices("rows", rows, len(self))

    def _run(self, driver: Callable[..., Any], smallest_part: int, *args: Any) -> list[Any]:
        return split(driver, len(self._states), self._threads, smallest_part, self._states, *args)

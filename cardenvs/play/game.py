"""A game under one set of options."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any, TypeAlias, cast

import numpy as np

from cardenvs.engine.answering import instructions
from cardenvs.engine.copies import part_ways
from cardenvs.engine.events import checked_window
from cardenvs.engine.loaded import LoadedGame
from cardenvs.engine.rulebook import rules_text
from cardenvs.episodes.journal import MAX_TABLES, Journal
from cardenvs.episodes.starts import Starts, coming_deals, journal_of_tables
from cardenvs.play import registry
from cardenvs.play.batch import Batch
from cardenvs.play.gpu.batch import GpuBatch
from cardenvs.play.gpu.device import is_gpu
from cardenvs.play.table import SeatsWorld, Table
from cardenvs.saved import json_file
from cardenvs.support.checks import flag, whole_number
from cardenvs.support.files import PathLike

# Each is a table, or the deck order of a first round.
StartsLike: TypeAlias = Iterable[Table | Sequence[str]]


class Game(LoadedGame):
    """A game under one set of options: its fixed facts, and the source of its tables.

    Made by `cardenvs.load`. The attributes are read-only, so load it again for other options.
    Two games are equal if their ids and options are.

    Attributes:
        id: The name with its version, such as `"schafkopf-v0"`.
        rules: Every option's value, as a mapping and as attributes.
        num_players: The number of seats.
        teams: The seats of each side, such as `((0, 2), (1, 3))`, or `None` if they are not fixed.
        num_rounds: The number of rounds in an episode. Each has a deal of its own.
        action_names: The name of each action. An action's id is its index here.
        num_actions: The number of action ids.
        deck: The name of every card, unshuffled. A name may stand more than once.
        reward_range: A lower and an upper bound on what one round pays a seat.
        layout: The fields of an observation, which is what one seat knows.
        observation_size: The length of an observation.
        state_layout: The fields of `state()`, which adds the hidden cards to an observation.
        state_size: The length of `state()`.
        event_layout: The columns of an event, which is one thing that a seat has seen.
        event_size: The number of those columns.
        event_kinds: The name of each kind of event. Its column `kind` is an index into these.
        outcome_fields: What each of `Table.outcome` means, and what its values stand for.
        card_names: The name of each card, by the number that the records know it by.
        spec: The `GameSpec` that declares the game.
        setup: Its `Setup` under these options.
        kernel: Its compiled rules, for code that works on the state records.
    """

    _seats_world = SeatsWorld  # for a turn, which a table makes too

    def rules_text(self) -> str:
        """Return these very rules in English, for a language model or a person who is new to them.

        They name the moves as `action_names` does, and leave out what the options have turned off.
        """
        return rules_text(self.spec.title, self.setup, self.spec.rulebook(self.rules))

    def instructions(self) -> str:
        """Return a language model's system message: the `rules_text`, and how to answer."""
        return instructions(self.rules_text())

    def table(
        self,
        seed: int | None = None,
        *,
        deals: Iterable[Sequence[str]] | None = None,
        row: int = 0,
        starts: StartsLike | Starts | None = None,
    ) -> Table:
        """Deal one episode, to be played move by move.

        Args:
            seed: A non-negative integer that fixes all chance, deals included. `None` draws one.
            deals: A deck order for each of the first rounds: the names of all cards in `deck`, in
                the order in which they are dealt. Later rounds are dealt from the seed.
            row: Deal the first episode of this row of `batch(size, seed, starts=starts)`.
            starts: As in `batch`. They do not go with `deals`.

        Returns:
            A table at the beginning of its episode.

        Raises:
            ValueError: If the seed is negative, a deal is no order of the whole deck, or there are
                more deals than rounds. Also as in `batch`.
            TypeError: If the seed is no integer, or `deals` is no list of lists.
        """
        table = Table(self, seed, deals, whole_number("row", row, 0, 2**63 - 1))
        if not (checked := self.checked_starts(starts)):
            return table
        if deals is not None:
            raise ValueError("a start has its own deals, so starts do not go with deals")
        return table._begun_at(checked.tables[row % len(checked)])

    def checked_starts(self, starts: StartsLike | Starts | None) -> Starts | None:
        """Check and copy `starts` once, for many calls of `batch` or `table`. `None` stays so."""
        if isinstance(starts, Starts) and starts.game != self:
            raise ValueError(f"these starts are of {starts.game!r}, not of {self!r}")
        if starts is None or isinstance(starts, Starts):
            return starts
        return Starts(self, starts, partial(Table, self, 0))

    def batch(
        self,
        size: int,
        seed: int | None = None,
        *,
        threads: int = 1,
        device: str = "cpu",
        events: int = 0,
        starts: StartsLike | Starts | None = None,
        autoreset: bool = True,
    ) -> Batch:
        """Deal many tables, to be stepped together in compiled code.

        Args:
            size: The number of tables.
            seed: A non-negative integer that fixes the deals and all other chance. `None` draws
                one. Row 0 begins with the same episode as `table(seed)`.
            threads: The most threads to use, up to 256. It changes no result.
            device: `"cpu"`, `"cuda"` for the current GPU, or a GPU such as `"cuda:1"`.
            events: How many of each seat's latest events to keep, for `Batch.events`, up to
                65,536. With any, the batch also keeps the moves of each episode in play, so its
                memory grows with the longest one.
            starts: Tables or deck orders at which every episode begins. Table i begins its first
                at number i, counting round, and later ones at a random one. Each copy gets chance
                and coming deals of its own, but for those that a table was given as `deals`.
            autoreset: Whether to deal a table anew when its episode ends. Otherwise it stays
                finished until `reset`, and `observe` gives its last view.

        Returns:
            A `Batch`, or on the GPU a `GpuBatch`. Its `reset` gives the first observations.

        Raises:
            ValueError: If a number is out of range, the device does not exist, a start is
                finished or of another game, or the GPU is asked for starts.
            TypeError: If a number is no integer, or `starts` is no list.
            MemoryError: If the tables, their events and the arrays of two steps would not fit.
            ModuleNotFoundError: If the GPU is asked for without the extra `cuda12` or `cuda13`.
            RuntimeError: If the GPU is asked for, and there is none.
        """
        checked = self.checked_starts(starts)
        size, window = whole_number("size", size, 1, MAX_TABLES), checked_window(events)
        if is_gpu(device) and checked:
            raise ValueError("starts need a batch on the CPU, not on the GPU")
        journal, keeps_moves = None, window > 0 and not is_gpu(device)  # they take no fixed room
        if window or checked:
            journal = Journal(self, size, window, checked, keeps_moves=keeps_moves)
        kind = partial(GpuBatch, on=device) if is_gpu(device) else Batch
        return kind(
            self, size, seed, threads, autoreset=flag("autoreset", autoreset), journal=journal
        )

    def batch_from(
        self,
        tables: Iterable[Table],
        repeats: int = 1,
        *,
        autoreset: bool = False,
        threads: int = 1,
        device: str = "cpu",
        events: int = 0,
    ) -> Batch:
        """Copy tables into a batch, for a search of your own.

        The copies hold the true hidden cards, so a search that does not call `Batch.resample`
        cheats. Each plays the rest of the episode as its table would, with the same coming deals,
        and then has episodes of its own.

        Args:
            tables: One or more tables of this game. They do not change.
            repeats: How many consecutive copies to make of each.
            autoreset: Whether to deal a table anew when its episode ends. Otherwise it stays
                finished, and ignores its actions.
            threads: The most threads to use, as in `batch`.
            device: The CPU or a GPU, as in `batch`.
            events: How many of each seat's latest events to keep, beginning with the tables' own.

        Returns:
            A batch of `len(tables) * repeats` tables. Calling its `reset` would discard them.

        Raises:
            ValueError: If there is no table, one is not of this game and these options, one is
                finished though `autoreset` is set, a number is out of range, or the GPU is asked
                for a table that was given `deals` for coming rounds.
            TypeError: If `tables` is a single table, and not a list.
            MemoryError: If the batch would not fit.
        """
        if isinstance(tables, Table):
            raise TypeError("tables must be a list of tables, such as [table]")
        tables = list(tables)
        for number, table in enumerate(tables):
            if not isinstance(table, Table) or table.game != self:
                raise ValueError(f"tables[{number}] must be a table of {self!r}, not {table!r}")
            if table.done and autoreset:
                raise ValueError(f"tables[{number}] is finished, which needs autoreset=False")
            if coming_deals(table) and is_gpu(device):
                raise ValueError(
                    f"tables[{number}] has chosen deals for coming rounds, which need a batch on "
                    "the CPU: table.resample(seat) makes a table without them"
                )
        if not tables:
            raise ValueError("tables must hold at least one table")
        repeats = whole_number("repeats", repeats, 1, MAX_TABLES // len(tables))
        batch = self.batch(1, tables[0]._seed, threads=threads, device=device, events=events)
        batch._check_room(repeats * len(tables))
        rows, journal = np.arange(len(tables)).repeat(repeats), None
        if batch._journal or any(map(coming_deals, tables)):
            journal = journal_of_tables(self, tables, checked_window(events)).take(rows)
        states = np.concatenate([table._states for table in tables], dtype=self._spec.state_dtype)
        part_ways(states := states.take(rows))
        batch._adopt(states, bool(autoreset), journal)
        return batch

    def __reduce__(self) -> tuple[Any, ...]:
        return _load, (self.id, self.rules.to_dict())


def load(name: str, /, **options: Any) -> Game:
    """Return a game under a set of options.

    Nothing is compiled yet. Each part of a game is compiled when it is first used, which takes
    some seconds, and is then cached on disk.

    Args:
        name: A name such as `"schafkopf"`, or an id such as `"schafkopf-v0"`. A name without a
            version always means `-v0`.
        **options: The game's options, which its page lists. The rest keep their defaults.

    Returns:
        The game, from which you make tables and batches.

    Raises:
        ValueError: If the game is unknown, an option is out of range, or some do not go together.
        TypeError: If an option is unknown, or has the wrong type.
    """
    return _load(name, options)


def _load(name: str, options: Mapping[str, Any]) -> Game:
    return Game(registry.find(name), options)


def replay(path: PathLike, moves: int | None = None) -> Table:
    """Read a saved game, and play its moves on a new table.

    The file may come from `Table.save`, or be typed by hand. Cards that a typed deal leaves open
    are filled in with a guess that allows the moves.

    Args:
        path: The JSON file.
        moves: How many of its moves to play; all by default. The rest are still checked.

    Returns:
        The table after those moves, ready to be played on.

    Raises:
        IllegalAction: If a move is not allowed. The message gives its number.
        ValueError: If the file is no valid saved game, or has fewer moves than `moves`.
        OSError: If the file cannot be read.
    """
    return cast(Table, json_file.read(path, moves, _load_as_typed, Table))


def _load_as_typed(name: str, options: Mapping[str, Any]) -> Game:
    if isinstance(name, str) and not any(each.startswith(name) for each in registry.game_ids()):
        name = name.strip().lower()
    return _load(name, options)

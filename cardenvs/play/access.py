"""What agents need of a game, a table and a batch beyond their public methods.

`cardagents` reaches their insides through this module alone. It checks less than those methods do,
and but for its last part works on the CPU only.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cardenvs.compiler.cache import specialise
from cardenvs.engine import outcomes
from cardenvs.engine.contract import NOBODY
from cardenvs.engine.events import MAX_WINDOW as MAX_WINDOW
from cardenvs.engine.events import USUAL_WINDOW as USUAL_WINDOW
from cardenvs.engine.events import checked_window as checked_window
from cardenvs.engine.journal import Books
from cardenvs.engine.rolls import Rolls
from cardenvs.engine.scene import Scene
from cardenvs.engine.setup import Setup
from cardenvs.engine.spec import GameSpec
from cardenvs.play.batch import Batch
from cardenvs.play.game import Game
from cardenvs.play.journal import Journal as Journal
from cardenvs.play.pasts import EventsAlone, MaskedPast, after_moves
from cardenvs.play.pasts import Past as Past
from cardenvs.play.reviewing import decisions as decisions
from cardenvs.play.reviewing import is_view_guessed as is_view_guessed
from cardenvs.play.reviewing import twins as twins
from cardenvs.play.starts import Starts as Starts
from cardenvs.play.starts import StartsLike as StartsLike
from cardenvs.play.step import Step
from cardenvs.play.table import Table
from cardenvs.play.turn import Turn
from cardenvs.support.arrays import Bools, Bytes, Floats, Ints, Records, Words
from cardenvs.support.guards import exclusive


def named_outcomes(game: Game, sheets: Floats) -> dict[str, Any]:
    return outcomes.named_outcomes(game.outcome_fields, sheets)


def spec_of(game: Game) -> GameSpec[Any]:
    return game._spec


@cache
def compiled(spec: GameSpec[Any], driver: Callable[..., Any]) -> Any:
    """A driver that links nothing but the game's own kernel."""
    return specialise(driver, spec.id, *spec.sources)


def setup_of(game: Game) -> Setup:
    return game._setup


def rules_of(game: Game) -> Records:
    """An array of the one rules record."""
    return game._rules_record


def states_of(tables: Table | Batch | Turn) -> Records:
    """Their own state records, and not a copy."""
    return tables._states


def card_names(game: Game) -> tuple[str, ...]:
    """By the number that a kernel knows a card by."""
    return game._card_names


def blank_states(game: Game, count: int) -> Records:
    return game._blank_states(count)


def legal_actions(game: Game, states: Records) -> list[int]:
    """At the first record."""
    return game._legal_actions(states, 0)


def seating_tickets(game: Game, states: Records, count: int) -> Ints:
    """For each table, random numbers that are not negative and depend on its episode alone."""
    tickets = np.empty((len(states), count), np.int64)
    game._engine.seating_tickets(states, tickets)
    return tickets


# Playing a batch without writing a step's arrays.


def deals_itself(batch: Batch) -> bool:
    return batch._autoreset


def every_row(batch: Batch) -> Bools:
    return batch._all_rows


def players(batch: Batch) -> Bytes:
    return batch._states["player"]


def is_over(batch: Batch) -> Bools:
    return np.asarray(players(batch) == NOBODY)


def returns(batch: Batch) -> Floats:
    return batch._states["returns"][:, : batch.game.num_players]


def head_starts(batch: Batch) -> Floats | None:
    """The returns that each episode's start came with, if the batch has starts."""
    if batch._journal and batch._journal.starts:
        return batch._journal.at_start("returns")[:, : batch.game.num_players]
    return None


def earned(batch: Batch) -> Floats:
    """The returns, less the `head_starts`."""
    return returns(batch) if (before := head_starts(batch)) is None else returns(batch) - before


def books_for_a_move(batch: Batch) -> Books:
    """For a driver that makes one move at each table."""
    batch._untouched = False
    return journal_of(batch).for_a_move()


def views(batch: Batch, rows: Ints, seats: Ints) -> Bytes:
    """The observation of each of these seats at its row."""
    return observations(batch.game, batch._states.take(rows), seats)


def observations(game: Game, states: Records, seats: ArrayLike) -> Bytes:
    out = np.empty((len(states), game.observation_size), np.int8)
    game._engine.observe(0, len(out), states, game._rules_record, np.array(seats, np.int64), out)
    return out


def turn_of_snapshot(batch: Batch, records: Records, seats: Ints) -> Turn:
    """As `Batch.turn`, where these records hold a copy of the tables and are never written to."""
    turn, rows = object.__new__(Turn), batch._numbers.copy()
    turn.game, turn._states, turn.row, turn.seat = batch.game, records, rows, seats
    turn._past = batch._journal.past(rows, seats) if batch._journal else Past()
    return turn


def masks(batch: Batch) -> Bytes:
    out = batch._supplies["action_mask"]()
    batch.game._engine.masks(batch._states, batch._options, out)
    return out


def checked_actions(batch: Batch, actions: ArrayLike) -> Ints:
    """A private copy, if each is legal; otherwise it raises as `step` does."""
    return batch._legal(actions, batch._all_rows)


def refused(batch: Batch, actions: Ints, active: Bools) -> Bools:
    """The active rows whose action is illegal."""
    out = np.empty(len(batch), np.bool_)
    batch.game._engine.refusals(batch._states, actions.astype(np.int64), active, out)
    return out


@exclusive
def advance(batch: Batch, actions: ArrayLike, active: Bools) -> None:
    """A step that leaves finished tables finished."""
    ids, batch._untouched = batch._legal(actions, active), False
    arguments = batch._states, batch._options, ids, active
    if batch._journal:
        batch.game._engine.journal_advance(*arguments, batch._journal.for_a_move())
    else:
        batch.game._engine.advance(*arguments)


@exclusive
def deal_anew(batch: Batch, rows: Bools) -> None:
    """Begin the next episode at these rows."""
    batch._restart(rows, 1)


def deal_in_order(batch: Batch, row: int, deck: Sequence[int]) -> None:
    """Replace the deal of a table that has not moved yet. The deck must have been checked."""
    table, order = batch._states[row : row + 1], np.array(deck, np.int8)
    batch.game._engine.deal_table(table, batch._options, order, False)
    if batch._journal:
        batch._journal.note_deck(row, table, deck)


def abandon(batch: Batch, rows: Bools) -> None:
    """Leave these tables finished, wherever they stand."""
    batch._states["player"][rows], batch._states["legal"][rows] = NOBODY, 0


# A batch's journal.


def journal_of(batch: Batch) -> Journal:
    """Its own, or a blank one that keeps nothing."""
    return batch._journal or batch._blank_journal


def window_of(turn: Turn) -> int:
    """How many events it has."""
    return turn._past.window


def keep_history(batch: Batch, events: int = 0) -> None:
    """From now on, with events, unless it does already. A table in mid-game lacks its past."""
    old = journal_of(batch)
    if not old.keeps_moves:
        window = old.window or max(events, USUAL_WINDOW)
        batch._journal = Journal(batch.game, len(batch), window, old.starts)
        batch._journal.take_over(old, batch._states)


def shuffled_decks(batch: Batch) -> Bytes:
    """(tables, rounds, cards): the deck orders of each table's episode."""
    game = batch.game
    out = np.empty((len(batch), game.num_rounds * len(game.deck)), np.int8)
    game._engine.shuffled_decks(batch._states, batch._options, out)
    return out.reshape(len(batch), game.num_rounds, -1)


# Turns and worlds for a search.


def veiled(turn: Turn) -> Turn:
    """This new turn, whose `state` is then that of a world."""
    turn._is_veiled = True
    return turn


def part_of(turn: Turn, begin: int, end: int) -> Turn:
    """For these of its tables, with fresh arrays."""
    part = Turn(turn.game, turn._states, np.arange(begin, end), turn._past.part(begin, end))
    part.row, part._is_veiled = turn.row[begin:end], turn._is_veiled
    return part


def in_a_world(turn: Turn, key: int) -> Turn:
    """A turn of one table, with its hidden cards drawn anew."""
    game, states = turn.game, turn._states.copy()
    game._engine.resample(0, 1, states, game._rules_record, turn._seats(), key)
    world = Turn(game, states, np.zeros(1, np.int64), MaskedPast(turn, key % 2**63))
    world.row = turn.row
    return world


def turn_at(game: Game, states: Records, events: Bytes | None = None) -> Turn:
    """At each of these records, where the seat to act has seen these events."""
    past = None if events is None else EventsAlone(events)
    return Turn(game, states, np.arange(len(states)), past)


def batch_of(game: Game, states: Records, journal: Journal | None) -> Batch:
    """Of these very records, which stay finished."""
    batch = Batch(game, 1, 0)
    batch._adopt(states, False, journal)
    return batch


def worlds_of(turn: Turn, states: Records) -> Batch:
    """As `Turn.worlds`, where the worlds have been drawn already."""
    return batch_of(turn.game, states, turn._journal_of_worlds(len(states) // len(turn)))


def round_in_play(table: Table) -> tuple[Records, Bytes, Words, Bytes]:
    """Its record after the deal, its deck order, its moves as a journal keeps them, their rolls."""
    history, opening = table._history, table._history.openings[-1]
    numbers = range(int(opening["moves"][0]), len(history.moves))
    return opening, history.decks[-1], *history.packed(numbers, history.all_rolls())


# A table's episodes and its past.


def first_table(game: Game, seed: int, row: int, starts: Starts | None) -> Table:
    """As a row of a batch begins its first episode."""
    start = starts.tables[row % len(starts)] if starts else None
    return after_moves(Table(game, seed, row=row), start, ())


def play_with_rolls(table: Table, action: int, rolls: Rolls) -> None:
    table._play_with_rolls(action, rolls)


def seed_of(table: Table) -> int:
    return table._seed


def next_episode(table: Table, *, same_deals: bool = False) -> Table:
    """A new table. With `same_deals`, it gets the deck orders that this one was given."""
    return table._next_episode(table._deals if same_deals else ())


def rounds_over(table: Table) -> int:
    return table._round


def payouts(table: Table) -> Floats:
    """(rounds, seats): what each round that is over has paid."""
    return table._history.payouts(table._states)[: table._round]


def has_guessed_cards(table: Table) -> bool:
    """Whether it comes from a typed game in which some cards were left open."""
    return table._other_guesses is not None


def scene(table: Table, seat: int | None) -> Scene[Any]:
    return table._scene(seat)


def scene_of_last_move(table: Table, seat: int | None) -> Scene[Any]:
    """Straight after that move, even if a new round has been dealt since."""
    return table._latest_scene(seat)


def chosen_rounds(table: Table, round_number: int | None) -> range:
    """All that were dealt, or the one that people call so, counting from 1."""
    return table._history.chosen_rounds(round_number)


def scenes_of_worlds(table: Table, worlds: Records) -> Iterator[Scene[Any]]:
    """With all cards, of records that were drawn for the table's position."""
    return (table._history.scene(worlds[row:], table._round) for row in range(len(worlds)))


# A batch on any device.


def tables_on_host(batch: Batch) -> Records:
    return batch._on_host()


def bytes_of_tables(batch: Batch) -> Any:
    """Its own records, with a row of bytes for each."""
    return batch._bytes_of_tables()


@exclusive
def step_to_the_end(batch: Batch, actions: Any, active: Any) -> Step:
    """As `Batch.step` without `autoreset`."""
    autoreset, batch._autoreset = batch._autoreset, False
    try:
        return batch.step(actions, active=active)
    finally:
        batch._autoreset = autoreset

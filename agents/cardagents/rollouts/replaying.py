"""Recorded games played again: at a table, or in compiled code into a pool of decisions."""

from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cardagents.drivers import compiled
from cardagents.rollouts.recorded_games import BadData, RecordedGames, bad_row
from cardagents.rollouts.samples import Samples
from cardenvs import Game, Table, Turn
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.records import member, record_dtype
from cardenvs.compiler.simd import copy_items, copy_state, prefetch
from cardenvs.compiler.views import row_at, rules_at, state_at
from cardenvs.engine import contract, flow, journal
from cardenvs.engine.bits import has, only
from cardenvs.engine.contract import NOBODY
from cardenvs.engine.journal import JournalArrays
from cardenvs.engine.outcomes import named_outcomes
from cardenvs.engine.rolls import Rolls, give_rolls
from cardenvs.episodes.journal import Journal
from cardenvs.errors import illegal_action
from cardenvs.support.arrays import Bytes, Floats, Ints, Records, Words
from cardenvs.support.memory import check_fits

_ROWS_AHEAD = 8
_WHOLE, _ILLEGAL, _OTHER_SEAT, _OTHER_ROLLS, _UNFINISHED = range(5)

# The decks, and as in `RecordedGames` the actions, seats, their ends, the rolls and their ends.
_Games: TypeAlias = tuple[Bytes, Ints, Ints, Ints, Bytes, Ints]
# Each decision's state, its other numbers, and its events.
_Shelves: TypeAlias = tuple[Records, Records, Words]


class _Decision:
    row: int = member(np.int64)
    move: int = member(np.int64)
    action: int = member(np.int64)
    rolls: int = member(np.int64)  # how many
    reward: float = member(np.float64)
    return_to_go: float = member(np.float64)
    episode_returns: float = member(np.float64)
    terminated: int = member(np.int64)


_DECISION = record_dtype(_Decision, {})


def replayed(game: Game, decks: Bytes, actions: Iterable[int], rolls: Iterable[Rolls]) -> Table:
    """With a deck order for each round, and for each action the outcomes of its chance."""
    table = game.table(0, deals=[[game.card_names[card] for card in deck] for deck in decks])
    for action, outcomes in zip(actions, rolls, strict=True):
        table.play_with_rolls(action, outcomes)
    return table


class Pool:
    """It holds each decision's state, from which a batch's arrays are made when they are drawn."""

    def __init__(self, game: Game, capacity: int, window: int) -> None:
        self._game, self._window, self._count = game, window, 0
        self._table = game.kernel.blank_records(1)
        self._journal = Journal(game, 1, window, keeps_moves=False, keeps_outcomes=True)
        self._shelves = self._blank_shelves(capacity)

    def __len__(self) -> int:
        return self._count

    @property
    def room(self) -> int:
        return len(self._shelves[0]) - self._count

    @property
    def rolls(self) -> Ints:
        """How many each decision has."""
        return self._shelves[1]["rolls"][: self._count]

    def add(self, games: RecordedGames, chosen: Ints, rows_before: int = 0) -> None:
        """It grows if they do not fit. A game that breaks the rules raises `BadData`.

        `rows_before` counts those of the earlier shards.
        """
        game, count = self._game, int((games.move_ends[chosen + 1] - games.move_ends[chosen]).sum())
        if count > self.room:
            self._move_to(self._blank_shelves(self._count + count), np.arange(self._count))
        decks = games.decks.reshape(-1, len(game.deck))
        recorded = decks, games.actions, games.seats, games.move_ends, games.rolls, games.roll_ends
        sheets = np.empty((len(chosen), self._journal.arrays.outcomes.size))
        table = self._table, game.kernel.rules, self._journal.arrays
        places = rows_before + games.first_row, self._count
        replay = game.spec.compiled(_replay)
        fault, number, move = replay(places, chosen, *table, recorded, self._shelves, sheets)
        if fault != _WHOLE:
            raise self._complaint(games, fault, number, move)
        _check_outcomes(game, games, chosen, sheets)
        self._count += count

    def samples(self, chosen: Ints) -> Samples:
        states, numbers, events = (_taken(shelf, chosen) for shelf in self._shelves)
        turn, words = Turn(self._game, states, np.arange(len(chosen))), events.view(np.int8)
        plain = ("row", "move", "action", "reward", "return_to_go", "episode_returns")
        columns: dict[str, Any] = {name: numbers[name].copy() for name in plain}
        seen = ("seat", "first", "action_mask", "state")
        return Samples(
            **columns,
            **{name: getattr(turn, name) for name in seen},
            observation=turn.state[:, : self._game.observation_size].copy(),
            terminated=numbers["terminated"] != 0,
            events=words.reshape(len(chosen), self._window, -1) if self._window else None,
        )

    def keep_only(self, chosen: Ints) -> None:
        self._move_to(self._shelves, chosen)

    def _move_to(self, shelves: _Shelves, chosen: Ints) -> None:
        for new, old in zip(shelves, self._shelves, strict=True):
            new[: len(chosen)] = old.take(chosen, axis=0)
        self._shelves, self._count = shelves, len(chosen)

    def _blank_shelves(self, capacity: int) -> _Shelves:
        each = self._table.itemsize + _DECISION.itemsize + 4 * self._window
        check_fits(f"a buffer of {capacity:,} decisions", capacity * each)
        states, events = self._game.kernel.blank_records(capacity), (capacity, self._window)
        return states, np.empty(capacity, _DECISION), np.empty(events, np.int32)

    def _complaint(self, games: RecordedGames, fault: int, number: int, move: int) -> BadData:
        game, place = self._game, games.move_ends[number] + move
        seat = int(self._table["player"][0])
        if fault == _ILLEGAL:
            legal = game.kernel.legal_actions(self._table)
            error = illegal_action(game.action_names, seat, int(games.actions[place]), legal)
            cause = f"at moves[{move}], {error}"
        elif fault == _OTHER_SEAT:
            cause = f"seats[{move}] is {games.seats[place]}, but seat {seat} is to act"
        elif fault == _OTHER_ROLLS:
            cause = "`rolls` must hold one possible outcome for each roll and each shuffled card"
        else:
            cause = f"the game is not over after its {move} moves"
        return bad_row(games.first_row + number, cause)


def _taken(shelf: NDArray[Any], chosen: Ints) -> NDArray[Any]:
    """As `take`, which would wait for each scattered row to come from memory."""
    out = np.empty((len(chosen), *shelf.shape[1:]), shelf.dtype)
    if out.size:
        source, target = (np.ndarray((len(a), out[0].nbytes), np.int8, a) for a in (shelf, out))
        compiled(_take_rows)(source, chosen, target)
    return out


def _take_rows(source: Bytes, chosen: Ints, out: Bytes) -> None:
    rows, width = row_at(chosen, 0), out.shape[1]
    for at in range(len(out)):
        prefetch(row_at(source, rows[min(at + _ROWS_AHEAD, len(out) - 1)]), width)
        copy_items(row_at(out, at), row_at(source, rows[at]), width)


def _check_outcomes(game: Game, games: RecordedGames, chosen: Ints, sheets: Floats) -> None:
    sheets = sheets.reshape(len(chosen), game.num_rounds, game.num_players, -1)
    sheets[:, 1:, :, -1] -= sheets[:, :-1, :, -1].copy()
    found: dict[str, NDArray[Any]] = named_outcomes(game.outcome_fields, sheets)
    found["returns"] = found["reward"].sum(axis=1)
    for name, stored in ({"returns": games.returns} | games.outcomes).items():
        is_off = ~(np.abs(stored[chosen] - found[name]) <= 1e-6)
        for number in np.flatnonzero(is_off.reshape(len(chosen), -1).any(axis=1))[:1].tolist():
            cause = f"`{name}` is not what its deals and moves lead to"
            raise bad_row(games.first_row + int(chosen[number]), cause)


@jitable
def _play(
    number: int,
    at: int,
    state: Any,
    rules: Any,
    games: _Games,
    arrays: JournalArrays,
    shelves: _Shelves,
) -> tuple[int, int]:
    """One game, onto the shelves from `at`. Returns its fault, if any, and how far it came."""
    decks, actions, seats = games[0], row_at(games[1], 0), row_at(games[2], 0)
    ends, rolls, roll_ends = row_at(games[3], 0), row_at(games[4], 0), row_at(games[5], 0)
    roll, last_roll = roll_ends[number], roll_ends[number + 1]
    moves = ends[number + 1] - ends[number]
    journal.begin_episode(state, rules, 0, arrays, 0)
    for move in range(moves):
        if state.player == NOBODY and not flow.is_over(state, rules):
            contract.deal(state, rules, row_at(decks, number * rules.rounds + state.round))
            journal.open_round(state, rules, arrays, 0)
        flow.prepare_turn(state, rules)
        action, decision = actions[ends[number] + move], state_at(shelves[1], at + move)
        if not flow.is_accepted(state, action):
            return _ILLEGAL, move
        if seats[ends[number] + move] != state.player:
            return _OTHER_SEAT, move
        copy_state(state_at(shelves[0], at + move), state)
        if arrays.capacity:
            journal.write_events(arrays, 0, state.player, row_at(shelves[2], at + move))
        give_rolls(state, rolls, roll, last_roll - roll)
        journal.move(state, rules, action, arrays, 0)
        decision.move, decision.action, decision.rolls = move, action, state.rolls_made
        state.rolls_given = 0
        for made in range(state.rolls_made):
            if roll == last_roll or rolls[roll] != state.rolled[made]:
                return _OTHER_ROLLS, move
            roll += 1
        if state.player == NOBODY:
            journal.close_round(state, rules, arrays, 0)
    if not flow.is_over(state, rules):
        return _UNFINISHED, moves
    return _WHOLE if roll == last_roll else _OTHER_ROLLS, moves


@jitable
def _share_out_returns(row: int, begin: int, end: int, last: Any, shelves: _Shelves) -> None:
    """From the end, where `last` stands. Its returns count back to each seat's next decision."""
    seen = 0
    for at in range(begin, end):
        state_at(shelves[1], at).episode_returns = last.returns[state_at(shelves[0], at).player]
    for at in range(end - 1, begin - 1, -1):
        state, decision = state_at(shelves[0], at), state_at(shelves[1], at)
        seat = state.player
        earned = state.returns[seat] if has(state.acted, seat) else 0.0
        decision.row, decision.terminated = row, not has(seen, seat)
        decision.reward = last.returns[seat] - earned
        decision.return_to_go = decision.episode_returns - earned
        last.returns[seat], seen = earned, seen | only(seat)


def _replay(
    places: tuple[int, int],
    chosen: Ints,
    table: Records,
    options: Records,
    arrays: JournalArrays,
    games: _Games,
    shelves: _Shelves,
    sheets: Floats,
) -> tuple[int, int, int]:
    """A game for each of the `sheets`. Returns the first fault, its game and its move."""
    (first_row, at), state, rules = places, state_at(table, 0), rules_at(options, 0)
    for done in range(len(sheets)):
        number = row_at(chosen, 0)[done]
        fault, moves = _play(number, at, state, rules, games, arrays, shelves)
        if fault != _WHOLE:
            return fault, number, moves
        _share_out_returns(first_row + number, at, at + moves, state, shelves)
        copy_items(row_at(sheets, done), row_at(arrays.outcomes, 0), sheets.shape[1])
        at += moves
    return _WHOLE, 0, 0

"""Monte Carlo CFR by external sampling (Lanctot and others, 2009), with linear weights.

It holds no tree, but only sums for the information states that it has met. In a traversal one seat
tries all its actions, while the cards and the others' moves are drawn.
"""

from typing import Any, NamedTuple

import numpy as np

from cardagents.drivers import compiled
from cardagents.evaluation.exact.size import MAX_MOVES
from cardagents.networks.tabular import PolicyTable, runs, with_events
from cardenvs import Game
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.simd import LANES, clear, copy_items, copy_state
from cardenvs.compiler.views import rest_of, row_at, rules_at, state_at
from cardenvs.engine import flow, journal
from cardenvs.engine.bits import nth, size
from cardenvs.engine.chance import derive, fraction
from cardenvs.engine.contract import NOBODY
from cardenvs.engine.events import MAX_WINDOW, most_in_a_round
from cardenvs.engine.journal import JournalArrays
from cardenvs.episodes.journal import Journal
from cardenvs.support.arrays import Floats, Ints, Records
from cardenvs.support.memory import check_fits

MOST_IN_A_TRAVERSAL = 5_000_000  # moves

_MOVES_A_CALL = 1_000_000  # so that Ctrl-C gets through
_FIRST_SLOTS = 2**12
_COUNT_BITS = 16
_COUNT = (1 << _COUNT_BITS) - 1
_DONE, _FULL, _TOO_LONG, _TOO_WIDE = range(4)
_TRAVERSALS, _MOVES, _STATES, _SUMS = range(4)  # the places in `tally`
_NO_ROOM, _DEAL = -1, -1


class _Sums(NamedTuple):
    slots: Ints  # a hash table of rows: a key, and its place in `sums` above its number of actions
    sums: Floats  # for an information state, each action's regret and then its share of the average
    tally: Ints


class _Path(NamedTuple):
    """Row 0 is the table in play, and each later row a decision of the seat that tries all."""

    states: Records
    keys: Ints  # by seat: a hash of all its events
    tried: Ints  # the place of its sums, and how many of its actions are done
    values: Floats  # of those
    chances: Floats  # room for one policy
    arrays: JournalArrays


class SampledSolver:
    def __init__(self, game: Game, key: int) -> None:
        self._game, self._key, rows = game, key, MAX_MOVES + 2
        window = min(most_in_a_round(game.setup, game.spec.events), MAX_WINDOW)
        self._path = _Path(
            game.kernel.blank_records(rows),
            np.zeros((rows, game.num_players), np.int64),
            np.zeros((rows, 2), np.int64),
            np.zeros((rows, game.num_actions)),
            np.zeros(game.num_actions),
            Journal(game, 1, window, keeps_moves=False).arrays,
        )
        slots = np.zeros((_FIRST_SLOTS, 2), np.int64)
        self._sums = _Sums(slots, np.zeros(2 * game.num_actions), np.zeros(4, np.int64))

    @property
    def iterations(self) -> int:
        """Each is a traversal for every seat."""
        return int(self._sums.tally[_TRAVERSALS]) // self._game.num_players

    @property
    def moves(self) -> int:
        return int(self._sums.tally[_MOVES])

    @property
    def size(self) -> tuple[int, int]:
        """Its information states, and their actions."""
        return int(self._sums.tally[_STATES]), int(self._sums.tally[_SUMS]) // 2

    def go_on(self, iterations: int) -> None:
        """For a moment, and up to so many in all. After a MemoryError, it still has a policy."""
        game, driver = self._game, self._game.spec.compiled(_traverse)
        ending = driver(game.kernel.rules, self._path, self._sums, self._key, iterations)
        if ending == _FULL:
            self._grow()
        elif ending != _DONE:
            cause = f"trying all actions of a seat takes over {MOST_IN_A_TRAVERSAL:,} moves"
            if ending == _TOO_LONG:
                cause = f"an episode can have more than {MAX_MOVES} moves"
            hint = "rounds=1 and " * (game.num_rounds > 1)
            raise ValueError(
                f"{game!r} is too large for mccfr, as {cause}. Try {hint}a game with fewer cards"
            )

    def average(self) -> PolicyTable:
        keys, entries = self._sums.slots[self._sums.slots[:, 1] != 0].T
        counts = entries & _COUNT
        shares = self._sums.sums[runs((entries >> _COUNT_BITS) + counts, counts)]
        totals = np.add.reduceat(shares, counts.cumsum() - counts) if len(counts) else shares
        is_known = totals > 0
        chances = shares[is_known.repeat(counts)] / totals[is_known].repeat(counts[is_known])
        return PolicyTable.of(keys[is_known], counts[is_known], chances)

    def _grow(self) -> None:
        slots, sums, tally = self._sums
        # Making the policy takes about as much again.
        check_fits(
            f"the sums of {tally[_STATES]:,} information states", 4 * slots.nbytes + 4 * sums.nbytes
        )
        if 2 * tally[_STATES] >= len(slots):
            compiled(_rehash)(slots, slots := np.zeros((2 * len(slots), 2), np.int64))
        else:
            sums = np.pad(sums, (0, len(sums)))
        self._sums = _Sums(slots, sums, tally)


def _traverse(options: Records, path: _Path, sums: _Sums, key: int, iterations: int) -> int:
    rules, tally = rules_at(options, 0), row_at(sums.tally, 0)
    pause = tally[_MOVES] + _MOVES_A_CALL
    while tally[_TRAVERSALS] < iterations * rules.players and tally[_MOVES] < pause:
        ending = _traverse_once(rules, path, sums, derive(key, tally[_TRAVERSALS]))
        if ending != _DONE:
            return ending
        tally[_TRAVERSALS] += 1
    return _DONE


@jitable
def _traverse_once(rules: Any, path: _Path, sums: _Sums, key: int) -> int:
    state, keys, tally = state_at(path.states, 0), row_at(path.keys, 0), row_at(sums.tally, 0)
    seat, weight = tally[_TRAVERSALS] % rules.players, tally[_TRAVERSALS] // rules.players + 1
    state.key, depth, choice = key, 0, _DEAL
    journal.begin_episode(state, rules, 0, path.arrays, 0)
    clear(keys, rules.players)
    for moves in range(MOST_IN_A_TRAVERSAL):
        _move(state, rules, choice, path)
        tally[_MOVES] += 1
        if state.moves > MAX_MOVES:
            return _TOO_LONG
        count, choice = flow.count_legal(state), 0
        if state.player == NOBODY:
            depth = _back_up(path, sums, depth, state.returns[seat], weight)
            if not depth:
                return _DONE
            copy_state(state, state_at(path.states, depth))
            copy_items(keys, row_at(path.keys, depth), rules.players)
            choice = row_at(path.tried, depth)[1]
        elif count > 1:
            place = _place_of(sums, keys[state.player], count)
            if place == _NO_ROOM:
                return _FULL
            if state.player == seat:
                depth += 1
                copy_state(state_at(path.states, depth), state)
                copy_items(row_at(path.keys, depth), keys, rules.players)
                row_at(path.tried, depth)[0], row_at(path.tried, depth)[1] = place, 0
            else:
                # Only one seat's average grows, or the others' would count more often.
                counted = weight * (state.player == (seat + 1) % rules.players)
                choice = _drawn(path, sums, place, count, counted, derive(~key, moves))
    return _TOO_WIDE


@jitable
def _move(state: Any, rules: Any, choice: int, path: _Path) -> None:
    """The legal action with this number, and any deal that is due."""
    told, keys, word = state_at(path.arrays.tracks, 0).told, row_at(path.keys, 0), 0
    for seat in range(rules.players):
        told[seat] = 0
    if choice == _DEAL:
        journal.deal(state, rules, path.arrays, 0)
    else:
        while choice >= size(state.legal[word]):
            choice, word = choice - size(state.legal[word]), word + 1
        journal.move(state, rules, 64 * word + nth(state.legal[word], choice), path.arrays, 0)
    journal.carry_on(state, rules, False, path.arrays, 0)
    for seat in range(rules.players):
        events = rest_of(journal.ring_of(path.arrays, 0, seat), LANES)
        keys[seat] = with_events(keys[seat], events, told[seat])


@jitable
def _back_up(path: _Path, sums: _Sums, depth: int, value: float, weight: int) -> int:
    """Returns the depth of the decision that has an action left to try, or 0."""
    while depth:
        tried, values = row_at(path.tried, depth), row_at(path.values, depth)
        count = flow.count_legal(state_at(path.states, depth))
        values[tried[1]], tried[1] = value, tried[1] + 1
        if tried[1] < count:
            break
        regrets, chances = rest_of(row_at(sums.sums, 0), tried[0]), row_at(path.chances, 0)
        _match_regrets(regrets, count, chances)
        value = 0.0
        for choice in range(count):
            value += chances[choice] * values[choice]
        for choice in range(count):
            regrets[choice] += weight * (values[choice] - value)
        depth -= 1
    return depth


@jitable
def _drawn(path: _Path, sums: _Sums, place: int, count: int, weight: int, random: int) -> int:
    own, chances = rest_of(row_at(sums.sums, 0), place), row_at(path.chances, 0)
    _match_regrets(own, count, chances)
    lot, drawn = fraction(random), 0
    for choice in range(count):
        own[count + choice] += weight * chances[choice]
        if lot >= 0 and chances[choice] > 0:
            drawn = choice
        lot -= chances[choice]
    return drawn


@jitable
def _match_regrets(regrets: Floats, count: int, chances: Floats) -> None:
    total = 0.0
    for choice in range(count):
        total += max(regrets[choice], 0.0)
    for choice in range(count):
        chances[choice] = max(regrets[choice], 0.0) / total if total else 1 / count


@jitable
def _place_of(sums: _Sums, key: int, count: int) -> int:
    slot, tally = row_at(sums.slots, _slot_of(sums.slots, key)), row_at(sums.tally, 0)
    if not slot[1]:
        if 2 * tally[_STATES] >= len(sums.slots) or tally[_SUMS] + 2 * count > len(sums.sums):
            return _NO_ROOM
        slot[0], slot[1] = key, tally[_SUMS] << _COUNT_BITS | count
        tally[_STATES], tally[_SUMS] = tally[_STATES] + 1, tally[_SUMS] + 2 * count
    return int(slot[1] >> _COUNT_BITS)


@jitable
def _slot_of(slots: Ints, key: int) -> int:
    """The one that has this key, or else the free one that is to get it."""
    number = key & len(slots) - 1
    while row_at(slots, number)[1] and row_at(slots, number)[0] != key:
        number = number + 1 & len(slots) - 1
    return number


def _rehash(old: Ints, new: Ints) -> None:
    for number in range(len(old)):
        if old[number, 1]:
            copy_items(row_at(new, _slot_of(new, old[number, 0])), row_at(old, number), 2)

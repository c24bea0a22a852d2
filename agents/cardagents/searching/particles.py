"""Playing a round again from another deck order, to see whether a seat could tell the difference.

A *particle* is a deck order, the round's moves, and the outcomes of their rolls. Of the moves, only
the secret ones differ between particles.
"""

from typing import Any, NamedTuple

from cardagents.networks.tabular import with_events
from cardenvs.compiler.jit import jitable, seldom
from cardenvs.compiler.simd import LANES, copy_state
from cardenvs.compiler.views import rest_of, row_at, rules_at, state_at
from cardenvs.engine import contract, flow, journal
from cardenvs.engine.chance import derive, draw
from cardenvs.engine.contract import SECRET
from cardenvs.engine.journal import ACTION_BITS, ROLLS_AT, SEAT_AT, JournalArrays
from cardenvs.support.arrays import Bools, Bytes, Ints, Records, Words


class Particles(NamedTuple):
    """A row for each."""

    decks: Bytes
    moves: Words
    rolls: Bytes
    # For each move, a hash of all that its seat had seen, and of the move. It is 0 for the moves
    # that tell nothing: the viewer's own, and those that were forced.
    keys: Ints


class Round(NamedTuple):
    """What all particles share."""

    opening: Records
    viewer: int
    seen: Ints  # a hash of the viewer's events, after the deal and after each move
    is_secret: Bools  # for each move
    roll_choices: Bytes  # for each roll, as a record has them
    window: int  # how many events the others' policy reads


class Questions(NamedTuple):
    """The decisions of which the others' policy is to be asked."""

    states: Records
    events: Words
    places: Ints  # the particle and the move


@jitable
def _with_news(key: int, arrays: JournalArrays, row: int, seat: int, known: int) -> int:
    """The key, with the seat's events hashed in from number `known` on."""
    ring = journal.ring_of(arrays, row, seat)
    for number in range(known, state_at(arrays.tracks, row).told[seat]):
        key = with_events(key, rest_of(ring, LANES + (number & arrays.capacity - 1)), 1)
    return key


@jitable
def _deal(
    state: Any, rules: Any, played: Round, deck: Bytes, arrays: JournalArrays, row: int
) -> None:
    copy_state(state, state_at(played.opening, 0))
    contract.deal(state, rules, deck)
    for seat in range(rules.players):
        state_at(arrays.tracks, row).told[seat] = 0
    journal.open_round(state, rules, arrays, row)
    flow.prepare_turn(state, rules)


@seldom
def _fits(
    state: Any, rules: Any, played: Round, particles: Particles, row: int, arrays: JournalArrays
) -> bool:
    """Whether the moves and rolls are possible, and the viewer sees what it has seen."""
    moves, rolls = row_at(particles.moves, row), row_at(particles.rolls, row)
    _deal(state, rules, played, row_at(particles.decks, row), arrays, 0)
    key = known = at = 0
    for number in range(len(moves)):
        key = _with_news(key, arrays, 0, played.viewer, known)
        known = state_at(arrays.tracks, 0).told[played.viewer]
        if key != played.seen[number] or not flow.is_accepted(state, moves[number] & ACTION_BITS):
            return False
        journal.move_again(state, rules, moves[number], rolls, at, arrays, 0)
        if state.rolls_made != moves[number] >> ROLLS_AT:
            return False
        for made in range(state.rolls_made):
            if (
                state.rolled[made] != rolls[at]
                or state.roll_choices[made] != played.roll_choices[at]
            ):
                return False
            at += 1
    return bool(_with_news(key, arrays, 0, played.viewer, known) == played.seen[len(moves)])


def note_what_is_seen(
    options: Records, played: Round, particles: Particles, worlds: Records, arrays: JournalArrays
) -> None:
    """Fill in `seen`, `is_secret` and `roll_choices` from the first particle."""
    state, rules, moves = state_at(worlds, 0), rules_at(options, 0), row_at(particles.moves, 0)
    _deal(state, rules, played, row_at(particles.decks, 0), arrays, 0)
    played.seen[0] = _with_news(0, arrays, 0, played.viewer, 0)
    rolls, at = row_at(particles.rolls, 0), 0
    for number in range(len(moves)):
        known, mover = state_at(arrays.tracks, 0).told[played.viewer], state.player
        is_secret = journal.move_again(state, rules, moves[number], rolls, at, arrays, 0) == SECRET
        for made in range(state.rolls_made):
            played.roll_choices[at + made] = state.roll_choices[made]
        at += state.rolls_made
        played.is_secret[number] = is_secret and mover != played.viewer
        played.seen[number + 1] = _with_news(played.seen[number], arrays, 0, played.viewer, known)


def alter(
    options: Records,
    played: Round,
    particles: Particles,
    worlds: Records,
    arrays: JournalArrays,
    tries: int,
    key: int,
) -> None:
    """Try so many changes on each particle, and keep those that fit.

    Each is as likely as its reverse, so all particles that fit come equally often in the end.
    """
    state, rules = state_at(worlds, 0), rules_at(options, 0)
    for row in range(len(particles.decks)):
        deck, moves = row_at(particles.decks, row), row_at(particles.moves, row)
        for _ in range(tries):
            key = derive(key, 0)
            one, other = draw(key, len(deck) + len(played.roll_choices)), draw(key >> 32, len(deck))
            if one >= len(deck):
                _alter_roll(
                    state, rules, played, particles, row, arrays, one - len(deck), key >> 32
                )
                continue
            number = draw(derive(key, 1), len(moves) + 1) - 1
            if number >= 0 and played.is_secret[number]:
                # With the swap or without: a card that was handed on may need both to change.
                old, other = moves[number], other if derive(key, 2) & 1 else one
                moves[number] = old & ~ACTION_BITS | draw(derive(key, 3), rules.actions)
            elif deck[one] == deck[other]:
                continue
            else:
                number, old = -1, 0
            deck[one], deck[other] = deck[other], deck[one]
            if not _fits(state, rules, played, particles, row, arrays):
                deck[one], deck[other] = deck[other], deck[one]
                if number >= 0:
                    moves[number] = old


@jitable
def _alter_roll(
    state: Any,
    rules: Any,
    played: Round,
    particles: Particles,
    row: int,
    arrays: JournalArrays,
    at: int,
    key: int,
) -> None:
    """Give it another outcome, or swap a shuffled card with a later one."""
    rolls, choices = row_at(particles.rolls, row), row_at(played.roll_choices, 0)[at]
    other = at + draw(key, max(-choices, 0))
    old, new = rolls[at], rolls[other] if choices < 0 else draw(key, choices)
    rolls[other], rolls[at] = old, new
    if old != new and not _fits(state, rules, played, particles, row, arrays):
        rolls[other], rolls[at] = new, old


def retrace(
    options: Records,
    played: Round,
    particles: Particles,
    worlds: Records,
    arrays: JournalArrays,
    asked: Questions,
    keys_so_far: Ints,
) -> int:
    """Play each particle into its row of `worlds` and `arrays`, and bring its keys up to date.

    A decision whose key changes becomes a question. Returns their number.
    """
    rules, count = rules_at(options, 0), 0
    for row in range(len(particles.decks)):
        state, moves = state_at(worlds, row), row_at(particles.moves, row)
        _deal(state, rules, played, row_at(particles.decks, row), arrays, row)
        keys_so_far[:], rolls, at = 0, row_at(particles.rolls, row), 0
        for number in range(len(moves)):
            seat, key = moves[number] >> SEAT_AT & 255, 0
            if seat != played.viewer and flow.count_legal(state) > 1:
                earlier, known = keys_so_far[seat, 0], keys_so_far[seat, 1]
                keys_so_far[seat, 0] = _with_news(earlier, arrays, row, seat, known)
                keys_so_far[seat, 1] = state_at(arrays.tracks, row).told[seat]
                key = derive(keys_so_far[seat, 0], moves[number])
            if key and key != particles.keys[row, number]:
                copy_state(state_at(asked.states, count), state)
                if played.window:
                    journal.write_events(arrays, row, seat, row_at(asked.events, count))
                asked.places[count, 0], asked.places[count, 1] = row, number
                count += 1
            particles.keys[row, number] = key
            journal.move_again(state, rules, moves[number], rolls, at, arrays, row)
            at += state.rolls_made
    return count

"""What a seat has seen, as a stream of events. Each is a word of four small numbers.

The engine tells the seats of each round, move and payout. A game tells them the rest.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from cardenvs.compiler.intrinsics import either, is_always
from cardenvs.compiler.jit import jitable, seldom
from cardenvs.compiler.simd import LANES, copy_lanes
from cardenvs.engine.contract import NOBODY
from cardenvs.engine.layout import feature
from cardenvs.engine.setup import Setup
from cardenvs.support.arrays import Bytes, Words
from cardenvs.support.checks import whole_number

COMMON_KINDS = {
    "none": "a row of zeros, in front of an episode's first event",
    "round": "a round is dealt; the value is the observer's own seat number",
    "move": "the seat makes the move whose action id is the value",
    "secret": "the seat makes a move that the observer does not see",
    "won": "the round pays the seat the value, as a whole number",
    "lost": "the round costs the seat the value, as a whole number",
    "thousandths": "that amount has this many thousandths more",
    "more": "the last value was above 127, and this is its next digit in base 128",
}
_, ROUND, MOVE, SECRET_MOVE, WON, LOST, THOUSANDTHS, MORE = range(len(COMMON_KINDS))
MAX_KINDS = 128
USUAL_WINDOW, MAX_WINDOW = 64, 2**16  # of a seat's latest events
_DIGIT = 7  # bits
_BOTH = 1 << 8 | 1 << 24  # 1 in each of the two columns for seats


def checked_window(events: object) -> int:
    return whole_number("events", events, 0, MAX_WINDOW)


class Event:
    """Seats count clockwise from the observer, which is 0."""

    kind: int = feature("an index into `game.event_kinds`", high="kind")
    seat: int = feature("the seat that it is about", high="seat")
    value: int = feature("an action, a card or an amount, by the kind", high=127)
    to_act: int = feature(
        "1 + the seat that is to act next, or 0 if the round is over", high="seats"
    )


class EventLog(NamedTuple):
    """Where a kernel's events go. Made by the engine, to be handed on to `tell` or `tell_all`."""

    told: Words  # by seat: how many events it has had in this episode
    rings: Words  # for each seat, a copy of its ring's last LANES events and then that ring
    capacity: int  # of a ring: a power of two
    players: int
    to_act: int
    spare: Bytes  # room for two observations, if the game's events are derived from those


@jitable
def always(state: Any, rules: Any) -> bool:
    return True


@dataclass(frozen=True)
class Events:
    """A game's own events: all that a seat is shown besides the moves and the payouts.

    They must tell exactly what `GameSpec.facts` does, which the check `events` holds them to.
    So cards that arrive together are told in sorted order.

    Attributes:
        kinds: What each kind of event means, by its name. `own_kinds` gives their numbers.
        after_deal: Kernel `(state, rules, log)`. It calls `tell` for what the deal shows.
        after_move: Kernel `(before, state, rules, log)`, with a copy of the state from before the
            move. It calls `tell` for what the move has shown.
        most: `(setup)` gives a bound on how many of these events a seat gets in one round.
        may_show: Kernel `(state, rules)`, for speed alone. If it says that the coming move can show
            nothing, `after_move` is not called.
    """

    kinds: Mapping[str, str]
    after_deal: Callable[[Any, Any, EventLog], None]
    after_move: Callable[[Any, Any, Any, EventLog], None]
    most: Callable[[Setup], int]
    may_show: Callable[[Any, Any], bool] = always

    def __post_init__(self) -> None:
        if taken := [name for name in self.kinds if name in COMMON_KINDS]:
            raise ValueError(f"the engine already has a kind of event named {taken[0]!r}")
        if len(self.kinds) > (room := MAX_KINDS - len(COMMON_KINDS)):
            raise ValueError(f"a game may have {room} kinds of event, not {len(self.kinds)}")


def own_kinds(kinds: Mapping[str, str]) -> range:
    """Return the numbers that a game's own `kinds` of event have, in their order."""
    return range(len(COMMON_KINDS), len(COMMON_KINDS) + len(kinds))


@jitable
def tell(log: EventLog, observer: int, kind: int, seat: int, value: int) -> None:
    """Add an event to what one seat has seen.

    Args:
        log: What the kernel was given.
        observer: The seat that sees it.
        kind: A number from `own_kinds`.
        seat: The seat that it is about. It is stored as counted from the observer.
        value: Such as a card. It must not be negative, and one above 127 takes several events.
    """
    shared = _seats(log, observer, seat)
    _append(log, observer, shared | kind | (value & 127) << 16)
    while value >> _DIGIT > 0:
        value >>= _DIGIT
        _append(log, observer, shared | MORE | (value & 127) << 16)


@jitable
def tell_all(log: EventLog, kind: int, seat: int, value: int) -> None:
    """Add an event to what every seat has seen. `log`, `kind`, `seat` and `value` are as for
    `tell`."""
    for observer in range(log.players):
        tell(log, observer, kind, seat, value)


@jitable
def tell_move(log: EventLog, mover: int, action: int, is_secret: bool) -> None:
    if is_secret or action >> _DIGIT:
        _tell_rare_move(log, mover, action, is_secret)
    else:
        _append_to_all(log, MOVE, mover, action)


@seldom
def _tell_rare_move(log: EventLog, mover: int, action: int, is_secret: bool) -> None:
    for observer in range(log.players):
        is_seen = observer == mover or not is_secret
        tell(log, observer, MOVE if is_seen else SECRET_MOVE, mover, action * is_seen)


@jitable
def tell_payout(log: EventLog, seat: int, reward: float) -> None:
    whole = int(abs(reward))
    if whole != abs(reward) or whole >> _DIGIT:
        _tell_long_payout(log, seat, reward)
    else:
        _append_to_all(log, either(reward < 0, LOST, WON), seat, whole)


@seldom
def _tell_long_payout(log: EventLog, seat: int, reward: float) -> None:
    amount = abs(reward)
    whole = int(amount + 0.0005)
    thousandths = int((amount - whole) * 1000 + 0.5)
    tell_all(log, LOST if reward < 0 and whole + thousandths else WON, seat, whole)
    if thousandths:
        tell_all(log, THOUSANDTHS, seat, thousandths)


@jitable
def write_latest(told: int, ring: Words, capacity: int, out: Words) -> None:
    """Fill `out` with the last events of a ring, after zeros if there are too few."""
    window = len(out)
    if window == capacity == USUAL_WINDOW:  # as constants, which unroll the loops
        _write_in_lanes(told, ring, USUAL_WINDOW, out, USUAL_WINDOW)
    elif window >= LANES:
        _write_in_lanes(told, ring, capacity, out, window)
    else:
        for at in range(window):
            number = told - window + at
            out[at] = ring[LANES + (number & capacity - 1)] if number >= 0 else 0


@jitable
def _write_in_lanes(told: int, ring: Words, capacity: int, out: Words, window: int) -> None:
    # Nearly all go whole, and the last ones may overlap those before.
    number, at = told - window, 0
    while at < window - LANES:
        copy_lanes(out, at, ring, number + at + LANES & capacity - 1, -number - at)
        at += LANES
    copy_lanes(out, window - LANES, ring, told & capacity - 1, LANES - told)


def events_for(value: float) -> int:
    """How many events it takes to tell a value of at most this size."""
    return max(-(-int(value).bit_length() // _DIGIT), 1)


def most_in_a_round(setup: Setup, own: Events) -> int:
    """A bound on the events that one seat gets."""
    payout = events_for(max(map(abs, setup.reward_range)) + 1) + events_for(999)
    moves = int(setup.most_moves) * events_for(len(setup.action_names) - 1)
    return 1 + moves + setup.players * payout + own.most(setup)


@jitable
def _seats(log: EventLog, observer: int, seat: int) -> int:
    """The two columns of an event that are counted from the observer."""
    # With the players added, no subtraction borrows from the other column.
    seats = (seat << 8 | max(log.to_act, 0) << 24) + (log.players - observer) * _BOTH
    counted = _wrapped(seats, log.players)
    return either(log.to_act == NOBODY, counted & 0xFF00, counted + (1 << 24))


@jitable
def _wrapped(seats: int, players: int) -> int:
    """Each of the two seats, which are below twice the players, modulo the players."""
    if is_always(players & players - 1 == 0):
        return seats & (players - 1) * _BOTH
    return seats - (seats + (16 - players) * _BOTH >> 4 & _BOTH) * players


@jitable
def _append_to_all(log: EventLog, kind: int, seat: int, value: int) -> None:
    """A quicker `tell_all`, for a value of one digit."""
    for observer in range(log.players):
        _append(log, observer, _seats(log, observer, seat) + (kind | value << 16))


@jitable
def _append(log: EventLog, observer: int, event: int) -> None:
    # The copy in front lets a reader take LANES events at once, wherever the ring wraps around.
    ring, mask = observer * (LANES + log.capacity), log.capacity - 1
    told = log.told[observer]
    place = LANES + (told & mask)
    log.rings[ring + place] = log.rings[ring + (place & mask)] = event
    log.told[observer] = told + 1

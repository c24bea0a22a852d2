"""Typed games: what the moves tell of the deck.

The round is played with a fourteenth rank for the unknown cards, each of which gets its real rank
when a move needs it. Only a card that is turned blind leaves a choice.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from cardenvs.cards.counts import count_of, one
from cardenvs.engine.bits import first, only, set_of
from cardenvs.engine.clues import Clues
from cardenvs.engine.rehearsal import Rehearsal
from cardenvs.games.shithead.options import RANKS, TABLE_CARDS, ShitheadOptions
from cardenvs.games.shithead.pile import ranks_that_fit
from cardenvs.games.shithead.state import cards_of_play

_UNKNOWN = RANKS
# Lines that agree in these fields are followed only once. They may have used up other cards,
# though, so a search that has dropped a line begins again, in another order.
_WHAT_MATTERS = ("moves", "player", "hand", "face_up", "face_down", "pile", "counts", "run_length")
_ATTEMPTS = 256
_VISITS = 40


class _Line(NamedTuple):
    """One way in which the round may have gone so far."""

    rehearsal: Rehearsal
    clues: Clues
    unknown: dict[tuple[str, int], list[int]]  # places in the deck, by the state's field and seat

    def copy(self) -> "_Line":
        unknown = {key: places.copy() for key, places in self.unknown.items()}
        return _Line(self.rehearsal.copy(), self.clues.copy(), unknown)


def deductions(rehearsal: Rehearsal, clues: Clues) -> Iterator[Clues]:
    rehearsal.deal(
        [first(cards) if cards.bit_count() == 1 else _UNKNOWN for cards in clues.options]
    )
    state, rules, line = rehearsal.state, rehearsal.rules, _Line(rehearsal, clues, {})
    for seat in range(rules.players):
        up = _block(rehearsal, seat) + TABLE_CARDS
        hand = up + TABLE_CARDS
        if rules.swap:  # which takes them into the hand first
            state["hand"][seat] += state["face_up"][seat]
            state["hand_size"][seat] += TABLE_CARDS
            state["face_up"][seat], hand = 0, up
        line.unknown["face_up", seat] = _unknown_in(rehearsal, up, hand)
        end = up + TABLE_CARDS + rules.hand_size
        line.unknown["hand", seat] = _unknown_in(rehearsal, hand, end)
    ends = set()
    for attempt in range(1, _ATTEMPTS):
        # Mostly short attempts, as an early mistake shows only late: 1, 2, 1, 4, 1, 2, 1, 8, ...
        visits, most = Counter[bytes](), _VISITS * (attempt & -attempt)
        for ended, deduced, _ in _play_on(line.copy(), visits, most):
            if (end := (ended.at, *ended.state["finish"])) not in ends and deduced.deck():
                ends.add(end)
                yield deduced
        if visits.total() == len(visits) <= most:
            return


def _play_on(line: _Line, visits: Counter[bytes], most: int) -> Iterator[_Line]:
    rehearsal, _, unknown = line
    state, rules = rehearsal.state, rehearsal.rules
    while (action := rehearsal.action) is not None:
        seat, drawn_to = int(state["player"]), int(state["drawn_to"])
        if bool(state["swaps_left"]) != (action >= rules.first_up):
            return
        if action == rules.blind_action and not (state["hand"][seat] or state["face_up"][seat]):
            place = _block(rehearsal, seat) + TABLE_CARDS - int(state["face_down"][seat])
            if state["deck"][place] == _UNKNOWN:
                key = b"".join(state[name].tobytes() for name in _WHAT_MATTERS)
                visits[key] += 1
                for branch in _blind_cards(line, place) if visits[key] == 1 else ():
                    if len(visits) <= most:
                        yield from _play_on(branch, visits, most)
                return
        if action in (rules.pickup_action, rules.blind_action):
            has_moved = rehearsal.play()
        elif action >= rules.first_up:
            has_moved = _turn_into(line, action - rules.first_up, 1) and rehearsal.force()
        else:
            rank, count = cards_of_play(action, rules)
            fits = bool(one(rank) & ranks_that_fit(int(state["counts"]), rules))
            has_moved = fits and _turn_into(line, rank, count) and rehearsal.force()
        if not has_moved:
            return
        unknown["hand", seat] += _unknown_in(rehearsal, drawn_to, int(state["drawn_to"]))
    yield line


def _blind_cards(line: _Line, place: int) -> Iterator[_Line]:
    """After the move: a line for each rank that fits, and one for a misfit of unknown rank."""
    state, rules = line.rehearsal.state, line.rehearsal.rules
    seat, fitting = int(state["player"]), ranks_that_fit(int(state["counts"]), rules)
    misfits = set_of(*(rank for rank in range(RANKS) if not one(rank) & fitting))
    cases = [only(rank) for rank in range(RANKS) if one(rank) & fitting] + [misfits] * bool(misfits)
    for ranks in line.clues.chance.sample(cases, len(cases)):
        rehearsal, clues, unknown = branch = line.copy()
        rank, clues.options[place] = first(ranks), ranks
        rehearsal.state["deck"][place] = rank
        if (ranks == misfits or clues.has_enough(rank)) and rehearsal.play():
            if ranks == misfits:
                rehearsal.state["hand"][seat] += one(_UNKNOWN) - one(rank)
                unknown["hand", seat].append(place)
            yield branch


def _turn_into(line: _Line, rank: int, count: int) -> bool:
    """Give unknown cards that rank until the seat to act can play so many."""
    state = line.rehearsal.state
    seat = int(state["player"])
    field = "hand" if state["hand"][seat] else "face_up"
    while count_of(int(state[field][seat]), rank) < count:
        if not (
            line.clues.claim_each(line.unknown[field, seat], [rank]) and line.clues.has_enough(rank)
        ):
            return False
        state[field][seat] += one(rank) - one(_UNKNOWN)
    return True


def _block(rehearsal: Rehearsal, seat: int) -> int:
    rules = rehearsal.rules
    dealt_to_before = (seat - int(rehearsal.state["dealer"]) - 1) % rules.players
    return int(dealt_to_before * (2 * TABLE_CARDS + rules.hand_size))


def _unknown_in(rehearsal: Rehearsal, begin: int, end: int) -> list[int]:
    return [place for place in range(begin, end) if rehearsal.state["deck"][place] == _UNKNOWN]


def hand_parts(options: ShitheadOptions) -> list[list[int]]:
    return [[TABLE_CARDS, TABLE_CARDS, options.hand_size]] * options.players

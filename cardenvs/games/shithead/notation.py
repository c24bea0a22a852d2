"""Typed games: what the moves tell of the deck.

The round is played with a fourteenth rank for the unknown cards, each of which gets its real rank
when a move needs it. Only a card that is turned blind leaves a choice.
"""

from collections.abc import Iterator
from typing import NamedTuple

from cardenvs.core.bits import first, only
from cardenvs.core.clues import Clues
from cardenvs.core.counts import count_of, one
from cardenvs.core.notation import Notation
from cardenvs.core.rehearsal import Rehearsal
from cardenvs.games.shithead.options import RANKS, TABLE_CARDS
from cardenvs.games.shithead.pile import ranks_that_fit
from cardenvs.games.shithead.state import cards_of_play

_UNKNOWN = RANKS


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
    return _play_on(line)


def _play_on(line: _Line) -> Iterator[Clues]:
    rehearsal, clues, unknown = line
    state, rules = rehearsal.state, rehearsal.rules
    while (action := rehearsal.action) is not None:
        seat, drawn_to = int(state["player"]), int(state["drawn_to"])
        if bool(state["swaps_left"]) != (action >= rules.first_up):
            return
        if action == rules.blind_action and not (state["hand"][seat] or state["face_up"][seat]):
            place = _block(rehearsal, seat) + TABLE_CARDS - int(state["face_down"][seat])
            if state["deck"][place] == _UNKNOWN:
                for rank in filter(clues.is_left, clues.chance.sample(range(RANKS), RANKS)):
                    branch = line.copy()
                    branch.rehearsal.state["deck"][place] = rank
                    branch.clues.options[place] = only(rank)
                    yield from _play_on(branch)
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
    yield clues


def _turn_into(line: _Line, rank: int, count: int) -> bool:
    """Give unknown cards that rank until the seat to act can play so many."""
    state = line.rehearsal.state
    seat = int(state["player"])
    field = "hand" if state["hand"][seat] else "face_up"
    while count_of(int(state[field][seat]), rank) < count:
        if not (
            line.clues.is_left(rank) and line.clues.claim_each(line.unknown[field, seat], [rank])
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


NOTATION = Notation(deductions=deductions)

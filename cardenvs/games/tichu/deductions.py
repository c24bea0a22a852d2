"""What the moves of a typed round say about its unknown cards."""

from collections.abc import Iterator

from cardenvs.compiler.records import as_plain
from cardenvs.engine.bits import has, members, only, size
from cardenvs.engine.clues import Clues
from cardenvs.engine.rehearsal import Rehearsal
from cardenvs.games.tichu.cards import (
    CARDS,
    FIRST_WISH,
    GIVE_NEXT,
    GIVE_PREVIOUS,
    HAND,
    MAH_JONG,
    PASS,
    PLAY,
    PLAY_LOW,
    SEATS,
    TICHU,
    cards_of_rank,
)
from cardenvs.games.tichu.combinations import reading
from cardenvs.games.tichu.state import (
    ALL_GIFTS,
    EXCHANGE,
    GIVING,
    LEADING,
    WISHING,
    given_by,
    received_by,
)

_TRIES = 300  # at a deck in which a seat could not fulfil a wish, or can end its play


def deductions(rehearsal: Rehearsal, clues: Clues) -> Iterator[Clues]:
    """A case for each seat that may have led first. The moves do not say who made them."""
    while rehearsal.action is not None and rehearsal.state["phase"] < LEADING:
        if rehearsal.state["phase"] == EXCHANGE and rehearsal.action < CARDS:
            rehearsal.force()
        elif not rehearsal.play():
            return
    for opener in clues.chance.sample(range(SEATS), SEATS):
        case = rehearsal.copy()
        if case.state["phase"] == LEADING:
            case.state["player"] = case.state["opener"] = opener
        while case.action is not None and _suits_the_phase(case, case.action):
            case.force()
        if case.action is None and (found := _held(case, clues.copy())):
            is_open = case.state["unable"] or case.state["named"]
            yield from [found] * (_TRIES if is_open and found.deck() else 1)


def _suits_the_phase(rehearsal: Rehearsal, action: int) -> bool:
    """Whether some hand might allow it."""
    state = rehearsal.state
    named, phase = int(state["named"]), state["phase"]
    if phase == WISHING:
        return action == PASS or action >= FIRST_WISH
    if phase == GIVING:
        return action in (GIVE_NEXT, GIVE_PREVIOUS)
    if action < CARDS:
        return not named >> action and size(named) < state["hand_size"][state["player"]]
    if action in (PLAY, PLAY_LOW):
        return bool(named and reading(named, int(state["top"])))
    return not named and (action == TICHU or (action == PASS and phase != LEADING))


def _held(rehearsal: Rehearsal, clues: Clues) -> Clues | None:
    state = as_plain(rehearsal.state)
    gifts = sum(map(only, set(state.gifts[: state.picked])))
    for seat in range(SEATS):
        held = state.played[seat] | state.named * (seat == state.player)
        held |= only(MAH_JONG) * (state.picked == ALL_GIFTS and seat == state.opener)
        if held & gifts & ~received_by(state, seat):
            return None
        lacked = cards_of_rank(state.wished) * has(state.lacking, seat)
        dealt = held & ~gifts | given_by(state, seat)
        clues.hold(range(HAND * seat, HAND * (seat + 1)), members(dealt), lacked)
    return clues

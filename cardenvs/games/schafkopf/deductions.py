"""Typed games: the moves that go without saying, and what the moves tell of the hands."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import Any

from cardenvs.engine.bits import has, members
from cardenvs.engine.clues import Clues
from cardenvs.engine.rehearsal import Rehearsal
from cardenvs.games.schafkopf.actions import FIRST_BID, FIRST_SUIT, KONTRA, PASS, RE
from cardenvs.games.schafkopf.cards import (
    EICHEL,
    GRAS,
    SAUSPIEL,
    SCHELLEN,
    cards_of,
    sau_of,
    trumps_of,
)
from cardenvs.games.schafkopf.state import AUCTION, KONTRA_ROUND, NAMING, RE_ROUND, TRICKS
from cardenvs.games.schafkopf.tricks import DAVONLAUFEN

_ACTIONS_BY_PHASE = {
    AUCTION: range(PASS, FIRST_SUIT),
    NAMING: range(FIRST_SUIT, KONTRA),
    KONTRA_ROUND: (PASS, KONTRA),
    RE_ROUND: (PASS, RE),
    TRICKS: range(PASS),
}


def implied(state: Any, action: int) -> int | None:
    """No protocol notes that nobody said Kontra."""
    return PASS if action < PASS and state["phase"] in (KONTRA_ROUND, RE_ROUND) else None


@dataclass
class _Seen:
    """What one position has done."""

    cards: list[int] = field(default_factory=list)
    has_bid_sauspiel: bool = False
    # How many cards of the called suit it was dealt at least, if it has the Sau.
    length_with_sau: int = 1


def deductions(rehearsal: Rehearsal, clues: Clues) -> Iterator[Clues]:
    if (seen := _rehearse(rehearsal)) is None:
        return
    state, size = rehearsal.state, rehearsal.rules.hand_size
    places = [range(size * n, size * (n + 1)) for n in range(4)]
    hands = list(map(list, places))  # of which each claim takes one off
    for position, hand in enumerate(hands):
        lacked = (
            cards_of(suit, int(state["trumps"])) for suit in members(int(state["lacks"][position]))
        )
        if not (clues.claim_each(hand, seen[position].cards) and clues.limit(hand, ~sum(lacked))):
            return

    # What the moves leave open: the suit that each bidder could call, and who has the called Sau.
    is_called = state["contract"] == SAUSPIEL and state["phase"] not in (AUCTION, NAMING)
    called, bidders = int(state["suit"]), [n for n in range(4) if seen[n].has_bid_sauspiel]
    suits = (
        [called] if is_called and bidder == state["declarer"] else [EICHEL, GRAS, SCHELLEN]
        for bidder in bidders
    )
    cases = list(product(range(4 if is_called else 1), *suits))
    clues.chance.shuffle(cases)
    for partner, *callable_suits in cases:
        case, rests = clues.copy(), [hand.copy() for hand in hands]
        if is_called:
            sau, length = sau_of(called), seen[partner].length_with_sau
            if not _was_dealt(case, places[partner], rests[partner], sau, 1):
                continue
            if not _was_dealt(case, places[partner], rests[partner], _plain_cards(called), length):
                continue
        if all(
            case.limit(places[bidder], ~sau_of(suit))
            and _was_dealt(case, places[bidder], rests[bidder], _plain_cards(suit), 1)
            for bidder, suit in zip(bidders, callable_suits, strict=True)
        ):
            yield case


def _rehearse(rehearsal: Rehearsal) -> list[_Seen] | None:
    """Who acts when does not depend on the hands, so the moves are forced through with any."""
    state, seen = rehearsal.state, [_Seen() for _ in range(4)]
    size = rehearsal.rules.hand_size
    while (action := rehearsal.action) is not None and min(len(s.cards) for s in seen) < size:
        while implied(state, action) is not None:
            rehearsal.force(PASS)
        if action not in _ACTIONS_BY_PHASE[state["phase"]]:
            return None
        mover = seen[state["turn"]]
        mover.has_bid_sauspiel |= action == FIRST_BID + SAUSPIEL
        if action < PASS:
            called = _plain_cards(int(state["suit"]))
            if (
                not state["trick"]
                and state["bound_sau"]
                and has(called & ~sau_of(int(state["suit"])), action)
            ):
                mover.length_with_sau = DAVONLAUFEN + sum(has(called, card) for card in mover.cards)
            mover.cards.append(action)
        if not rehearsal.force():
            return None
    return seen


def _plain_cards(suit: int) -> int:
    return cards_of(suit, trumps_of(SAUSPIEL, 0))


def _was_dealt(clues: Clues, hand: range, rest: list[int], cards: int, count: int) -> bool:
    """Make the hand hold so many of the cards; `rest` are its places that are not spoken for."""
    spoken_for = set(hand) - set(rest)
    count -= sum(not clues.options[place] & ~cards for place in spoken_for)
    return all(clues.claim(rest, cards) is not None for _ in range(count))

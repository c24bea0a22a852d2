"""What a network is told about Schafkopf. A suit of trumps is sorted to the place of hearts."""

from typing import NamedTuple

import numpy as np

from cardagents.agent.features import NO_TRAIT, Features, Symmetry
from cardagents.cards.reading import set_at
from cardenvs import Game
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.lookup import tabulated
from cardenvs.engine.bits import first, has, set_of, size
from cardenvs.engine.layout import Layout, feature
from cardenvs.games.schafkopf.actions import FIRST_SUIT, PASS
from cardenvs.games.schafkopf.cards import (
    CONTRACTS,
    EICHEL,
    GRAS,
    HERZ,
    OBERS,
    RAMSCH,
    SAUS,
    SAUSPIEL,
    SCHELLEN,
    SOLO,
    TRUMP,
    UNTERS,
    cards_of,
    points_of,
    points_of_card,
    strength,
    suit_of,
    trump_order,
    trumps_of,
)
from cardenvs.games.schafkopf.state import AUCTION, NAMING, NONE, Rules
from cardenvs.support.arrays import Bytes

_BY_CARD = "hand", "trick", "played", "last_card", "trumps", "hands"
_TOP_TRUMPS = 8


class Summary:
    """Until the trumps are settled, they are the Obers and the Unters."""

    top_trumps: int = feature("which of the highest trumps in play the seat has", _TOP_TRUMPS)
    own_lengths: int = feature("its cards of E, G, H, S and trumps", 5, high=8)
    unseen_lengths: int = feature("those of the others", 4, high=8)
    unseen_trumps: int = feature("and their trumps", high=14)
    has_highest: int = feature("whether it has the highest card of a suit that is in play", 4)
    honours: int = feature("its Obers, its Unters, and its Saus that are no trumps", 3, high=4)
    trick_cards: int = feature("the cards in the trick", high=3)
    trick_points: int = feature("their points, in fives", high=9)
    led: int = feature("the suit that was led", 5)
    lacks_led: int = feature("who is known to lack it", 4)
    best_card: int = feature("whether it is a trump, and the unseen cards above it", 2, high=4)
    known_sides: int = feature("who is known to be on the seat's side, and on the other", 2, 4)
    winning_side: int = feature("whether either is winning the trick", 2)
    side_points: int = feature("their known points, in tens", 2, high=12)
    trick_decides: int = feature("whether the trick as it lies would win either the game", 2)


(
    _TOP, _OWN, _UNSEEN, _, _HIGHEST, _HONOURS, _CARDS, _POINTS, _LED, _LACKS, _BEST, _SIDES,
    _WINNING, _SIDE_POINTS, _DECIDES,
) = (where.start for where in Layout(Summary, {}).values())  # fmt: skip


class Surveyed(NamedTuple):
    hand: int
    unseen: int
    trumps: int
    contract: int
    winners: int  # the cards that would win the trick so far


class Traits(NamedTuple):
    is_trump: int
    wins: int
    unseen_higher: int
    points: int  # none, 2, 3, 4, 10 or 11
    own_length: int  # other cards of its suit
    unseen_length: int
    is_own_highest: int
    is_own_lowest: int
    is_called: int
    lacking: int  # the set of the other seats that are known to lack its suit
    own_equals: int  # other cards of the seat with no unseen one between them and it
    unseen_points: int  # the Sau and the ten of its suit


def symmetries(game: Game) -> list[Symmetry]:
    """Once the auction is over, since a bid may still change which cards are trumps."""
    found = []
    for contract in range(CONTRACTS):
        has_hearts = contract in (SAUSPIEL, RAMSCH)
        suits = (HERZ, EICHEL, GRAS, SCHELLEN)[has_hearts:]
        always = {*trump_order(contract, EICHEL)} & {*trump_order(contract, GRAS)}
        cards = [[c for c in range(8 * suit, 8 * suit + 8) if c not in always] for suit in suits]
        entries = [
            {"suit": [suit], **dict.fromkeys(_BY_CARD, own), "lacks": [suit]}
            for suit, own in zip(suits, cards, strict=True)
        ]
        actions = [[*own, FIRST_SUIT + suit] for suit, own in zip(suits, cards, strict=True)]
        found.append(Symmetry(entries, actions, {("contract", contract): 1, ("phase", AUCTION): 0}))
    return found


@tabulated(np.uint32, CONTRACTS, 32)
def _stronger(contract: int, card: int) -> int:
    """Within its suit, or among the trumps."""
    trumps = trumps_of(contract, HERZ)
    rivals = (other for other in range(32) if suit_of(other, trumps) == suit_of(card, trumps))
    height = strength(contract, HERZ, card)
    return set_of(*(other for other in rivals if strength(contract, HERZ, other) > height))


@jitable
def _flag_in(observation: Bytes, at: int, length: int) -> int:
    found = NONE
    for index in range(length):
        found += (index + 1) * observation[at + index]
    return found


@jitable
def survey(observation: Bytes, rules: Rules, summary: Bytes) -> Surveyed:
    at, hand = rules.at, set_at(observation, rules.at.hand, 32)
    unseen, contract, trumps = rules.all_cards & ~hand, SOLO, OBERS | UNTERS
    for slot in range(rules.players):
        unseen &= ~set_at(observation, at.played + 32 * slot, 32)
    if not (observation[at.phase + AUCTION] or observation[at.phase + NAMING]):
        contract = max(_flag_in(observation, at.contract, CONTRACTS), 0)
        trumps = set_at(observation, at.trumps, 32)
    left = hand
    while left:
        card, left = first(left), left & left - 1
        above = _stronger(contract, card)
        place = size((hand | unseen) & above)
        if not has(trumps, card):
            summary[_HIGHEST + (card >> 3)] |= not unseen & above & ~trumps
        elif place < _TOP_TRUMPS:
            summary[_TOP + place] = 1
    for suit in range(TRUMP + 1):
        summary[_OWN + suit] = size(hand & cards_of(suit, trumps))
        summary[_UNSEEN + suit] = size(unseen & cards_of(suit, trumps))
    summary[_HONOURS], summary[_HONOURS + 1] = size(hand & OBERS), size(hand & UNTERS)
    summary[_HONOURS + 2] = size(hand & SAUS & ~trumps)
    trick = set_at(observation, at.trick, 32)
    summary[_CARDS], summary[_POINTS] = size(trick), (points_of(trick) + 3) // 5
    _survey_sides(observation, rules, summary, trick)
    seen = Surveyed(hand, unseen, trumps, contract, -1)
    winners = _survey_trick(observation, rules, summary, seen) if trick else -1
    return Surveyed(hand, unseen, trumps, contract, winners)


@jitable
def _other_players(observation: Bytes, rules: Rules, number: int) -> int:
    """The seat that plays so many turns after the observer. Of five, the dealer does not."""
    if rules.players == 4:
        return number
    dealer = (_flag_in(observation, rules.at.forehand, 5) + 4) % 5
    return number + (0 < dealer <= number)


@jitable
def _survey_sides(observation: Bytes, rules: Rules, summary: Bytes, trick: int) -> None:
    """In a Ramsch the seat is alone, and the other side counts as its member with most points."""
    at, declares = rules.at, observation[rules.at.declaring]
    is_ramsch = observation[at.contract + RAMSCH]
    for side in range(2):
        members = at.declaring if declares != side else at.defending
        points = int(declares == side and not is_ramsch)  # the defenders need one less
        for number in range(4):
            slot = _other_players(observation, rules, number)
            is_member = int(min(number, 1) == side) if is_ramsch else observation[members + slot]
            summary[_SIDES + 4 * side + number] = is_member
            tens, units = observation[at.points + 2 * slot], observation[at.points + 2 * slot + 1]
            own = is_member * (10 * tens + units)
            points = max(points, own) if is_ramsch else points + own
            summary[_WINNING + side] |= is_member & observation[at.winning + slot]
        summary[_SIDE_POINTS + side] = max(points - 1, 0) // 10
        summary[_DECIDES + side] = 2 * (points + points_of(trick)) > rules.deck_points


@jitable
def _survey_trick(observation: Bytes, rules: Rules, summary: Bytes, seen: Surveyed) -> int:
    at = rules.at
    leader = max(_flag_in(observation, at.leader, rules.players), 0)
    winner = max(_flag_in(observation, at.winning, rules.players), 0)
    opening = first(set_at(observation, at.last_card + 32 * leader, 32)) & 31
    best = first(set_at(observation, at.last_card + 32 * winner, 32)) & 31
    led, above = suit_of(opening, seen.trumps), _stronger(seen.contract, best)
    summary[_LED + led], summary[_LACKS] = 1, not seen.hand & cards_of(led, seen.trumps)
    for number in range(1, 4):
        slot = _other_players(observation, rules, number)
        summary[_LACKS + number] = observation[at.lacks + 5 * slot + led]
    summary[_BEST], summary[_BEST + 1] = has(seen.trumps, best), min(size(seen.unseen & above), 4)
    return int(above if has(seen.trumps, best) else above | seen.trumps)


@jitable
def traits(seen: Surveyed, observation: Bytes, rules: Rules, card: int) -> Traits:
    if card >= PASS:
        return Traits(NO_TRAIT, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)
    suit, above, points = (
        suit_of(card, seen.trumps),
        _stronger(seen.contract, card),
        points_of_card(card),
    )
    own, unseen = seen.hand & cards_of(suit, seen.trumps), seen.unseen & cards_of(suit, seen.trumps)
    lacking, equals, left = 0, -1, own
    for number in range(1, 4):
        slot = _other_players(observation, rules, number)
        lacking = 2 * lacking + observation[rules.at.lacks + 5 * slot + suit]
    while left:
        equals += unseen & _stronger(seen.contract, first(left)) == unseen & above
        left &= left - 1
    return Traits(
        is_trump=int(suit == TRUMP),
        wins=int(has(seen.winners, card)),
        unseen_higher=size(unseen & above),
        points=points - 6 if points >= 10 else max(points - 1, 0),
        own_length=size(own) - 1,
        unseen_length=size(unseen),
        is_own_highest=int(own & above == 0),
        is_own_lowest=int(size(own & above) == size(own) - 1),
        is_called=int(suit != TRUMP and observation[rules.at.suit + (card >> 3)] == 1),
        lacking=lacking,
        own_equals=equals,
        unseen_points=size(unseen & (SAUS | SAUS << 1)),
    )


FEATURES = Features(
    "schafkopf-1",
    symmetries=symmetries,
    summary=Summary,
    thresholds={
        "own_lengths": range(5),
        "unseen_lengths": range(5),
        "unseen_trumps": range(9),
        "honours": range(3),
        "trick_cards": range(3),
        "trick_points": range(6),
        "best_card": range(2),
        "side_points": range(9),
    },
    survey=survey,
    traits=traits,
    levels=Traits(2, 2, 5, 6, 3, 5, 2, 2, 2, 8, 2, 3),
    crosses=[
        ("is_trump", "wins", "unseen_higher"),
        ("is_trump", "wins", "points"),
        ("is_trump", "own_length", "unseen_length"),
        ("is_trump", "wins", "is_own_highest", "is_own_lowest"),
        ("is_trump", "lacking"),
        ("is_called", "unseen_points", "is_own_highest"),
        ("is_trump", "own_equals", "wins"),
    ],
)

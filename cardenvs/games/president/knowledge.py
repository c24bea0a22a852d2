"""What one position knows of the hidden cards."""

from cardenvs.cards.climbing import cards_in_hand
from cardenvs.cards.counts import (
    ALL_RANKS,
    among,
    count_of,
    highest,
    lowest,
    ranks_above,
    ranks_below,
    ranks_with,
    total,
    without,
)
from cardenvs.compiler.intrinsics import either
from cardenvs.compiler.jit import jitable
from cardenvs.engine.bits import has
from cardenvs.games.president.exchange import citizen, is_asking, refused_ranks
from cardenvs.games.president.options import MAX_PLAYERS
from cardenvs.games.president.state import CHOOSE, FOULED, HIGHEST, NONE, TRICK, Rules, State


@jitable
def given_by(state: State, rules: Rules, position: int) -> int:
    """The cards that it handed over or discarded."""
    partner = state.partner[position]
    if not (rules.citizens and partner == NONE and state.received[position]):
        return either(partner != NONE, state.received[partner % MAX_PLAYERS], 0)
    if position == citizen(state, rules, 0) and rules.citizens == 2:
        return int(state.received[citizen(state, rules, 1)] or state.aside)
    return state.aside


@jitable
def dealt_to(state: State, rules: Rules, position: int) -> int:
    cards = state.hand[position] + state.played[position] - state.received[position]
    return int(cards + given_by(state, rules, position))


@jitable
def citizens_begun(state: State, rules: Rules) -> int:
    begun = 0
    for number in range(rules.citizens * state.has_offices):
        begun += state.moved[citizen(state, rules, number)] > 0
    return begun


@jitable
def contradictions(state: State, rules: Rules, position: int, held: int) -> int:
    """How many of the cards held after the exchange go against an announcement or a foul."""
    count = 0
    if rules.announce_aces and state.phase >= TRICK and not has(state.open_hands, position):
        aces = total(among(held, rules.ace))
        count += abs(aces - 3) if has(state.three_aces, position) else max(aces - 2, 0)
    if has(state.bluffed, position):
        play, hand = state.bluff[position], held - state.played[position]
        count += max(count_of(hand, rules.rank_of[play]) - rules.count_of[play] + 1, 0)
    return count


@jitable
def has_fouled(state: State, rules: Rules, position: int) -> bool:
    return bool(state.last_column[position] == rules.ranks + FOULED)


@jitable
def unseen_by(state: State, rules: Rules, viewer: int) -> int:
    seen = state.hand[viewer] + state.all_played + state.aside * rules.aside_is_open
    return int(rules.all_cards - seen)


@jitable
def is_shown_to(state: State, rules: Rules, viewer: int, other: int) -> bool:
    """A hand is played open, or was seen by the higher office that chose from it."""
    is_partner = viewer != NONE and state.partner[other] == viewer
    was_chosen_from = (
        is_partner and rules.take == CHOOSE and state.office[viewer] < state.office[other]
    )
    return was_chosen_from or has(state.open_hands, other)


@jitable
def note_lacks(state: State, rules: Rules) -> None:
    for position in range(rules.players * rules.is_plain_exchange):
        state.lacks[position] = known_cards(state, rules, state.partner[position], position)[1]


@jitable
def known_cards(state: State, rules: Rules, viewer: int, other: int) -> tuple[int, int]:
    """The cards that `viewer` knows another position to hold, and the ranks it knows it to lack."""
    if not has(state.still_in, other):
        return 0, 0
    partner = state.partner[other]
    is_higher = partner != NONE and state.office[other] < state.office[partner]
    if is_shown_to(state, rules, viewer, other):
        hand = cards_in_hand(state, other)
        return hand, ranks_below(rules.ranks) & ~ranks_with(hand, 1)

    holds = lacks = 0
    if partner != NONE:
        got, gave = state.received[other], state.received[partner]
        if is_higher:
            holds, lacks = _known_of_higher(rules, got, gave, partner == viewer)
        else:
            holds, lacks = _known_of_lower(state, rules, partner, got, gave, partner == viewer)
    if has(state.three_aces, other):
        holds = holds & ~(15 * rules.ace) | 3 * rules.ace
    return without(holds, state.played[other]), lacks & ranks_below(rules.ranks)


@jitable
def _known_of_higher(rules: Rules, got: int, gave: int, by_partner: bool) -> tuple[int, int]:
    if not (by_partner or is_asking(rules)):
        return 0, 0
    if rules.gives_by_choice:
        # To an onlooker, each card that went back may have been of any rank.
        return without(got, gave if by_partner else min(total(gave), 8) * ALL_RANKS), 0
    return got, ranks_below(highest(gave)) & ~ranks_with(got, 1) if by_partner and gave else 0


@jitable
def _known_of_lower(
    state: State, rules: Rules, higher: int, got: int, gave: int, by_partner: bool
) -> tuple[int, int]:
    pair, lacks = state.office[higher] - 1, 0
    if is_asking(rules):
        lacks = refused_ranks(state, rules, pair)
    elif rules.take == HIGHEST and state.moved[higher] < rules.exchange_counts[pair]:
        lacks = rules.takeable
    elif rules.take == HIGHEST and by_partner:
        lacks = rules.takeable & ranks_above(lowest(gave))
    if by_partner:
        return got, lacks & ~ranks_with(got, 1)
    return 0, 0 if got else lacks

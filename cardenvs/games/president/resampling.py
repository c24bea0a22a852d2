"""Other worlds that a seat cannot tell from this one.

They must fit the exchange, the announcements and the fouls. `cards.constrained_deal` finds any such
world, and `cards.fair_deal` gives each its chance.
"""

from collections.abc import Sequence
from itertools import count

from cardenvs.cards.climbing import after_exchange
from cardenvs.cards.constrained_deal import dealer_and_swapper
from cardenvs.cards.counts import cards_in, random_cards, total, without
from cardenvs.cards.fair_deal import fair_dealer
from cardenvs.compiler.jit import jitable, seldom
from cardenvs.engine.chance import derive
from cardenvs.engine.contract import SECRET, deck_space
from cardenvs.engine.scene import Retold, Scene
from cardenvs.games.president.dealing import describe, follow, order_unseen_picks
from cardenvs.games.president.exchange import citizen, picks_before
from cardenvs.games.president.knowledge import (
    citizens_begun,
    contradictions,
    dealt_to,
    is_shown_to,
    note_lacks,
)
from cardenvs.games.president.options import PresidentOptions
from cardenvs.games.president.state import NONE, Rules, State, note_pick, noted_pick, position_of
from cardenvs.games.president.trades import explain_trade


@jitable
def resample(state: State, rules: Rules, seat: int, key: int) -> None:
    picks = deck_space(rules)
    _deal_fairly(state, rules, position_of(state, rules, seat), picks, key)
    if state.has_offices:
        for number in range(picks_before(state, rules, rules.pairs + rules.citizens)):
            note_pick(state, number, picks[number])
        note_lacks(state, rules)


@jitable
def swap_hidden(state: State, rules: Rules, seat: int, key: int) -> bool:
    viewer = position_of(state, rules, seat)
    fits = _swap_two(state, rules, viewer, key, _is_constrained(state, rules))
    if fits and state.has_offices:
        _explain_picks(state, rules, viewer, derive(key, 2))
        note_lacks(state, rules)
    return fits


def retell(
    past: Sequence[Scene[PresidentOptions]], world: Scene[PresidentOptions], seat: int
) -> Retold:
    state: State = world.state
    players = world.options.players
    dealer, first_citizen = state.holder[players - 1], citizen(state, world.rules, 0)
    deck = [
        card
        for block in range(1, players + 1)
        for card in cards_in(dealt_to(state, world.rules, (dealer + block) % players))
    ]
    has_taken_up = world.rules.citizens and state.received[first_citizen]
    deck += cards_in(state.received[first_citizen] if has_taken_up else state.aside)

    picks = (world.rules.first_pick + noted_pick(state, number) for number in count())
    actions = [
        next(picks) if after.state.shown == SECRET else move.action
        for after, move in zip(past[1:], world.moves, strict=True)
    ]
    return Retold(deck, actions)


@jitable
def _deal_any(state: State, rules: Rules, viewer: int, key: int) -> None:
    _deal_anew(state, rules, viewer, key, _is_constrained(state, rules))
    _explain_picks(state, rules, viewer, derive(key, -2))


@jitable
def _is_constrained(state: State, rules: Rules) -> bool:
    return state.has_offices or rules.announce_aces or state.bluffed != 0


@seldom
def _misfits(state: State, rules: Rules, pair: int, viewer: int) -> int:
    """How many cards of two opposite offices contradict what the viewer knows."""
    higher, lower = state.holder[pair], state.holder[rules.players - 1 - pair]
    count = contradictions(state, rules, higher, after_exchange(state, higher))
    count += contradictions(state, rules, lower, after_exchange(state, lower))
    if state.partner[higher] != NONE:
        count += explain_trade(state, rules, pair, viewer)
    elif citizens_begun(state, rules) == 2 and viewer == higher == citizen(state, rules, 0):
        count += total(without(state.received[lower], after_exchange(state, lower) + state.aside))
    return count


@jitable
def _explain_picks(state: State, rules: Rules, viewer: int, key: int) -> None:
    """What each citizen took up is a random part of what it kept and what it put down."""
    put_down = state.aside
    for number in range(citizens_begun(state, rules) - 1, -1, -1):
        position = citizen(state, rules, number)
        if viewer != position and viewer != citizen(state, rules, 0):
            cards = after_exchange(state, position) + put_down
            state.received[position] = random_cards(
                cards, state.moved[position], derive(key, number)
            )
        put_down = state.received[position]
    order_unseen_picks(state, rules, viewer)


@jitable
def _hidden_in(state: State, rules: Rules, pile: int, viewer: int) -> int:
    if pile < rules.players:
        is_seen = pile == viewer or is_shown_to(state, rules, viewer, pile)
        return int(state.hand[pile] * (not is_seen))
    begun = citizens_begun(state, rules)
    is_seen = rules.aside_is_open or (begun > 0 and viewer == citizen(state, rules, begun - 1))
    return state.aside * (not is_seen)


@jitable
def _pair_of_pile(state: State, rules: Rules, pile: int) -> int:
    office = (rules.players - 1) // 2  # the cards set aside go with the citizens
    for each in range(rules.players):
        office = each if state.holder[each] == pile else office
    return min(office, rules.players - 1 - office)


_deal_anew, _swap_two = dealer_and_swapper(_hidden_in, _pair_of_pile, _misfits)
_deal_fairly = fair_dealer(_pair_of_pile, describe, follow, _deal_any)

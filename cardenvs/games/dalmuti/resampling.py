"""Other worlds that a seat cannot tell from this one. They must fit the tax and a revolution."""

from collections.abc import Sequence
from random import Random
from typing import Any

import numpy as np

from cardenvs.cards import counts
from cardenvs.cards.climbing import after_exchange
from cardenvs.cards.constrained_deal import dealer_and_swapper
from cardenvs.cards.counts import (
    ALL_RANKS,
    among,
    cards_in,
    highest,
    lowest_cards,
    one,
    ranks_below,
    total,
    without,
)
from cardenvs.cards.dealt_hands import SEEN, Deal, follow_picks, list_picks, surely_dealt
from cardenvs.cards.fair_deal import fair_dealer
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.views import scratch
from cardenvs.engine.chance import derive
from cardenvs.engine.contract import BaseRules
from cardenvs.engine.scene import Retold, Scene
from cardenvs.games.dalmuti.actions import FIRST_PICK, JESTER
from cardenvs.games.dalmuti.kernel import State, dealt_to, given_by, partner_of
from cardenvs.games.dalmuti.observation import still_with_partner

_room_for_picks = scratch(np.int8, 3)  # the first office's two, and the second's one


@jitable
def resample(state: State, rules: BaseRules, seat: int, key: int) -> None:
    picks = _room_for_picks()
    _deal_fairly(state, rules, state.position[seat], picks, key)
    if state.picked:
        state.picked = one(picks[0])


@jitable
def swap_hidden(state: State, rules: BaseRules, seat: int, key: int) -> bool:
    fits = _swap_two(state, rules, state.position[seat], key, state.received[0] != 0)
    _pick_anew(state, seat, key)
    return fits


def retell(past: Sequence[Scene[Any]], world: Scene[Any], seat: int) -> Retold:
    """The other seats' picks are made anew."""
    state, rules = world.state, world.rules
    dealt = (dealt_to(state, rules, state.position[s]) for s in state.ranking[: rules.players])
    picks = {state.seat[office]: cards_in(given_by(state, rules, office)) for office in (0, 1)}
    if len(picks[state.seat[0]]) == 2:
        _shuffle_picks(picks[state.seat[0]], dealt_to(state, rules, 0), Random(state.key))
    actions = [
        FIRST_PICK + picks[mover].pop(0) if action >= FIRST_PICK and mover != seat else action
        for _, mover, action in world.moves
    ]
    return Retold([card for hand in dealt for card in cards_in(hand)], actions)


def _shuffle_picks(picks: list[int], hand: int, chance: Random) -> None:
    """A rank's only card is the likelier first pick, as it leaves fewer ranks for the second."""
    ranks_left = [len(set(cards_in(hand - one(rank)))) for rank in picks]
    if chance.random() * sum(ranks_left) < ranks_left[0]:
        picks.reverse()


@jitable
def _describe(state: State, rules: BaseRules, viewer: int, deal: Deal) -> int:
    for office in range(rules.players):
        partner, got = partner_of(rules, office), state.received[office]
        needed = after_exchange(state, office) if office == viewer else state.played[office]
        if office == state.rebel:
            needed += without(2 * one(JESTER), needed)
        if viewer in (office, partner):
            deal.sure[office] = surely_dealt(needed, got, state.received[partner], False)
        else:
            deal.sure[office] = without(needed, total(got) * ALL_RANKS)
        deal.giver[office] = partner if got and viewer not in (office, partner) else SEEN
        deal.dealt[office], deal.needed[office] = dealt_to(state, rules, office), needed
    aside = rules.players
    deal.dealt[aside] = deal.sure[aside] = deal.needed[aside] = deal.held[aside] = 0
    made = list_picks(deal.picks, 0, given_by(state, rules, 0))
    made = list_picks(deal.picks, made, given_by(state, rules, 1))
    for index in range(made):
        deal.pickers[index] = SEEN if viewer == index // 2 else index // 2
    return made


@jitable
def _follow(state: State, rules: BaseRules, viewer: int, deal: Deal, high: int, key: int) -> float:
    low = partner_of(rules, high)
    given, chance = given_by(state, rules, high), 1.0
    if given and viewer != high:
        given, chance = follow_picks(deal.dealt[high], deal.picks, 2 * high, total(given), key)
    best = lowest_cards(deal.dealt[low], total(state.received[high]))
    given *= best != 0  # picks stay in the hand until the trade
    deal.got[high], deal.got[low] = best, given
    deal.held[high], deal.held[low] = (
        deal.dealt[high] + best - given,
        deal.dealt[low] + given - best,
    )
    if viewer in (high, low) and (best != state.received[high] or given != state.received[low]):
        return 0.0
    lacks = without(deal.needed[high], deal.held[high]) | without(deal.needed[low], deal.held[low])
    return 0.0 if lacks else chance


@jitable
def _deal_any(state: State, rules: BaseRules, viewer: int, key: int) -> None:
    _deal_anew(state, rules, viewer, key, state.received[0] != 0)
    _pick_anew(state, state.seat[viewer], key)


@jitable
def _pick_anew(state: State, seat: int, key: int) -> None:
    if state.picked and seat != state.player:
        state.picked = one(counts.random_card(state.hand[state.turn], derive(key, -2)))


@jitable
def _hidden_in(state: State, rules: BaseRules, pile: int, viewer: int) -> int:
    if pile in (viewer, rules.players):
        return 0
    known = still_with_partner(state, rules, viewer) * (pile == partner_of(rules, viewer))
    hand = int(state.hand[pile] - known)
    return hand - among(hand, one(JESTER)) * (pile == state.rebel)


@jitable
def _pair_of(state: State, rules: BaseRules, pile: int) -> int:
    return min(pile, partner_of(rules, pile))


@jitable
def _misfits(state: State, rules: BaseRules, high: int, viewer: int) -> int:
    """The cards that the lower office would have kept, though they beat one that it gave."""
    low, count = partner_of(rules, high), total(state.received[high])
    if not count or viewer == low:
        return 0
    if viewer != high:
        state.received[high] = lowest_cards(after_exchange(state, high), count)
    held, better = after_exchange(state, low), ranks_below(highest(state.received[high]))
    if viewer != high:
        got = lowest_cards(among(held, better), count)
        state.received[low] = got + counts.highest_cards(held - got, count - total(got))
    return total(among(held - state.received[low], better))


_deal_anew, _swap_two = dealer_and_swapper(_hidden_in, _pair_of, _misfits)
_deal_fairly = fair_dealer(_pair_of, _describe, _follow, _deal_any)

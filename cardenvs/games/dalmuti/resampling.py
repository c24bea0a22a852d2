"""Other worlds that a seat cannot tell from this one. They must fit the tax and a revolution."""

from collections.abc import Sequence
from typing import Any

from cardenvs.cards import counts
from cardenvs.cards.climbing import after_exchange
from cardenvs.cards.constrained_deal import dealer_and_swapper
from cardenvs.cards.counts import among, cards_in, highest, lowest_cards, one, ranks_below, total
from cardenvs.compiler.jit import jitable
from cardenvs.engine.chance import derive
from cardenvs.engine.contract import BaseRules
from cardenvs.engine.scene import Retold, Scene
from cardenvs.games.dalmuti.actions import FIRST_PICK, JESTER
from cardenvs.games.dalmuti.kernel import State, given_by, partner_of
from cardenvs.games.dalmuti.observation import still_with_partner
from cardenvs.games.dalmuti.telling import dealt_to


@jitable
def resample(state: State, rules: BaseRules, seat: int, key: int) -> None:
    _deal_anew(state, rules, state.position[seat], key, state.received[0] != 0)
    _pick_anew(state, seat, key)


@jitable
def swap_hidden(state: State, rules: BaseRules, seat: int, key: int) -> bool:
    fits = _swap_two(state, rules, state.position[seat], key, state.received[0] != 0)
    _pick_anew(state, seat, key)
    return fits


def retell(past: Sequence[Scene[Any]], world: Scene[Any], seat: int) -> Retold:
    """The other seats' picks are made anew, from low to high."""
    state, rules = world.state, world.rules
    dealt = (dealt_to(state, rules, state.position[s]) for s in state.ranking[: rules.players])
    picks = {state.seat[office]: cards_in(given_by(state, rules, office)) for office in (0, 1)}
    actions = [
        FIRST_PICK + picks[mover].pop(0) if action >= FIRST_PICK and mover != seat else action
        for _, mover, action in world.moves
    ]
    return Retold([card for hand in dealt for card in cards_in(hand)], actions)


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

"""A turn: play, turn a card blind or pick up, then draw."""

from cardenvs.cards.counts import among, as_plays, count_of, lowest, one, ranks_with
from cardenvs.cards.places import go_out
from cardenvs.compiler.jit import jitable
from cardenvs.engine.bits import below, has, next_after, size, without_first
from cardenvs.engine.contract import NOBODY, allow
from cardenvs.games.shithead.disclosures import disclose
from cardenvs.games.shithead.pile import put_on_pile, ranks_that_fit, remove_pile
from cardenvs.games.shithead.places import place_the_rest
from cardenvs.games.shithead.state import (
    BLIND_FAILED,
    BLIND_FITTED,
    NONE,
    PICKED_UP,
    Rules,
    State,
    cards_of_play,
    face_down_card,
    note_action,
    take_from_hand,
    take_openly,
)


@jitable
def playable_cards(state: State, seat: int) -> int:
    return int(state.hand[seat] or state.face_up[seat])


@jitable
def allow_turn(state: State, rules: Rules) -> None:
    cards = playable_cards(state, state.player)
    allow(state, rules.pickup_action, state.pile != 0)
    if not cards:
        allow(state, rules.blind_action, 1)
        return
    fitting = ranks_that_fit(state.counts, rules)
    if rules.copies == 4:
        allow(state, 0, among(as_plays(cards), fitting))
        return
    ranks = ranks_with(cards, 1) & fitting
    while ranks:
        rank = lowest(ranks)
        allow(state, rank * rules.copies, below(count_of(cards, rank)))
        ranks = without_first(ranks)


@jitable
def take_turn(state: State, rules: Rules, action: int) -> None:
    seat, burns = state.player, False
    if action == rules.pickup_action:
        take_openly(state, seat, remove_pile(state))
        note_action(state, PICKED_UP, 0, 0)
    elif action == rules.blind_action:
        burns = _play_blind(state, rules)
    else:
        rank, count = cards_of_play(action, rules)
        burns = _play_cards(state, rules, rank, count)
    _draw(state, rules)

    if not (state.hand[seat] or state.face_up[seat] or state.face_down[seat]):
        go_out(state, seat)
    state.turns_left -= 1
    if size(state.still_in) == 1 or not state.turns_left:
        place_the_rest(state, rules)
        state.player = NOBODY
    elif not (burns and has(state.still_in, seat)):
        state.player = next_after(state.still_in, seat)


@jitable
def _play_cards(state: State, rules: Rules, rank: int, count: int) -> bool:
    seat = state.player
    if state.hand[seat]:
        disclose(state, rules, seat, rank, count)
        take_from_hand(state, seat, rank, count)
    else:
        state.face_up[seat] -= count * one(rank)
    note_action(state, NONE, rank, count)
    return put_on_pile(state, rules, rank, count)


@jitable
def _play_blind(state: State, rules: Rules) -> bool:
    seat = state.player
    rank = face_down_card(state, rules, seat, 0)
    state.face_down[seat] -= 1
    if one(rank) & ranks_that_fit(state.counts, rules):
        note_action(state, BLIND_FITTED, rank, 1)
        return put_on_pile(state, rules, rank, 1)
    note_action(state, BLIND_FAILED, rank, 1)
    take_openly(state, seat, remove_pile(state) + one(rank))
    return False


@jitable
def _draw(state: State, rules: Rules) -> None:
    seat = state.player
    while state.drawn_to < rules.deck_size and state.hand_size[seat] < rules.hand_size:
        state.hand[seat] += one(state.deck[state.drawn_to])
        state.hand_size[seat] += 1
        state.drawn_to += 1

"""The rules. A card's number is its action's id too, and after the cards come the other actions."""

import numpy as np

from cardenvs.cards.drawing import DrawingRules, DrawingState, deal_hands, draw_card
from cardenvs.cards.places import clear_scores, note_scores
from cardenvs.cards.seats import place_after
from cardenvs.cards.suited import of_same_rank, of_suit, suit_of
from cardenvs.compiler.intrinsics import either
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.records import member
from cardenvs.engine.bits import below, next_after, next_from, only, size
from cardenvs.engine.contract import NOBODY, allow
from cardenvs.support.arrays import Bytes

MOST_ATTACKS = 6
TAKE, PASS, FIRST_TRANSFER = range(3)  # counted from the last card on


class State(DrawingState):
    trump_card: int = member(np.int8)
    attacker: int = member(np.int8)
    defender: int = member(np.int8)
    holding: int = member(np.uint8)  # the set of the seats that have cards
    passed: int = member(np.uint8)  # the set of those that have, since the defender's last move
    gave_up: bool = member(np.bool_)
    limit: int = member(np.int8)
    attacks: int = member(np.int8)
    beaten: int = member(np.int8)  # how many of them
    attack: Bytes = member(np.int8, MOST_ATTACKS + 1)  # in the order of play
    defence: Bytes = member(np.int8, MOST_ATTACKS + 1)
    attacking: int = member(np.int64)  # the same cards as sets
    defending: int = member(np.int64)
    addable: int = member(np.int64)  # the cards of the ranks that lie in the bout
    discarded: int = member(np.int64)
    bouts_left: int = member(np.int16)
    durak: int = member(np.int8)  # of the round that ended last, or NOBODY after a draw


class Rules(DrawingRules):
    transfer: bool = member(np.bool_)
    max_bouts: int = member(np.int64, live=True)


@jitable
def start(state: State, rules: Rules) -> None:
    state.dealer, state.durak = rules.players - 1, NOBODY
    clear_scores(state, rules)


@jitable
def deal(state: State, rules: Rules, deck: Bytes) -> None:
    state.dealer = state.dealer if state.durak == NOBODY else state.durak
    deal_hands(state, rules, deck)
    state.trump_card = deck[rules.deck_size - 1]
    state.known, state.discarded = only(state.trump_card), 0
    state.holding, state.bouts_left = below(rules.players), rules.max_bouts
    _clear_table(state)
    _face_off(state, rules, place_after(state.dealer, 1, rules.players))


@jitable
def cards_that_beat(state: State, card: int) -> int:
    suit, trumps = of_suit(suit_of(card)), of_suit(suit_of(state.trump_card))
    return suit & -2 << card | trumps & ~suit


@jitable
def find_legal(state: State, rules: Rules) -> None:
    hand, end = state.hand[state.player], rules.deck_size
    defences = hand & cards_that_beat(state, state.attack[state.beaten]) | only(end + TAKE)
    attacks = either(state.attacks, hand & state.addable | only(end + PASS), hand)
    allow(state, 0, either(state.player == state.defender, defences, attacks))
    if rules.transfer and state.player == state.defender and not state.beaten:
        seat = next_after(state.holding, state.defender)
        if seat != state.defender and state.attacks < min(rules.hand_size, state.hand_size[seat]):
            allow(state, end + FIRST_TRANSFER, hand & state.addable)


@jitable
def play(state: State, rules: Rules, action: int) -> int:
    seat, call = state.player, action - rules.deck_size
    if call < 0:
        _lay(state, action, seat == state.defender)
    elif rules.transfer and call >= FIRST_TRANSFER:
        _lay(state, call - FIRST_TRANSFER, False)
        _face_off(state, rules, seat)
    else:
        state.gave_up |= call == TAKE
        state.passed |= only(seat)

    must_defend = (state.beaten < state.attacks) & (not state.gave_up)
    waiting = state.holding & ~(state.passed | only(state.defender))
    if must_defend | ((waiting != 0) & (state.attacks < state.limit)):
        state.player = either(must_defend, state.defender, next_from(waiting, state.attacker))
    else:
        _end_bout(state, rules)
    return action


@jitable
def reward(state: State, rules: Rules, seat: int) -> float:
    return -1.0 if seat == state.durak else (state.durak != NOBODY) / (rules.players - 1)


@jitable
def _lay(state: State, card: int, is_defence: bool) -> None:
    """Without a jump. Both lists get the card, but only one of them grows."""
    seat = state.player
    state.hand[seat] &= ~only(card)
    state.hand_size[seat] -= 1
    state.holding ^= (state.hand[seat] == 0) << seat
    state.attack[state.attacks] = state.defence[state.beaten] = card
    state.attacks += not is_defence
    state.beaten += is_defence
    state.attacking |= (not is_defence) << card
    state.defending |= is_defence << card
    state.addable |= of_same_rank(card)
    state.passed *= state.gave_up


@jitable
def _face_off(state: State, rules: Rules, attacker: int) -> None:
    state.player = state.attacker = attacker
    state.defender = next_after(state.holding, attacker)
    state.limit = min(rules.hand_size, state.hand_size[state.defender])


@jitable
def _clear_table(state: State) -> None:
    state.attacks = state.beaten = state.attacking = state.defending = state.attack[0] = 0
    state.addable = state.passed = state.gave_up = False


@jitable
def _end_bout(state: State, rules: Rules) -> None:
    cards, defender, gave_up = state.attacking | state.defending, state.defender, state.gave_up
    taken = either(gave_up, cards, 0)
    state.hand[defender] |= taken
    state.hand_size[defender] += size(taken)
    state.known |= taken
    state.discarded |= cards ^ taken
    if state.drawn_to < rules.deck_size:
        for places in range(rules.players):
            seat = place_after(state.attacker, places, rules.players)
            if seat != defender:
                _draw_up(state, rules, seat)
        _draw_up(state, rules, defender)
    _clear_table(state)
    state.bouts_left -= 1
    if size(state.holding) > 1 and state.bouts_left:
        _face_off(state, rules, next_from(state.holding, defender + gave_up))
    else:
        _end_round(state, rules)


@jitable
def _draw_up(state: State, rules: Rules, seat: int) -> None:
    while state.hand_size[seat] < rules.hand_size and state.drawn_to < rules.deck_size:
        draw_card(state, seat)
        state.holding |= only(seat)


@jitable
def _end_round(state: State, rules: Rules) -> None:
    """The Durak is the one seat with the most cards, which is mostly the only one with any."""
    most = -1
    for seat in range(rules.players):
        if state.hand_size[seat] >= most:
            state.durak = seat if state.hand_size[seat] > most else NOBODY
            most = state.hand_size[seat]
    state.player = NOBODY
    note_scores(state, rules)

"""The rules, as compiled functions."""

from cardenvs.cards.marks import mark_seat
from cardenvs.cards.seats import place_after
from cardenvs.cards.suited import write_cards
from cardenvs.compiler.jit import jitable
from cardenvs.engine.bits import below, nth, only, size
from cardenvs.engine.chance import derive, draw
from cardenvs.engine.contract import NOBODY, BaseRules, allow
from cardenvs.support.arrays import Bytes
from highcard.records import CARDS, HAND, State


@jitable
def deal(state: State, rules: BaseRules, deck: Bytes) -> None:
    for seat in range(rules.players):
        state.hand[seat] = state.played[seat] = state.tricks[seat] = 0
        for place in range(HAND * seat, HAND * (seat + 1)):
            state.hand[seat] |= only(deck[place])
    state.trick = 0
    state.player = state.winner = state.round % rules.players


@jitable
def find_legal(state: State, rules: BaseRules) -> None:
    allow(state, 0, state.hand[state.player])


@jitable
def play(state: State, rules: BaseRules, card: int) -> int:
    seat = state.player
    if only(card) > state.trick:
        state.winner = seat
    state.hand[seat] -= only(card)
    state.played[seat] |= only(card)
    state.trick |= only(card)
    state.player = place_after(seat, 1, rules.players)
    if size(state.trick) == rules.players:
        state.tricks[state.winner] += 1
        state.trick = 0
        state.player = state.winner if state.hand[seat] else NOBODY
    return card


@jitable
def reward(state: State, rules: BaseRules, seat: int) -> float:
    return float(state.tricks[seat] - HAND / rules.players)


@jitable
def observe(state: State, rules: BaseRules, seat: int, out: Bytes) -> None:
    write_cards(out, rules.at.hand, state.hand[seat], CARDS)
    write_cards(out, rules.at.trick, state.trick, CARDS)
    for places in range(rules.players):
        other = place_after(seat, places, rules.players)
        write_cards(out, rules.at.played + CARDS * places, state.played[other], CARDS)
        out[rules.at.tricks + places] = state.tricks[other]
    if state.player != NOBODY:
        mark_seat(out, rules.at.to_act, seat, state.player, rules.players)


@jitable
def reveal(state: State, rules: BaseRules, seat: int, out: Bytes) -> None:
    for places in range(rules.players):
        hand = state.hand[place_after(seat, places, rules.players)]
        write_cards(out, rules.at.hands + CARDS * places, hand, CARDS)


@jitable
def resample(state: State, rules: BaseRules, seat: int, key: int) -> None:
    unseen = below(CARDS) & ~state.hand[seat]
    for other in range(rules.players):
        unseen &= ~state.played[other]
    for other in range(rules.players):
        if other != seat:
            state.hand[other] = 0
            for _ in range(HAND - size(state.played[other])):
                card = only(nth(unseen, draw(derive(key, size(unseen)), size(unseen))))
                state.hand[other] |= card
                unseen -= card

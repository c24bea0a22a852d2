"""The play of the cards."""

from cardenvs.core.bits import has, only, size
from cardenvs.core.jit import jitable
from cardenvs.games.schafkopf.cards import BETTEL, RAMSCH, STRENGTH, cards_of, points_of, suit_of
from cardenvs.games.schafkopf.doubling import ask_for_kontra
from cardenvs.games.schafkopf.settlement import settle
from cardenvs.games.schafkopf.state import NONE, Rules, State, after

DAVONLAUFEN = 4


@jitable
def legal_cards(state: State) -> int:
    hand = state.hand[state.turn]
    sau = hand & state.bound_sau
    if not state.trick:
        called = hand & cards_of(state.suit, state.trumps)
        if sau and size(called) < DAVONLAUFEN:
            return int(hand & ~called | sau)
        return int(hand)
    following = hand & cards_of(state.suit_led, state.trumps)
    if following:
        return int(following & sau or following)
    return int(hand & ~sau or hand)


@jitable
def play_card(state: State, rules: Rules, card: int) -> None:
    position, suit = state.turn, suit_of(card, state.trumps)
    opens_round = position == 0 and state.last_card[0] == NONE
    if not state.trick:
        state.suit_led, state.winner = suit, position
    else:
        if suit != state.suit_led:
            state.lacks[position] |= only(state.suit_led)
        if _takes_over(state, card):
            state.winner = position
    _learn_about_partner(state, card)
    state.hand[position] &= ~only(card)
    state.trick |= only(card)
    state.last_card[position] = card

    state.turn = after(position)
    if state.turn == state.leader:
        _finish_trick(state, rules)
    elif opens_round and rules.kontra and state.contract != RAMSCH:
        ask_for_kontra(state)


@jitable
def _takes_over(state: State, card: int) -> bool:
    strength = STRENGTH[state.contract, state.suit]
    may_win = state.trumps | cards_of(state.suit_led, state.trumps)
    return has(may_win, card) and strength[card] > strength[state.last_card[state.winner]]


@jitable
def _learn_about_partner(state: State, card: int) -> None:
    if has(state.bound_sau, card):
        state.maybe_partner = only(state.turn)
    elif state.bound_sau and state.trick and state.suit_led == state.suit:
        state.maybe_partner &= ~only(state.turn)  # it would have had to play the Sau
    elif state.bound_sau and not state.trick and state.suit_led == state.suit:
        shed = (
            state.dealt[state.turn] & ~state.hand[state.turn] & cards_of(state.suit, state.trumps)
        )
        state.opener, state.opener_had_shed = state.turn, size(shed)


@jitable
def _finish_trick(state: State, rules: Rules) -> None:
    winner = state.winner
    state.points[winner] += points_of(state.trick)
    state.tricks[winner] += 1
    if state.suit_led == state.suit:
        state.bound_sau = 0
    state.trick, state.winner = 0, NONE
    state.turn = state.leader = winner

    tout_is_lost = state.tout and winner != state.declarer
    bettel_is_lost = state.contract == BETTEL and winner == state.declarer
    if tout_is_lost or bettel_is_lost or not state.hand[winner]:
        settle(state, rules)

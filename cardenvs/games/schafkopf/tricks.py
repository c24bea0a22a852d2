"""The play of the cards."""

from cardenvs.compiler.intrinsics import either
from cardenvs.compiler.jit import jitable
from cardenvs.engine.bits import has, only, size
from cardenvs.games.schafkopf.cards import BETTEL, RAMSCH, cards_of, points_of, strength, suit_of
from cardenvs.games.schafkopf.doubling import ask_for_kontra
from cardenvs.games.schafkopf.settlement import settle
from cardenvs.games.schafkopf.state import NONE, Rules, State, after

DAVONLAUFEN = 4


@jitable
def legal_cards(state: State) -> int:
    hand = state.hand[state.turn]
    following = hand & state.must_follow
    sau = hand & state.bound_sau
    if not sau:
        return int(either(following, following, hand))
    if not state.trick:
        called = hand & cards_of(state.suit, state.trumps)
        return int(hand & ~called | sau if size(called) < DAVONLAUFEN else hand)
    if following:
        return int(following & sau or following)
    return int(hand & ~sau or hand)


@jitable
def play_card(state: State, rules: Rules, card: int) -> None:
    position = state.turn
    opens_round = state.last_card[0] == NONE
    state.suit_led = either(state.trick, state.suit_led, suit_of(card, state.trumps))
    state.must_follow = cards_of(state.suit_led, state.trumps)
    state.lacks[position] |= (not has(state.must_follow, card)) << state.suit_led

    may_win = has(state.must_follow | state.trumps, card)
    height = may_win * strength(state.contract, state.suit, card)
    state.winner = either(height > state.winning_strength, position, state.winner)
    state.winning_strength = max(height, state.winning_strength)
    if state.bound_sau:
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
def _learn_about_partner(state: State, card: int) -> None:
    if has(state.bound_sau, card):
        state.maybe_partner = only(state.turn)
    elif state.suit_led == state.suit and state.trick:
        state.maybe_partner &= ~only(state.turn)  # it would have had to play the Sau
    elif state.suit_led == state.suit:
        shed = state.dealt[state.turn] & ~state.hand[state.turn] & state.must_follow
        state.opener, state.opener_had_shed = state.turn, size(shed)


@jitable
def _finish_trick(state: State, rules: Rules) -> None:
    winner = state.winner
    state.points[winner] += points_of(state.trick)
    state.tricks[winner] += 1
    state.bound_sau = either(state.suit_led == state.suit, 0, state.bound_sau)
    state.trick = state.must_follow = state.winning_strength = 0
    state.winner = NONE
    state.turn = state.leader = winner

    tout_is_lost = state.tout and winner != state.declarer
    bettel_is_lost = state.contract == BETTEL and winner == state.declarer
    if tout_is_lost or bettel_is_lost or not state.hand[winner]:
        settle(state, rules)

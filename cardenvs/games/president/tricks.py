"""The tricks, with bombs, revolutions and going out."""

from cardenvs.cards import places
from cardenvs.cards.climbing import clear_trick, lay_down, rank_players, yet_to_answer
from cardenvs.cards.counts import (
    ALL_RANKS,
    as_plays,
    count_of,
    lowest,
    one,
    ranks_above,
    ranks_below,
    ranks_with,
)
from cardenvs.compiler.jit import jitable, seldom
from cardenvs.engine.bits import below, has, next_after, nth, size, without_first
from cardenvs.engine.contract import allow
from cardenvs.engine.flow import is_legal
from cardenvs.engine.rolls import roll
from cardenvs.games.president.state import (
    BOMB_ACES,
    BOMB_ANYTHING,
    HIGHEST_OFFICE,
    LAST_OFFICE,
    NONE,
    OVER,
    RANDOM,
    REVOLUTION,
    TRICK,
    Rules,
    State,
)

FOUR = 4


@jitable
def ranks_that_beat(rank: int, jokers: int, is_reversed: bool) -> int:
    """Jokers stay on top in a revolution."""
    if is_reversed and not one(rank) & jokers:
        return ranks_below(rank) | jokers
    return ranks_above(rank)


@jitable
def is_four(rules: Rules, rank: int, count: int) -> bool:
    return count >= FOUR and not one(rank) & rules.jokers


@jitable
def may_bomb(state: State, rules: Rules) -> bool:
    on_aces = state.top != NONE and one(rules.rank_of[state.top]) == rules.ace
    return rules.bomb == BOMB_ANYTHING or (rules.bomb == BOMB_ACES and on_aces)


@jitable
def allow_plays(state: State, rules: Rules) -> None:
    hand = state.hand[state.turn]
    if state.top == NONE:
        _allow_sets(state, rules, ALL_RANKS, 1, 8)
        return
    allow(state, rules.pass_action, 1)
    count = rules.count_of[state.top]
    higher = ranks_that_beat(rules.rank_of[state.top], rules.jokers, state.reversed)
    _allow_sets(state, rules, higher, count, count)
    if rules.joker_beats_sets:
        _allow_sets(state, rules, higher & rules.jokers, 1, 1)
    if rules.bomb and ranks_with(hand, FOUR) and may_bomb(state, rules):
        _allow_sets(state, rules, ALL_RANKS & ~rules.jokers, FOUR, 8)


@jitable
def play_cards(state: State, rules: Rules, action: int) -> None:
    position, rank, count = state.turn, rules.rank_of[action], rules.count_of[action]
    state.bombed = is_four(rules, rank, count) and may_bomb(state, rules)
    lay_down(state, action, count * one(rank), count)
    if not rules.pass_is_final:
        state.passed = 0
    if not state.hand[position]:
        if rules.ace_finish_is_last and one(rank) == rules.ace:
            _penalise(state, position)
        else:
            places.go_out(state, position)
    if is_four(rules, rank, count) and rules.revolution and size(state.still_in) > 1:
        state.phase = REVOLUTION


@seldom
def foul(state: State, rules: Rules, action: int) -> None:
    """If the play would have been legal with the cards for it, all now know that it lacks them."""
    position = state.turn
    hand, state.hand[position] = state.hand[position], rules.all_cards
    allow_plays(state, rules)
    state.hand[position], state.bluff[position] = hand, action
    state.bluffed |= is_legal(state, action) << position
    _penalise(state, position)


@jitable
def pass_turn(state: State, rules: Rules) -> None:
    """Give the turn to the next seat in this trick, or to the next trick's leader."""
    if size(state.still_in) == 1:
        _close_round(state, rules)
        return
    state.phase = TRICK
    if state.top == NONE:  # the leader fouled
        leader = state.turn
    else:
        waiting = yet_to_answer(state)
        if waiting and not state.bombed:
            state.turn = next_after(waiting, state.turn)
            return
        leader = state.top_by
    clear_trick(state)
    state.bombed = False
    state.turn = (
        leader if has(state.still_in, leader) else _leader_in_place_of(state, rules, leader)
    )


@jitable
def _penalise(state: State, position: int) -> None:
    places.penalise(state, position)
    state.hand_size[position] = 0


@seldom
def _close_round(state: State, rules: Rules) -> None:
    rank_players(state, rules)
    state.phase = OVER


@jitable
def _leader_in_place_of(state: State, rules: Rules, gone: int) -> int:
    if rules.lead_after_out == RANDOM:
        return nth(state.still_in, roll(state, size(state.still_in)))
    if state.has_offices:
        last = state.holder[rules.players - 1]
        if rules.lead_after_out == LAST_OFFICE and has(state.still_in, last):
            return int(last)
        if rules.lead_after_out == HIGHEST_OFFICE:
            for office in range(rules.players):
                if has(state.still_in, state.holder[office]):
                    return int(state.holder[office])
    return next_after(state.still_in, gone)


@jitable
def _allow_sets(state: State, rules: Rules, ranks: int, fewest: int, most: int) -> None:
    hand = state.hand[state.turn]
    ranks &= ranks_with(hand, fewest)
    if rules.four_of_each:
        allow(state, 0, as_plays(hand) if fewest == 1 < most else ranks << (fewest - 1))
        return
    while ranks:
        rank = lowest(ranks)
        sizes = min(count_of(hand, rank), most) - fewest + 1
        allow(state, rules.first_play[rank] + fewest - 1, below(sizes))
        ranks = without_first(ranks)

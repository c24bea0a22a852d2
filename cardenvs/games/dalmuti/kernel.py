"""The rules. A player's position in the turn order is its office too."""

import numpy as np

from cardenvs.cards import climbing, counts
from cardenvs.cards.climbing import NONE, ClimbingState, clear_trick, lay_down, yet_to_answer
from cardenvs.cards.counts import count_of, one, ranks_below, ranks_with
from cardenvs.cards.places import clear_places, go_out
from cardenvs.compiler.jit import jitable, seldom
from cardenvs.compiler.records import member
from cardenvs.engine.bits import below, next_after, next_from, only, size
from cardenvs.engine.contract import NOBODY, SECRET, BaseRules, allow
from cardenvs.games.dalmuti import actions
from cardenvs.games.dalmuti.actions import FIRST_PICK, FIRST_SET, JESTER, PASS, REVOLUTION
from cardenvs.support.arrays import Bytes

ASKING, TAX, TRICKS = range(3)


class State(ClimbingState):
    position: Bytes = member(np.int8, "players")  # by seat
    phase: int = member(np.uint8)
    picked: int = member(np.int64)  # by the office to act. They stay in its hand until the trade.
    rebel: int = member(np.int8)  # the position that called a revolution, or NONE


@jitable
def start(state: State, rules: BaseRules) -> None:
    for seat in range(rules.players):
        state.ranking[seat] = seat


@jitable
def deal(state: State, rules: BaseRules, deck: Bytes) -> None:
    length, longer = divmod(rules.deck_size, rules.players)
    for office in range(rules.players):
        begin = office * length + min(office, longer)
        climbing.deal_block(state, office, deck, begin, length + (office < longer))
        climbing.take_seat(state, rules, state.ranking[office], office)
        state.position[state.seat[office]] = office
    clear_places(state, rules)
    clear_trick(state)
    state.turn = state.all_played = state.picked = 0
    state.phase, state.rebel, state.player = ASKING, NONE, state.seat[0]


@jitable
def find_legal(state: State, rules: BaseRules) -> None:
    hand = state.hand[state.turn]
    jesters = count_of(hand, JESTER)
    if state.top != NONE:
        allow(state, PASS, 1)
        wanted, better = actions.SIZE_OF[state.top], ranks_below(actions.RANK_OF[state.top])
        for used in range(min(jesters + 1, wanted)):
            _allow_sets(state, ranks_with(hand, wanted - used) & better, wanted - used, used)
    elif state.phase == TRICKS:
        allow(state, actions.JESTERS_ALONE, below(jesters))
        count, plain = 1, hand - jesters * one(JESTER)
        while ranks_with(plain, count):
            for used in range(jesters + 1):
                _allow_sets(state, ranks_with(plain, count), count, used)
            count += 1
    elif state.phase == TAX:
        counts.allow_ranks(state, FIRST_PICK, ranks_with(hand - state.picked, 1))
    else:
        allow(state, PASS, 1)
        allow(state, REVOLUTION, jesters == 2)


@jitable
def play(state: State, rules: BaseRules, action: int) -> int:
    if state.phase != TRICKS:
        _ask_or_tax(state, rules, action)
        state.player = state.seat[state.turn]
        return SECRET if action >= FIRST_PICK else action
    state.passed |= only(state.turn)
    if action != PASS:
        lay_down(state, action, actions.CARDS_OF[action], actions.SIZE_OF[action])
        state.passed = 0
        if not state.hand[state.turn]:
            go_out(state, state.turn)
    if yet_to_answer(state):
        state.turn = next_after(yet_to_answer(state), state.turn)
    else:
        state.turn = next_from(state.still_in, state.top_by)
        clear_trick(state)
    state.player = state.seat[state.turn] if size(state.still_in) > 1 else NOBODY
    if state.player == NOBODY:
        climbing.rank_players(state, rules)
    return action


@jitable
def partner_of(rules: BaseRules, office: int) -> int:
    return rules.players - 1 - office


@jitable
def given_by(state: State, rules: BaseRules, office: int) -> int:
    """In the tax, or picked for it."""
    return int(state.received[partner_of(rules, office)] + state.picked * (office == state.turn))


@jitable
def dealt_to(state: State, rules: BaseRules, office: int) -> int:
    traded = state.received[office] - state.received[partner_of(rules, office)]
    return int(state.hand[office] + state.played[office] - traded)


@jitable
def _allow_sets(state: State, ranks: int, count: int, jesters: int) -> None:
    allow(state, FIRST_SET[count, jesters], counts.as_bits(ranks) >> count - 1)


@seldom
def _ask_or_tax(state: State, rules: BaseRules, action: int) -> None:
    office, partner = state.turn, partner_of(rules, state.turn)
    if action == PASS:
        state.turn, state.phase = (office + 1, ASKING) if partner else (0, TAX)
    elif action == REVOLUTION:
        state.turn, state.phase, state.rebel = 0, TRICKS, office if partner else 0
        for high in range(0 if partner else rules.players // 2):
            low = partner_of(rules, high)
            state.hand[high], state.hand[low] = state.hand[low], state.hand[high]
            state.hand_size[high] = counts.total(state.hand[high])
            state.hand_size[low] = counts.total(state.hand[low])
            climbing.take_seat(state, rules, state.ranking[high], low)
            climbing.take_seat(state, rules, state.ranking[low], high)
            state.position[state.seat[high]], state.position[state.seat[low]] = high, low
    else:
        state.picked += one(action - FIRST_PICK)
        if counts.total(state.picked) == 2 - office:
            best = counts.lowest_cards(state.hand[partner], 2 - office)
            state.hand[office] += best - state.picked
            state.hand[partner] += state.picked - best
            state.received[office], state.received[partner], state.picked = best, state.picked, 0
            state.turn, state.phase = (0, TRICKS) if office else (1, TAX)

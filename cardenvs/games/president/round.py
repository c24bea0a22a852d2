"""A round from the deal on: each action goes to the rules of its phase."""

from cardenvs.core.bits import below, only
from cardenvs.core.contract import NOBODY, allow
from cardenvs.core.counts import allow_ranks, gather
from cardenvs.core.flow import is_legal
from cardenvs.core.jit import jitable
from cardenvs.core.layout import place_after
from cardenvs.games.president.exchange import begin_tricks, legal_picks, pick, run_exchange
from cardenvs.games.president.places import penalise
from cardenvs.games.president.state import (
    FOULED,
    NONE,
    OVER,
    PASSED,
    PICKED,
    REVOLTED,
    REVOLUTION,
    TAKING,
    TRICK,
    Rules,
    State,
)
from cardenvs.games.president.tricks import allow_plays, pass_turn, play_cards


@jitable
def start(state: State, rules: Rules) -> None:
    for office in range(rules.players):
        state.ranking[office] = rules.offices[office]


@jitable
def deal(state: State, rules: Rules) -> None:
    players = rules.players
    state.has_offices = rules.has_offices or state.round > 0
    for office in range(players):
        seat = state.ranking[office]
        position = office if rules.reseat else seat
        state.seat[position], state.holder[office], state.office[position] = seat, position, office

    dealt = 0
    for block in range(players):
        position = place_after(state.holder[players - 1], block + 1, players)
        length = rules.hand_size + (block < rules.longer_hands)
        state.hand[position] = gather(state.deck, dealt, length)
        dealt += length
        state.played[position] = state.received[position] = state.finish[position] = 0
        state.last_call[position] = state.last_cards[position] = NONE
        state.refused[position // 2] = 0
    state.aside = gather(state.deck, dealt, rules.deck_size - dealt)

    state.still_in = below(players)
    state.trade = state.questions = state.owed = state.three_aces = state.open_hands = 0
    state.passed = state.gone_out = state.offences = 0
    state.top = state.top_by = NONE
    state.bombed = state.reversed = False
    if state.has_offices:
        state.phase = TAKING
        run_exchange(state, rules)
    else:
        begin_tricks(state, rules, 0)
    state.player = state.seat[state.turn]


@jitable
def find_legal(state: State, rules: Rules) -> None:
    if state.phase == TRICK:
        allow_plays(state, rules)
        state.fouls_below = rules.actions * rules.foul_is_last
    elif state.phase == REVOLUTION:
        allow(state, rules.pass_action, 1)
        allow(state, rules.revolution_action, 1)
    else:
        allow_ranks(state, rules.first_pick, legal_picks(state, rules))


@jitable
def play(state: State, rules: Rules, action: int) -> int:
    position, shown, call, cards = state.turn, action, NONE, NONE
    if state.phase < TRICK:
        shown, call = pick(state, rules, action), PICKED
        if shown == action:
            cards = rules.first_play[action - rules.first_pick]
        run_exchange(state, rules)
    else:
        if state.phase == REVOLUTION:
            call = PASSED if action == rules.pass_action else REVOLTED
            state.reversed ^= call == REVOLTED
            state.phase = TRICK
        elif rules.foul_is_last and not is_legal(state, action):
            call = FOULED
            penalise(state, position)
        elif action == rules.pass_action:
            call = PASSED
            state.passed |= only(position)
        else:
            cards = action
            play_cards(state, rules, action)
        if state.phase == TRICK:
            pass_turn(state, rules)
    state.last_call[position], state.last_cards[position] = call, cards
    state.player = NOBODY if state.phase == OVER else state.seat[state.turn]
    return shown

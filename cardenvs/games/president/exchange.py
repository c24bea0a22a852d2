"""The exchange between offices, and the citizens' turn at the surplus."""

from cardenvs.cards.counts import among, count_of, highest, lowest, one, ranks_with, total
from cardenvs.compiler.jit import jitable, seldom
from cardenvs.engine.bits import has, only
from cardenvs.engine.contract import SECRET
from cardenvs.games.president.state import (
    ASK,
    ASK_UNTIL,
    CHOOSE,
    DISCARDING,
    GIVING,
    HIGHEST,
    TAKING,
    TRICK,
    Rules,
    State,
    note_pick,
)


@jitable
def pair_of(state: State, rules: Rules, pair: int) -> tuple[int, int]:
    """The positions of the higher and the lower office."""
    return state.holder[pair], state.holder[rules.players - 1 - pair]


@jitable
def citizen(state: State, rules: Rules, number: int) -> int:
    return int(state.holder[(rules.players - 1) // 2 + number])


@jitable
def is_asking(rules: Rules) -> bool:
    return rules.take >= ASK


@jitable
def refused_ranks(state: State, rules: Rules, pair: int) -> int:
    ranks = 0
    for rank in range(rules.ranks):
        ranks |= one(rank) * has(state.refused[pair], rank)
    return ranks


@jitable
def legal_picks(state: State, rules: Rules) -> int:
    """A set of ranks."""
    if state.phase != TAKING:
        return ranks_with(state.hand[state.turn], 1)
    if is_asking(rules):
        return rules.takeable & ~refused_ranks(state, rules, state.trade)
    lower = pair_of(state, rules, state.trade)[1]
    return rules.takeable & ranks_with(state.hand[lower], 1)


@jitable
def picks_in(state: State, rules: Rules, trade: int) -> int:
    """How many secret picks a pair, or after those a citizen, has made."""
    if trade < rules.pairs:
        higher, lower = pair_of(state, rules, trade)
        chosen = state.moved[higher] * (rules.take == CHOOSE)
        return int(chosen + state.moved[lower] * rules.gives_by_choice)
    taken_up = state.moved[citizen(state, rules, trade - rules.pairs)]
    return int(taken_up - state.owed * (state.trade == trade))


@jitable
def picks_before(state: State, rules: Rules, trade: int) -> int:
    made = 0
    for earlier in range(trade):
        made += picks_in(state, rules, earlier)
    return made


@jitable
def pick(state: State, rules: Rules, action: int) -> int:
    """Returns the action if it was a question, which is public."""
    rank = action - rules.first_pick
    if state.phase != TAKING or not is_asking(rules):
        note_pick(state, picks_before(state, rules, state.trade + 1), rank)
    if state.phase == DISCARDING:
        state.hand[state.turn] -= one(rank)
        state.hand_size[state.turn] -= 1
        state.aside += one(rank)
        state.owed -= 1
        return SECRET
    higher, lower = pair_of(state, rules, state.trade)
    if state.phase == GIVING:
        _hand_over(state, higher, lower, rank)
        state.owed -= 1
        return SECRET
    state.questions += 1
    if count_of(state.hand[lower], rank):
        _hand_over(state, lower, higher, rank)
    else:
        state.refused[state.trade] |= only(rank)
    return action if is_asking(rules) else SECRET


@seldom
def run_exchange(state: State, rules: Rules) -> None:
    """Carry on until a seat has to pick a card, or the tricks begin."""
    while state.trade < rules.pairs:
        if _trade_needs_pick(state, rules):
            return
        state.trade += 1
        state.phase, state.questions = TAKING, 0

    while state.trade < rules.pairs + rules.citizens:
        state.turn = citizen(state, rules, state.trade - rules.pairs)
        if state.phase != DISCARDING:
            state.hand[state.turn] += state.aside
            state.received[state.turn] = state.aside
            state.phase, state.owed, state.aside = DISCARDING, total(state.aside), 0
            state.moved[state.turn] = state.owed
            state.hand_size[state.turn] += state.owed
        if state.owed:
            return
        state.trade += 1
        state.phase = TAKING

    begin_tricks(state, rules, state.holder[rules.players - 1])


@jitable
def begin_tricks(state: State, rules: Rules, leader: int) -> None:
    state.phase, state.turn = TRICK, leader
    if rules.announce_aces:
        for position in range(rules.players):
            aces = total(among(state.hand[position], rules.ace))
            state.three_aces |= (aces == 3) << position
            state.open_hands |= (aces >= 4) << position


@jitable
def _trade_needs_pick(state: State, rules: Rules) -> bool:
    higher, lower = pair_of(state, rules, state.trade)
    state.turn = higher
    if rules.exchange_counts[state.trade]:
        state.partner[higher], state.partner[lower] = lower, higher
    if state.phase == TAKING:
        while _takes_more(state, rules, state.moved[higher]):
            if rules.take != HIGHEST:
                return True
            _hand_over(state, lower, higher, highest(legal_picks(state, rules)))
        state.phase, state.owed = GIVING, state.moved[higher]
    while state.owed and not rules.gives_by_choice:
        _hand_over(state, higher, lower, lowest(state.hand[higher] - state.received[higher]))
        state.owed -= 1
    return state.owed > 0


@jitable
def _takes_more(state: State, rules: Rules, taken: int) -> bool:
    count = rules.exchange_counts[state.trade]
    wants_cards = rules.take != ASK and taken < count
    has_questions = is_asking(rules) and rules.take != ASK_UNTIL and state.questions < rules.asks
    return count > 0 and (wants_cards or has_questions) and legal_picks(state, rules) != 0


@jitable
def _hand_over(state: State, giver: int, taker: int, rank: int) -> None:
    state.hand[giver] -= one(rank)
    state.hand[taker] += one(rank)
    state.received[taker] += one(rank)
    state.hand_size[giver] -= 1
    state.hand_size[taker] += 1
    state.moved[taker] += 1

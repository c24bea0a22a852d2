"""Other worlds that a seat cannot tell from this one.

The hidden cards are shuffled, and then swapped in pairs until they fit the exchange, the
announcements and the fouls. A pile is a position's hand, or after them the cards set aside.
"""

import numpy as np

from cardenvs.cards.counts import among, count_of, one, random_card, random_cards, total, without
from cardenvs.compiler.jit import jitable, seldom
from cardenvs.compiler.views import scratch
from cardenvs.engine.bits import has
from cardenvs.engine.chance import derive, draw
from cardenvs.games.president.exchange import citizen
from cardenvs.games.president.knowledge import is_shown_to, note_lacks
from cardenvs.games.president.options import MAX_CARDS
from cardenvs.games.president.state import NONE, TRICK, Rules, State, position_of
from cardenvs.games.president.trades import after_exchange, explain_trade
from cardenvs.support.arrays import Bytes

_places = scratch(np.int8, MAX_CARDS)
_counts_by_pair = scratch(np.int64, 4)


@jitable
def resample(state: State, rules: Rules, seat: int, key: int) -> None:
    viewer = position_of(state, rules, seat)
    piles, hidden, cards = _places(), 0, 0  # the pile of each hidden card
    for pile in range(rules.players + 1):
        if _is_hidden(state, rules, pile, viewer):
            held = _pile(state, rules, pile)
            cards += held
            _add(state, rules, pile, -held)
            for _ in range(total(held)):
                piles[hidden] = pile
                hidden += 1
    ranks = _places()
    for place in range(hidden):
        ranks[place] = random_card(cards, derive(key, place))
        cards -= one(ranks[place])
        _add(state, rules, piles[place], one(ranks[place]))

    if _is_constrained(state, rules):
        _swap_until_possible(state, rules, viewer, piles, ranks, hidden, derive(key, -1))
        _explain_citizens(state, rules, viewer, derive(key, -2))
        note_lacks(state, rules)


@jitable
def swap_hidden(state: State, rules: Rules, seat: int, key: int) -> bool:
    viewer = position_of(state, rules, seat)
    giver, given = _random_hidden_card(state, rules, viewer, derive(key, 0))
    taker, taken = _random_hidden_card(state, rules, viewer, derive(key, 1))
    if giver == taker or given == taken:
        return False
    _add(state, rules, giver, one(taken) - one(given))
    _add(state, rules, taker, one(given) - one(taken))
    if _is_constrained(state, rules):
        first, second = _pair_of_pile(state, rules, giver), _pair_of_pile(state, rules, taker)
        if _misfits(state, rules, first, viewer):
            return False
        if second != first and _misfits(state, rules, second, viewer):
            return False
        _explain_citizens(state, rules, viewer, derive(key, 2))
        note_lacks(state, rules)
    return True


@jitable
def _is_constrained(state: State, rules: Rules) -> bool:
    return state.has_offices or rules.announce_aces or state.bluffed != 0


@jitable
def _random_hidden_card(state: State, rules: Rules, viewer: int, key: int) -> tuple[int, int]:
    """Its pile and its rank."""
    ends, hidden = _places(), 0
    for pile in range(rules.players + 1):
        hidden += total(_pile(state, rules, pile)) * _is_hidden(state, rules, pile, viewer)
        ends[pile] = hidden
    ticket = draw(key, hidden)
    for pile in range(rules.players + 1):
        if ticket < ends[pile]:
            return pile, random_card(_pile(state, rules, pile), key >> 32)
    return NONE, NONE


@jitable
def _swap_until_possible(
    state: State, rules: Rules, viewer: int, piles: Bytes, ranks: Bytes, hidden: int, key: int
) -> None:
    """Keep the swaps that do no harm, and go on for a while after the cards fit, to mix them.

    Now and then a harmful one is kept too, so the search cannot get stuck for good.
    """
    costs, cost = _counts_by_pair(), 0
    pairs = (rules.players + 1) // 2
    for pair in range(pairs):
        costs[pair] = _misfits(state, rules, pair, viewer)
        cost += costs[pair]
    mixing = hidden
    while cost or mixing:
        key = derive(key, 0)
        mixing -= not cost
        a, b = draw(key, hidden), draw(key >> 32, hidden)
        if piles[a] == piles[b] or ranks[a] == ranks[b]:
            continue
        _swap(state, rules, piles, ranks, a, b)
        first, second = _pair_of_pile(state, rules, piles[a]), _pair_of_pile(state, rules, piles[b])
        first_cost = _misfits(state, rules, first, viewer)
        second_cost = first_cost if first == second else _misfits(state, rules, second, viewer)
        change = first_cost - costs[first] + (second_cost - costs[second]) * (first != second)
        if change <= 0 or (cost and not draw(derive(key, 1), hidden * hidden)):
            costs[first], costs[second] = first_cost, second_cost
            cost += change
        else:
            _swap(state, rules, piles, ranks, a, b)
    for pair in range(pairs):
        _misfits(state, rules, pair, viewer)  # which leaves the final trades in the record


@seldom
def _misfits(state: State, rules: Rules, pair: int, viewer: int) -> int:
    """How many cards of two opposite offices contradict what the viewer knows."""
    higher, lower = state.holder[pair], state.holder[rules.players - 1 - pair]
    count = _contradictions(state, rules, higher) + _contradictions(state, rules, lower)
    if state.partner[higher] != NONE:
        count += explain_trade(state, rules, pair, viewer)
    elif _citizens_begun(state, rules) == 2 and viewer == higher == citizen(state, rules, 0):
        count += total(without(state.received[lower], after_exchange(state, lower) + state.aside))
    return count


@jitable
def _contradictions(state: State, rules: Rules, position: int) -> int:
    count = 0
    if rules.announce_aces and state.phase >= TRICK and not has(state.open_hands, position):
        aces = total(among(after_exchange(state, position), rules.ace))
        count += abs(aces - 3) if has(state.three_aces, position) else max(aces - 2, 0)
    if has(state.bluffed, position):
        play = state.bluff[position]
        count += max(
            count_of(state.hand[position], rules.rank_of[play]) - rules.count_of[play] + 1, 0
        )
    return count


@jitable
def _explain_citizens(state: State, rules: Rules, viewer: int, key: int) -> None:
    """What each took up is a random part of what it kept and what it put down."""
    put_down = state.aside
    for number in range(_citizens_begun(state, rules) - 1, -1, -1):
        position = citizen(state, rules, number)
        if viewer != position and viewer != citizen(state, rules, 0):
            cards = after_exchange(state, position) + put_down
            state.received[position] = random_cards(
                cards, state.moved[position], derive(key, number)
            )
        put_down = state.received[position]


@jitable
def _citizens_begun(state: State, rules: Rules) -> int:
    begun = 0
    for number in range(rules.citizens * state.has_offices):
        begun += state.moved[citizen(state, rules, number)] > 0
    return begun


@jitable
def _is_hidden(state: State, rules: Rules, pile: int, viewer: int) -> bool:
    if pile < rules.players:
        return pile != viewer and not is_shown_to(state, rules, viewer, pile)
    begun = _citizens_begun(state, rules)
    return not (rules.aside_is_open or (begun > 0 and viewer == citizen(state, rules, begun - 1)))


@jitable
def _pair_of_pile(state: State, rules: Rules, pile: int) -> int:
    office = (rules.players - 1) // 2  # the cards set aside go with the citizens
    for each in range(rules.players):
        office = each if state.holder[each] == pile else office
    return min(office, rules.players - 1 - office)


@jitable
def _pile(state: State, rules: Rules, pile: int) -> int:
    return int(state.hand[pile]) if pile < rules.players else state.aside


@jitable
def _add(state: State, rules: Rules, pile: int, cards: int) -> None:
    if pile < rules.players:
        state.hand[pile] += cards
    else:
        state.aside += cards


@jitable
def _swap(state: State, rules: Rules, piles: Bytes, ranks: Bytes, a: int, b: int) -> None:
    _add(state, rules, piles[a], one(ranks[b]) - one(ranks[a]))
    _add(state, rules, piles[b], one(ranks[a]) - one(ranks[b]))
    ranks[a], ranks[b] = ranks[b], ranks[a]

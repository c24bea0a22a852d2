"""Other worlds that a seat cannot tell from this one.

They must fit the exchange, the announcements and the fouls. `cards.constrained_deal` finds them.
"""

from cardenvs.cards.climbing import after_exchange
from cardenvs.cards.constrained_deal import dealer_and_swapper
from cardenvs.cards.counts import among, count_of, random_cards, total, without
from cardenvs.compiler.jit import jitable, seldom
from cardenvs.engine.bits import has
from cardenvs.engine.chance import derive
from cardenvs.games.president.exchange import citizen
from cardenvs.games.president.knowledge import is_shown_to, note_lacks
from cardenvs.games.president.state import NONE, TRICK, Rules, State, position_of
from cardenvs.games.president.trades import explain_trade


@jitable
def resample(state: State, rules: Rules, seat: int, key: int) -> None:
    viewer = position_of(state, rules, seat)
    _deal_anew(state, rules, viewer, key, _is_constrained(state, rules))
    _follow_up(state, rules, viewer, derive(key, -2))


@jitable
def swap_hidden(state: State, rules: Rules, seat: int, key: int) -> bool:
    viewer = position_of(state, rules, seat)
    fits = _swap_two(state, rules, viewer, key, _is_constrained(state, rules))
    if fits:
        _follow_up(state, rules, viewer, derive(key, 2))
    return fits


@jitable
def _follow_up(state: State, rules: Rules, viewer: int, key: int) -> None:
    if _is_constrained(state, rules):
        _explain_citizens(state, rules, viewer, key)
        note_lacks(state, rules)


@jitable
def _is_constrained(state: State, rules: Rules) -> bool:
    return state.has_offices or rules.announce_aces or state.bluffed != 0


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
def _hidden_in(state: State, rules: Rules, pile: int, viewer: int) -> int:
    if pile < rules.players:
        is_seen = pile == viewer or is_shown_to(state, rules, viewer, pile)
        return int(state.hand[pile] * (not is_seen))
    begun = _citizens_begun(state, rules)
    is_seen = rules.aside_is_open or (begun > 0 and viewer == citizen(state, rules, begun - 1))
    return state.aside * (not is_seen)


@jitable
def _pair_of_pile(state: State, rules: Rules, pile: int) -> int:
    office = (rules.players - 1) // 2  # the cards set aside go with the citizens
    for each in range(rules.players):
        office = each if state.holder[each] == pile else office
    return min(office, rules.players - 1 - office)


_deal_anew, _swap_two = dealer_and_swapper(_hidden_in, _pair_of_pile, _misfits)

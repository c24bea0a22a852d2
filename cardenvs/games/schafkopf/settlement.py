"""Who pays what when a round ends."""

from cardenvs.cards.seats import counted_from
from cardenvs.compiler.jit import jitable
from cardenvs.engine.bits import has, only, size
from cardenvs.games.schafkopf.cards import (
    BETTEL,
    GEIER,
    OBERS,
    RAMSCH,
    SAUSPIEL,
    SOLO,
    UNTERS,
    WENZ,
    nth_trump,
)
from cardenvs.games.schafkopf.state import NONE, SETTLED, Rules, State

_MOST_TRUMPS = 14


@jitable
def throw_in(state: State, rules: Rules) -> None:
    stake = rules.sauspiel_price if rules.stock else 0
    _pay(state, 0, stake)
    state.pot += 4 * stake


@jitable
def settle(state: State, rules: Rules) -> None:
    if state.contract == RAMSCH:
        _settle_ramsch(state, rules)
        return

    won, schneider, schwarz = judge(state, rules)
    if state.contract == BETTEL:
        price = rules.bettel_price
    else:
        price = rules.sauspiel_price if state.contract == SAUSPIEL else rules.solo_price
        price += rules.schneider_price * (schneider + schwarz)
        price += rules.laufende_price * paid_laufende(state)
    if state.tout:
        price *= tout_factor(state)
    if state.kontra_by != NONE:
        price *= 2
    if state.re_by != NONE:
        price *= 2

    _pay(state, state.declaring, price if won else -price)
    if state.contract != SAUSPIEL:
        _settle_stock(state, rules, won)


@jitable
def judge(state: State, rules: Rules) -> tuple[bool, bool, bool]:
    """Whether the declaring side won, and whether the losers pay for Schneider and for Schwarz."""
    points = tricks = 0
    for position in range(4):
        if has(state.declaring, position):
            points += state.points[position]
            tricks += state.tricks[position]
    if state.contract == BETTEL:
        return tricks == 0, False, False
    if state.tout:
        return tricks == rules.hand_size, False, False
    won, left = 2 * points > rules.deck_points, rules.deck_points - points
    schneider = left < rules.defenders_free_at if won else 4 * points <= rules.deck_points
    return won, schneider, tricks == (rules.hand_size if won else 0)


@jitable
def paid_laufende(state: State) -> int:
    run = _laufende(state)
    counts_from = 2 if state.contract in (WENZ, GEIER) else 3
    return run if run >= counts_from else 0


@jitable
def tout_factor(state: State) -> int:
    is_sie = state.contract == SOLO and state.dealt[state.declarer] == OBERS | UNTERS
    return 4 if is_sie else 2


@jitable
def reward(state: State, rules: Rules, seat: int) -> float:
    position = counted_from(state.forehand, seat, rules.players)
    if position == 4:
        return 0
    if not has(state.paid_side, position):
        return -state.price
    return 3 * state.price + state.from_pot if size(state.paid_side) == 1 else state.price


@jitable
def _pay(state: State, side: int, price: int) -> None:
    state.paid_side, state.price, state.from_pot = side, price, 0
    state.phase, state.leader = SETTLED, NONE


@jitable
def _laufende(state: State) -> int:
    declarers = defenders = 0
    for position in range(4):
        if has(state.declaring, position):
            declarers |= state.dealt[position]
        else:
            defenders |= state.dealt[position]
    return max(_run_until(state, defenders), _run_until(state, declarers))


@jitable
def _run_until(state: State, cards: int) -> int:
    """How many of the deck's trumps are above all of these cards."""
    run = 0
    for place in range(_MOST_TRUMPS):
        trump = nth_trump(state.contract, state.suit, place)
        if has(cards, trump):
            break
        run += has(state.trumps, trump)
    return run


@jitable
def _settle_stock(state: State, rules: Rules, won: bool) -> None:
    if won:
        state.from_pot = state.pot
    elif rules.stock_doubles:
        state.from_pot = -state.pot
    state.pot -= state.from_pot


@jitable
def _settle_ramsch(state: State, rules: Rules) -> None:
    loser, price = 0, rules.ramsch_price
    for position in range(4):
        if _ramsch_burden(state, position) > _ramsch_burden(state, loser):
            loser = position
        if rules.jungfrau and state.tricks[position] == 0:
            price *= 2
    is_durchmarsch = rules.durchmarsch and state.tricks[loser] == rules.hand_size
    _pay(state, only(loser), rules.ramsch_price if is_durchmarsch else -price)


@jitable
def _ramsch_burden(state: State, position: int) -> tuple[int, int]:
    """The seat's points, then how high its best dealt trump is."""
    place = 0
    while place < _MOST_TRUMPS and not has(state.dealt[position], nth_trump(RAMSCH, 0, place)):
        place += 1
    return state.points[position], -place

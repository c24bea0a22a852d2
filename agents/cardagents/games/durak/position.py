"""What sets a position of Durak apart, for the solver."""

from cardenvs.cards.drawing import pile_size
from cardenvs.compiler.jit import jitable
from cardenvs.engine.bits import size
from cardenvs.engine.chance import derive
from cardenvs.games.durak.bouts import Rules, State


@jitable
def position_key(state: State, rules: Rules) -> int:
    """It leaves out the discards, which card beat which, and a limit that is out of reach."""
    cards = state.attacking | state.defending
    key = derive(0, cards)
    for seat in range(rules.players):
        key, cards = derive(key, state.hand[seat]), cards | state.hand[seat]
    bout = state.player | state.attacker << 3 | state.defender << 6 | state.passed << 9
    bout |= state.gave_up << 15 | state.limit << 16 | state.attacks << 19 | state.drawn_to << 22
    if not _ends_in_time(state, rules, size(cards)):
        bout |= state.bouts_left << 28
    unbeaten = 0
    for number in range(state.beaten, 0 if state.gave_up else state.attacks):
        unbeaten = unbeaten << 6 | state.attack[number] + 1
    return derive(derive(key, bout), unbeaten)


@jitable
def _ends_in_time(state: State, rules: Rules, cards: int) -> bool:
    """Between two seats, each bout that is taken shortens the attacker's hand.

    So among as many bouts in a row as there are cards, one is beaten off, and two cards leave.
    """
    is_duel = size(state.holding) <= 2 and not (pile_size(state, rules) or rules.transfer)
    return is_duel and 4 * state.bouts_left > (cards + 2) * (cards + 2)

"""What the calls say about hidden hands. The rules let anyone bid on anything, but few do."""

from cardagents.games.schafkopf.hands import bettel_risks, chance_to_win
from cardagents.games.schafkopf.small_decks import chance_in_small_deck
from cardenvs.cards.seats import counted_from
from cardenvs.compiler.jit import jitable
from cardenvs.engine.bits import has
from cardenvs.games.schafkopf.cards import ALL_CARDS, BETTEL, NAMES_A_SUIT, SAUSPIEL
from cardenvs.games.schafkopf.state import NONE, Rules, State, deck_of


@jitable
def plausibility(state: State, rules: Rules, seat: int) -> float:
    viewer, weight = counted_from(state.forehand, seat, rules.players), 1.0
    if state.declarer not in (NONE, viewer):
        weight *= _strength(state, state.declarer, 0.78 if state.contract == SAUSPIEL else 0.68)
    if state.kontra_by not in (NONE, viewer):
        weight *= _strength(state, state.kontra_by, 0.8 if state.contract == SAUSPIEL else 0.1)
    return weight


@jitable
def _strength(state: State, position: int, expected: float) -> float:
    """1 for a hand that would win the contract as often as expected, and less for a weaker one."""
    if state.contract == BETTEL and deck_of(state) == ALL_CARDS:
        return 0.5 ** bettel_risks(state.dealt[position])
    chance = _chance(state, position, state.suit)
    if not state.trumps and has(NAMES_A_SUIT, state.contract):
        for suit in range(1, 4):
            chance = max(chance, _chance(state, position, suit))
    return min(chance / expected, 1.0) ** (20 if state.contract == SAUSPIEL else 6)


@jitable
def _chance(state: State, position: int, suit: int) -> float:
    hand, deck, leads = state.dealt[position], deck_of(state), position == 0
    if deck == ALL_CARDS:
        return chance_to_win(hand, leads, state.contract, suit)
    return chance_in_small_deck(hand, deck, leads, state.contract, suit, False)

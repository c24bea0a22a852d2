"""Bidding, naming a suit, and doubling."""

from cardagents.games.schafkopf.hands import (
    bettel_risks,
    chance_to_win,
    takes_every_trick,
)
from cardagents.games.schafkopf.knowledge import Knowledge
from cardagents.games.schafkopf.small_decks import chance_in_small_deck
from cardenvs.compiler.intrinsics import either
from cardenvs.compiler.jit import jitable
from cardenvs.engine.bits import first, has, size, without_first
from cardenvs.games.schafkopf.actions import FIRST_BID, FIRST_TOUT, PASS, contract_of
from cardenvs.games.schafkopf.auction import may_call
from cardenvs.games.schafkopf.cards import (
    ALL_CARDS,
    BETTEL,
    NAMES_A_SUIT,
    SAUSPIEL,
    nth_trump,
    trumps_of,
)
from cardenvs.games.schafkopf.state import Rules

# How many times as much a bid must stand to gain as to lose. With these, the heuristic bids
# about as often as people do.
SAUSPIEL_CAUTION = 3.1
LONE_CAUTION = 2.0
# With ranks missing, the estimates are too low for a Sauspiel and too high for a Tout.
SMALL_SAUSPIEL_CAUTION = 1.2
SMALL_TOUT_CAUTION = 9.0
# A seat doubles if its own hand, as declarer of this game, would win this often.
KONTRA_CHANCE = 0.8
SUIT_GAME_KONTRA_CHANCE = 0.1
WENZ_KONTRA_CHANCE = 0.3
RE_CHANCE = 0.92
LONE_RE_CHANCE = 0.97
_TOUT_CHANCE = 0.95
_BETTEL_CHANCE_PER_RISK = 0.75


@jitable
def choose_bid(hand: int, leads: bool, legal_bids: int, pot: int, rules: Rules) -> int:
    """The bid that promises the most, if any is sound."""
    action, best = PASS, 0.0
    while legal_bids:
        bid, legal_bids = first(legal_bids), without_first(legal_bids)
        contract, tout = contract_of(bid), bid >= FIRST_TOUT
        chance = best_suit_in(rules.all_cards, hand, leads, contract, tout)[1]
        if contract == SAUSPIEL:
            gain = loss = max(rules.sauspiel_price, 1)
        else:
            price = rules.bettel_price if contract == BETTEL else rules.solo_price
            price = 3 * max(price, 1) * (2 if tout else 1)
            gain, loss = price + pot, price + pot * rules.stock_doubles
        caution = SAUSPIEL_CAUTION if contract == SAUSPIEL else LONE_CAUTION
        if rules.all_cards != ALL_CARDS and (tout or contract == SAUSPIEL):
            caution = SMALL_TOUT_CAUTION if tout else SMALL_SAUSPIEL_CAUTION
        promise = chance * gain - (1 - chance) * loss
        if chance * gain > caution * (1 - chance) * loss and promise > best:
            action, best = FIRST_BID + bid, promise
    return action


@jitable
def best_suit_in(deck: int, hand: int, leads: bool, contract: int, tout: bool) -> tuple[int, float]:
    """As `best_suit`, for any deck."""
    if deck == ALL_CARDS:
        return best_suit(hand, leads, contract, tout)
    best, best_chance = 0, -1.0
    for suit in range(4 if has(NAMES_A_SUIT, contract) else 1):
        chance = chance_in_small_deck(hand, deck, leads, contract, suit, tout)
        if chance > best_chance and (contract != SAUSPIEL or may_call(hand, suit)):
            best, best_chance = suit, chance
    return best, best_chance


@jitable
def best_suit(hand: int, leads: bool, contract: int, tout: bool) -> tuple[int, float]:
    """The suit to name, and the chance of winning with it."""
    if contract == BETTEL:
        return 0, _BETTEL_CHANCE_PER_RISK ** bettel_risks(hand)
    best, best_chance = 0, -1.0
    for suit in range(4 if has(NAMES_A_SUIT, contract) else 1):
        if contract == SAUSPIEL and not may_call(hand, suit):
            continue
        if tout:
            is_sure = takes_every_trick(hand, leads, contract, suit)
            chance = _TOUT_CHANCE if is_sure else size(hand & trumps_of(contract, suit)) / 1e6
        else:
            chance = chance_to_win(hand, leads, contract, suit)
        best, best_chance = either(chance > best_chance, suit, best), max(chance, best_chance)
    return best, best_chance


@jitable
def wants_to_double(know: Knowledge, dealt: int) -> bool:
    leads = know.me == 0
    if know.deck != ALL_CARDS:
        return _doubles_in_small_deck(know, dealt)
    if know.contract == BETTEL:
        return know.declaring and bettel_risks(dealt) == 0
    if know.tout:
        if know.declaring:
            return dealt & know.trumps == know.trumps
        return has(dealt, nth_trump(know.contract, know.suit, 0))
    return _is_worth_doubling(know, chance_to_win(dealt, leads, know.contract, know.suit))


@jitable
def _doubles_in_small_deck(know: Knowledge, dealt: int) -> bool:
    if know.tout and not know.declaring:  # the highest trump is sure of a trick
        trump = _highest_trump(know)
        return has(dealt & know.trumps, trump)
    chance = chance_in_small_deck(
        dealt, know.deck, know.me == 0, know.contract, know.suit, know.tout
    )
    return (know.declaring or know.contract != BETTEL) and _is_worth_doubling(know, chance)


@jitable
def _highest_trump(know: Knowledge) -> int:
    place = 0
    while know.trumps and not has(know.trumps, nth_trump(know.contract, know.suit, place)):
        place += 1
    return nth_trump(know.contract, know.suit, place)


@jitable
def _is_worth_doubling(know: Knowledge, chance: float) -> bool:
    if know.contract == SAUSPIEL:
        return chance > (RE_CHANCE if know.declaring else KONTRA_CHANCE)
    if know.declaring:
        return chance > LONE_RE_CHANCE
    has_trump_suit = has(NAMES_A_SUIT, know.contract)
    return chance > (SUIT_GAME_KONTRA_CHANCE if has_trump_suit else WENZ_KONTRA_CHANCE)

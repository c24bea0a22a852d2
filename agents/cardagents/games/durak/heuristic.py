"""A Durak player who sheds low cards, saves its trumps, and goes all out once the talon is gone."""

from cardenvs.cards.drawing import pile_size
from cardenvs.cards.suited import of_same_rank, of_suit, rank_of, suit_of
from cardenvs.compiler.jit import jitable
from cardenvs.engine.bits import first, has, only, size, without_first
from cardenvs.engine.flow import is_legal
from cardenvs.games.durak.bouts import (
    FIRST_TRANSFER,
    PASS,
    TAKE,
    Rules,
    State,
    cards_that_beat,
)
from cardenvs.games.durak.observation import unseen_by

# What it costs to part with a card, in tenths of a rank.
_RANK, _TRUMP = 10, 100
_EACH_FOLLOWER = -30  # another card of its rank in the hand can follow an attack up
_UNBEATABLE = -80
_EACH_PAIR_BROKEN = 13
_SAFE_RANK = -20  # a defence of a rank that lies in the bout lets the attackers add nothing new
_FEW_CARDS = 3


@jitable
def choose(state: State, rules: Rules) -> int:
    if state.player == state.defender:
        return _defend(state, rules)
    hand = state.hand[state.player]
    if not state.attacks:
        return _cheapest(state, rules, hand, False)
    plain = hand & ~of_suit(suit_of(state.trump_card))
    staying = size(plain & ~state.addable)
    adds_trumps = not pile_size(state, rules) and staying <= _FEW_CARDS * (not state.gave_up)
    spare = (hand if adds_trumps else plain) & state.addable
    return _cheapest(state, rules, spare, False) if spare else rules.deck_size + PASS


@jitable
def _defend(state: State, rules: Rules) -> int:
    """It passes the attack on if it can, and takes at once if it cannot beat every card."""
    hand, trumps = state.hand[state.player], of_suit(suit_of(state.trump_card))
    mates = hand & state.addable & (~trumps if pile_size(state, rules) else -1)
    transfer = rules.deck_size + FIRST_TRANSFER + first(mates & ~trumps or mates)
    if mates and is_legal(state, transfer):
        return transfer
    answer, left = rules.deck_size + TAKE, hand
    for number in range(state.beaten, state.attacks):
        fitting = left & cards_that_beat(state, state.attack[number])
        if not fitting:
            return rules.deck_size + TAKE
        card = _cheapest(state, rules, fitting, True)
        answer, left = card if left == hand else answer, left & ~only(card)
    return answer


@jitable
def _cheapest(state: State, rules: Rules, cards: int, is_defence: bool) -> int:
    hand, trumps = state.hand[state.player], of_suit(suit_of(state.trump_card))
    # All that the defender may hold.
    feared = unseen_by(state, rules, state.player) | state.hand[state.defender] & state.known
    best, least = first(cards), 1 << 30
    while cards:
        card, cards = first(cards), without_first(cards)
        cost = _RANK * rank_of(card) + _TRUMP * has(trumps, card)
        mates = size(hand & ~trumps & of_same_rank(card) & ~only(card))
        if is_defence:
            cost += _EACH_PAIR_BROKEN * mates + _SAFE_RANK * has(state.addable, card)
        else:
            is_sure = not (has(trumps, card) or feared & cards_that_beat(state, card))
            cost += _EACH_FOLLOWER * mates + _UNBEATABLE * is_sure
        if cost < least:
            best, least = card, cost
    return best

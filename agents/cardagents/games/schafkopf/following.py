"""Following to a trick: weigh the chance of taking it against what the card is worth later.

That one sum gives points to a partner's safe trick, takes fat tricks cheaply, and throws blanks
on lost ones. Worth is counted in card points, ours less theirs.
"""

import numpy as np

from cardagents.games.schafkopf.knowledge import (
    Knowledge,
    above,
    beating,
    beneath,
    best_card,
    may_hold,
    opponents_have_trumps,
    still_to_play,
    suit_mates,
)
from cardenvs.compiler.intrinsics import either
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.lookup import tabulated
from cardenvs.engine.bits import has, only, size
from cardenvs.games.schafkopf.cards import SAUSPIEL, TRUMP, cards_of, points_of, points_of_card
from cardenvs.games.schafkopf.state import EVERYONE

# The weights were tuned in self-play.
POINTS_PER_LATER_CARD = 1.06
LEAD_TO_DEFENDERS = 1.0
DECISIVE_TRICK = 19.5
SOLOISTS_TRUMP_SHARE = 2.0
SOLOISTS_SIDE_SHARE = 0.7
TOP_TRUMP = 22.0
TRUMP_DECAY = 0.4
SMALL_TRUMP = 1.5
DECLARERS_SMALL_TRUMP = 6.5
TRUMP_POINTS_KEPT = 0.2
SIDE_MASTER = 13.5
SIDE_MASTER_AT_RISK = 1.95
SIDE_POINTS_KEPT = -0.3
GUARD = 1.95
NEW_VOID = 4.0
LAST_OF_CALLED_SUIT = 3.0

_EVEN, _TRUMPS, _SIDE = range(3)


@jitable
def following_card(know: Knowledge, legal: int) -> int:
    return best_card(know, legal, _merit)


@jitable
def _merit(know: Knowledge, card: int) -> float:
    ours = _chance_of_trick(know, card)
    if know.tout:
        return 1000 * ours - worth_keeping(know, card) - 1 / (1 + size(above(know, card)))
    points = points_of(know.trick | only(card))
    stake = points + POINTS_PER_LATER_CARD * still_to_play(know)
    stake += 0.0 if know.declaring else LEAD_TO_DEFENDERS
    # At half of the points each, the defenders win.
    half = points_of(know.deck) >> 1
    we_need = half + know.declaring - know.our_points
    they_need = half + (not know.declaring) - know.their_points
    gain = stake + DECISIVE_TRICK * (0 < we_need <= points)
    loss = stake + DECISIVE_TRICK * (0 < they_need <= points)
    return ours * gain - (1 - ours) * loss - worth_keeping(know, card)


@jitable
def worth_keeping(know: Knowledge, card: int) -> float:
    points, higher = points_of_card(card), size(above(know, card) & know.unseen)
    if has(know.trumps, card):
        return _worth_of_trump(know.me == know.declarer, higher) + TRUMP_POINTS_KEPT * points

    mine = know.hand & suit_mates(know, card)
    if not higher:
        will_be_followed = size(beneath(know, card) & know.unseen) >= 3
        is_safe = will_be_followed or not opponents_have_trumps(know)
        return SIDE_MASTER if is_safe else SIDE_MASTER_AT_RISK
    worth = SIDE_POINTS_KEPT * points - 0.01 * higher
    if size(mine) == 2 and points_of(mine & ~only(card)) == 10:
        worth += GUARD
    if size(mine) == 1 and know.hand & know.trumps:
        worth -= NEW_VOID
    if size(mine) == 1 and know.bound_sau & suit_mates(know, card):
        worth += LAST_OF_CALLED_SUIT if know.declaring else -LAST_OF_CALLED_SUIT
    return worth


@tabulated(np.float64, 2, 14)
def _worth_of_trump(is_declarer: int, higher: int) -> float:
    small = DECLARERS_SMALL_TRUMP if is_declarer else SMALL_TRUMP
    return small + (TOP_TRUMP - small) * TRUMP_DECAY**higher


@jitable
def _chance_of_trick(know: Knowledge, card: int) -> float:
    """How likely our side is to take the trick after this card."""
    takes_over = has(beating(know, know.winning_card), card)
    best = either(takes_over, card, know.winning_card)
    ours = 1.0 if takes_over else _chance_of_friend(know.friends, know.foes, know.winner)
    unbeaten = 1.0
    for later in range(1, still_to_play(know) + 1):
        player = (know.me + later) & 3
        friend, beats = (
            _chance_of_friend(know.friends, know.foes, player),
            _chance_to_beat(know, player, best),
        )
        ours += beats * (friend - ours)
        unbeaten *= 1 - beats
    if _called_sau_is_due(know) and not has(know.trumps, best):
        ours += unbeaten * (know.declaring - ours)
    return ours


@jitable
def _called_sau_is_due(know: Knowledge) -> bool:
    return know.suit_led == know.suit and know.bound_sau & know.unseen != 0


@tabulated(np.float64, 16, 16, 4)
def _chance_of_friend(friends: int, foes: int, player: int) -> float:
    if has(friends | foes, player):
        return float(has(friends, player))
    return 1 / size(EVERYONE & ~(friends | foes))


@jitable
def _chance_to_beat(know: Knowledge, player: int, card: int) -> float:
    threats = beating(know, card) & know.unseen & ~know.bound_sau
    if know.suit_led == TRUMP:
        return 1 - _chance_of_none(know, player, TRUMP, threats)
    suit = cards_of(know.suit_led, know.trumps)
    void = _chance_of_none(know, player, know.suit_led, know.unseen & suit)
    if know.bound_sau & suit and player == know.declarer:
        void = 0.0  # a caller holds a card of the called suit
    trumps = 1 - _chance_of_none(know, player, TRUMP, threats & know.trumps)
    return void * trumps + 1 - _chance_of_none(know, player, know.suit_led, threats & suit)


@jitable
def _chance_of_none(know: Knowledge, player: int, suit: int, cards: int) -> float:
    """That `player` holds none of these unseen cards of a suit."""
    holders = may_hold(know, EVERYONE, suit)
    bias = either(know.contract == SAUSPIEL, _EVEN, either(suit == TRUMP, _TRUMPS, _SIDE))
    role = has(holders, know.declarer) + (player == know.declarer)
    return _all_elsewhere(bias, size(holders), role, size(cards) * has(holders, player))


@tabulated(np.float64, 3, 4, 3, 15)
def _all_elsewhere(bias: int, holders: int, role: int, cards: int) -> float:
    """Role 0: the declarer is no holder; 1: it is another one; 2: it is the player in question."""
    # A lone declarer has more than its share of the trumps, and so less of the rest.
    weight = (1.0, SOLOISTS_TRUMP_SHARE, SOLOISTS_SIDE_SHARE)[bias]
    shares = max(holders, 1) + (weight - 1) * (role > 0)
    return float((1 - (weight if role == 2 else 1.0) / shares) ** cards)

"""Leading to a trick."""

from cardagents.games.schafkopf.knowledge import (
    Knowledge,
    above,
    best_card,
    is_master,
    may_hold,
    opponents_have_trumps,
    suit_mates,
)
from cardenvs.compiler.jit import jitable
from cardenvs.engine.bits import has, size
from cardenvs.games.schafkopf.cards import SAUSPIEL, TRUMP, points_of_card, suit_of

# The weights were tuned in self-play. The card with the most merit is led.
DRAW_WITH_MASTER = 40.0
DRAW = 20.0
DRAW_WHEN_OUTNUMBERED = 3.25
DRAW_POINTS = 1.5
DRAW_LOW = 0.3
PARTNER_DRAWS = 27.0
PARTNER_DRAWS_HIGH = 1.0
DEFENDER_TRUMPS = -15.0
DEFENDER_MASTER_TRUMP = -0.2
NEEDLESS_TRUMP = -6.75
SEARCH = 30.0
SAFE_MASTER = 25.0
FRESH_MASTER = 12.0
RISKY_MASTER = 7.5
LOSER_POINTS = 1.0
FRIEND_TRUMPS_IT = 5.0
FOE_TRUMPS_IT = 3.0
OWN_CALLED_SUIT = -7.8
THROUGH_DECLARER = 1.0


@jitable
def leading_card(know: Knowledge, legal: int) -> int:
    return best_card(know, legal, _merit)


@jitable
def _merit(know: Knowledge, card: int) -> float:
    if know.tout:
        return _tout_merit(know, card)
    return _trump_merit(know, card) if has(know.trumps, card) else _side_merit(know, card)


@jitable
def _trump_merit(know: Knowledge, card: int) -> float:
    """The declaring side draws trumps for as long as the defenders may have any."""
    higher, points = size(above(know, card) & know.unseen), points_of_card(card)
    if not opponents_have_trumps(know):
        return NEEDLESS_TRUMP + 0.1 * points
    if not know.declaring:
        if not higher:
            return DEFENDER_MASTER_TRUMP
        return DEFENDER_TRUMPS - DRAW_POINTS * points + DRAW_LOW * higher
    if not higher:
        return DRAW_WITH_MASTER + 0.1 * points
    if know.me != know.declarer:
        return PARTNER_DRAWS - PARTNER_DRAWS_HIGH * higher - DRAW_POINTS * max(points - 3, 0)
    outnumbered = 2 * size(know.hand & know.trumps) <= size(know.unseen & know.trumps)
    draw = DRAW_WHEN_OUTNUMBERED if outnumbered else DRAW
    return draw - DRAW_POINTS * max(points - 3, 0) + DRAW_LOW * higher


@jitable
def _side_merit(know: Knowledge, card: int) -> float:
    suit, mates = suit_of(card, know.trumps), suit_mates(know, card)
    points, mine, out = points_of_card(card), size(know.hand & mates), size(know.unseen & mates)
    may_trump = may_hold(know, ~0, TRUMP) & ~may_hold(know, ~0, suit)

    if know.bound_sau & mates:
        if not know.declaring:
            # With only the Sau and the caller's card out, the other defender will trump.
            return SEARCH + (points if out <= 2 else -points) / 4
        if opponents_have_trumps(know):
            return OWN_CALLED_SUIT
    if is_master(know, card):
        if not opponents_have_trumps(know):
            return SAFE_MASTER + 0.1 * points
        if out >= 3 and not may_trump & ~know.friends:
            return FRESH_MASTER + out
        return RISKY_MASTER - 0.3 * points + out

    merit = -LOSER_POINTS * points
    merit += FRIEND_TRUMPS_IT * bool(may_trump & know.friends)
    merit -= FOE_TRUMPS_IT * bool(may_trump & know.foes) * (1 if know.declaring else -1)
    if know.contract != SAUSPIEL and know.declarer == (know.me + 1) & 3:
        merit += THROUGH_DECLARER * mine  # a long suit, when the friends play after the declarer
    return merit


@jitable
def _tout_merit(know: Knowledge, card: int) -> float:
    """Only tricks count: the declarer draws trumps, and a defender tries its longest suit."""
    higher = size(above(know, card) & know.unseen)
    if know.declaring:
        return float(has(know.trumps, card) - 2 * higher)
    length = size(know.hand & suit_mates(know, card))
    return float((-10 if higher else 10) if has(know.trumps, card) else length - higher)

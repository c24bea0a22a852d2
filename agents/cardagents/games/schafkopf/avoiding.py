"""Ramsch and Bettel, where tricks are to be avoided."""

from cardagents.games.schafkopf.knowledge import (
    Knowledge,
    above,
    beating,
    beneath,
    best_card,
    may_hold,
    still_to_play,
    suit_mates,
)
from cardenvs.compiler.jit import jitable
from cardenvs.engine.bits import has, size
from cardenvs.games.schafkopf.cards import points_of_card, suit_of


@jitable
def ramsch_card(know: Knowledge, legal: int) -> int:
    ducking = _ducking(know, legal)
    if ducking:
        return best_card(know, ducking, _burden)
    if still_to_play(know) == 0:
        return best_card(know, legal, _cheap_and_high)
    return best_card(know, legal, _cheap_and_low)


@jitable
def bettel_card(know: Knowledge, legal: int) -> int:
    if not know.trick:
        return best_card(know, legal, _bettel_lead)
    to_play_after_me = 0 < (know.declarer - know.me) & 3 <= still_to_play(know)
    if not (know.declaring or to_play_after_me or know.winner == know.declarer):
        return best_card(know, legal, _danger)  # the declarer is safe, so shed a high card
    ducking = _ducking(know, legal)
    if ducking:
        return best_card(know, ducking, _danger)
    must_win = not know.declaring and not to_play_after_me
    return best_card(know, legal, _danger) if must_win else best_card(know, legal, _lowness)


@jitable
def _ducking(know: Knowledge, legal: int) -> int:
    return legal & ~beating(know, know.winning_card) if know.trick else 0


@jitable
def _danger(know: Knowledge, card: int) -> float:
    """How easily the others can stay under this card, given the lower ones that shield it."""
    lower = beneath(know, card)
    return size(lower & know.unseen) - 0.9 * size(lower & know.hand) + 0.01 * size(lower)


@jitable
def _lowness(know: Knowledge, card: int) -> float:
    return -float(size(beneath(know, card)))


@jitable
def _burden(know: Knowledge, card: int) -> float:
    return points_of_card(card) + 8 * _chance_to_win(know, card)


@jitable
def _cheap_and_high(know: Knowledge, card: int) -> float:
    return 4 * _chance_to_win(know, card) - points_of_card(card)


@jitable
def _cheap_and_low(know: Knowledge, card: int) -> float:
    length = size(know.hand & suit_mates(know, card))
    return -20 * _chance_to_win(know, card) - 0.5 * points_of_card(card) - 0.5 * length


@jitable
def _chance_to_win(know: Knowledge, card: int) -> float:
    """Roughly: the share of the suit's unseen cards that are lower."""
    higher, lower = size(above(know, card) & know.unseen), size(beneath(know, card) & know.unseen)
    return lower / (lower + higher) if higher else 1.0


@jitable
def _bettel_lead(know: Knowledge, card: int) -> float:
    if know.declaring:
        return -_chance_to_win(know, card)
    follows = has(may_hold(know, ~0, suit_of(card, 0)), know.declarer)
    return follows - _chance_to_win(know, card)

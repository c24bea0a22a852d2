"""The hands as they were dealt, and the secret picks: what `fair_deal` draws for a game."""

from typing import NamedTuple

from cardenvs.cards.counts import count_of, lowest, one, random_card, ranks_with, without
from cardenvs.compiler.jit import jitable
from cardenvs.engine.bits import size
from cardenvs.engine.chance import derive
from cardenvs.engine.setup import MAX_PLAYERS
from cardenvs.support.arrays import Bytes, Ints

SEEN = MAX_PLAYERS + 1  # in place of a pile or a pair


class Deal(NamedTuple):
    """Cards by pile, and the secret picks of the round."""

    dealt: Ints
    sure: Ints  # the part of `dealt` that the viewer can be sure of
    held: Ints  # after the exchange
    needed: Ints  # the part of `held` that the viewer has seen
    got: Ints  # in the exchange
    giver: Ints  # the pile that `got` came from, or SEEN if the viewer knows those cards
    picks: Bytes  # their ranks
    pickers: Bytes  # the pair of each, or SEEN if the viewer knows its rank


class Loose(NamedTuple):
    """The dealt cards of which the viewer is not sure, pair by pair, and the picks."""

    ranks: Bytes
    piles: Bytes
    pairs: Bytes
    cards: int
    picks: int


@jitable
def follow_picks(cards: int, picks: Bytes, start: int, number: int, key: int) -> tuple[int, float]:
    """The cards that so many picks take, and their chance if each rank is as likely as another.

    With a `key` they are drawn, so that the chance is spent and 1 is left. It is 0 if they fail.
    """
    taken, ways = 0, 1.0
    for index in range(start, start + number):
        ranks = ranks_with(cards - taken, 1)
        if key and ranks:
            picks[index] = random_card(ranks, derive(key, index))
        else:
            ways *= size(ranks)
        if not count_of(ranks, picks[index]):
            return 0, 0.0
        taken += one(picks[index])
    return taken, 1 / ways


@jitable
def list_picks(picks: Bytes, start: int, cards: int) -> int:
    """From low to high. Returns where they end."""
    while cards:
        picks[start] = lowest(cards)
        cards -= one(picks[start])
        start += 1
    return start


@jitable
def surely_dealt(needed: int, most_got: int, gave: int, may_give_back: bool) -> int:
    """To a pile that got no more than `most_got`, and gave at least `gave`."""
    return without(needed + gave, most_got) if may_give_back else without(needed, most_got) + gave


@jitable
def counts_in(deal: Deal, pile: int, rank: int) -> tuple[int, int]:
    """The loose cards of a rank, and all of them.

    A pile with n of a rank is dealt in 1/n! ways, but shuffled in 1/m! if only m of them are loose.
    So the latest loose card makes a deal weigh m/n as much.
    """
    count = count_of(deal.dealt[pile], rank)
    return count - count_of(deal.sure[pile], rank), count

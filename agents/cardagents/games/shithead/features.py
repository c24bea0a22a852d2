"""What a network is told about Shithead. It has no suits, and so no symmetry."""

from typing import NamedTuple

from cardagents.agent.features import NO_TRAIT, Features
from cardagents.cards.reading import COUNTS, SIZES
from cardenvs.cards.counts import among, count_of, one, ranks_below, ranks_with, total
from cardenvs.compiler.jit import jitable
from cardenvs.engine.bits import size
from cardenvs.games.shithead.options import RANKS, TABLE_CARDS
from cardenvs.games.shithead.pile import BURNING_RUN, TEN, TWO, counts_after, ranks_that_fit
from cardenvs.games.shithead.state import NONE, Rules, cards_of_play
from cardenvs.support.arrays import Bytes

_SHARES = 5


class Surveyed(NamedTuple):
    """Cards as counts by rank."""

    own: int  # that it plays from
    rivals: int  # those that the next seat is known to play from
    strange: int  # how many more that seat has
    unseen: int
    counts: int  # the rank on the pile


class Traits(NamedTuple):
    cards: int  # 0 for one that is laid face up
    rank: int
    left: int
    burns: int
    own_lower: int  # ordinary ranks
    own_higher: int
    known_answers: int  # the next seat's ranks that fit on it
    unseen_answers: int  # the share of its other cards that may, or 0 if it has none
    own_answers: int
    known_equal: int  # 1 if the next seat is known to have its rank, and 2 if it could burn it


@jitable
def _counts_at(observation: Bytes, at: int) -> int:
    counts = 0
    for rank in range(RANKS):
        counts += observation[at + rank] * one(rank)
    return counts


@jitable
def survey(observation: Bytes, rules: Rules, summary: Bytes) -> Surveyed:
    at, rival, counts = rules.at, 1, NONE
    while rival < rules.players - 1 and observation[at.out + rival]:
        rival += 1
    own = _counts_at(observation, at.hand if observation[at.hand_size] else at.face_up)
    if observation[at.swapping] and total(_counts_at(observation, at.face_up)) == TABLE_CARDS:
        own += _counts_at(observation, at.face_up)  # its first choice takes them back
    held = observation[at.hand_size + rival]
    rivals = _counts_at(observation, (at.known if held else at.face_up) + RANKS * rival)
    strange = held - total(rivals) if held else int(rivals == 0)
    for rank in range(RANKS):
        counts += (rank + 1) * observation[at.counts + rank]
    return Surveyed(own, rivals, strange, _counts_at(observation, at.unseen), counts)


@jitable
def traits(seen: Surveyed, observation: Bytes, rules: Rules, action: int) -> Traits:
    if rules.pickup_action <= action < rules.first_up:
        return Traits(NO_TRAIT, 0, 0, 0, 0, 0, 0, 0, 0, 0)
    rank, count = action - rules.first_up, 0
    if action < rules.pickup_action:
        rank, count = cards_of_play(action, rules)
    run = observation[rules.at.run + rank] + count
    burns = count > 0 and (rank == TEN or run >= BURNING_RUN)
    fitting = ranks_that_fit(NONE if burns else counts_after(seen.counts, rank, rules), rules)
    kept = seen.own - max(count, 1) * one(rank)
    ordinary = ranks_with(kept, 1) & ~(one(TWO) | one(TEN) | rules.transparent)
    equal = count_of(seen.rivals, rank)
    share = _SHARES * total(among(seen.unseen, fitting)) // (total(seen.unseen) + 1)
    return Traits(
        cards=count,
        rank=rank,
        left=count_of(kept, rank),
        burns=int(burns),
        own_lower=size(ordinary & ranks_below(rank)),
        own_higher=size(ordinary & ~ranks_below(rank + 1)),
        known_answers=size(ranks_with(seen.rivals, 1) & fitting),
        unseen_answers=(1 + share) * (seen.strange > 0),
        own_answers=size(ranks_with(kept, 1) & fitting),
        known_equal=(equal > 0) * (1 + (run + equal >= BURNING_RUN)),
    )


FEATURES = Features(
    "shithead-1",
    thresholds={"hand": COUNTS[:3], "hands": (0,), "face_down": (0, 1), "out": (0,)}
    | dict.fromkeys(["hand_size", "draw_pile"], SIZES),
    survey=survey,
    traits=traits,
    levels=Traits(5, RANKS, 3, 2, 4, 4, 4, 1 + _SHARES, 3, 3),
    crosses=[
        ("cards", "left", "burns"),
        ("rank", "left"),
        ("own_lower", "own_higher"),
        ("known_answers", "unseen_answers", "burns"),
        ("own_answers", "known_equal"),
    ],
)

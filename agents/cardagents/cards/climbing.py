"""The traits of a play in a game in which a set is beaten by as many cards of a better rank."""

from typing import NamedTuple

from cardagents.agent.features import NO_TRAIT
from cardenvs.compiler.jit import jitable
from cardenvs.support.arrays import Bytes

_MOST_TOLD = 5  # cards of one play, up to which they are told apart


class Ranks(NamedTuple):
    """How a decision's ranks lie in the observation."""

    hand: int
    unseen: int
    number: int  # of ranks, less any that is wild
    rising: int  # so many at the end are the best, the later the better; the others fall
    unseen_wild: int


class Traits(NamedTuple):
    cards: int  # 0 for a card that is given away
    wild: int
    left: int  # cards of its rank that the seat keeps
    own_worse: int  # ranks
    own_better: int
    own_answers: int  # the seat's better ranks with just so many cards
    beating_ranks: int  # unseen ones with enough cards
    beating_cards: int
    unseen_equal: int
    unseen_between: int  # ranks between it and the seat's next worse one
    weak_left: int  # the seat's sets after this play that can be beaten
    sure_left: int


@jitable
def no_traits() -> Traits:
    return Traits(NO_TRAIT, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)


@jitable
def traits_of_set(observation: Bytes, ranks: Ranks, rank: int, count: int, wild: int) -> Traits:
    """Of so many cards of a rank, with so many wild ones added."""
    needed = max(count + wild - ranks.unseen_wild, 1)
    worse = better = answers = beating_ranks = beating_cards = between = weak = sure = longest = 0
    is_better = True
    for place in range(ranks.number):  # from the best down
        other = ranks.number - 1 - place if place < ranks.rising else place - ranks.rising
        own, unseen = observation[ranks.hand + other], observation[ranks.unseen + other]
        if other == rank:
            own, is_better = own - max(count, 1), False
        elif is_better:
            better, answers = better + (own > 0), answers + (own == max(count + wild, 1))
            beating_ranks += unseen >= needed
            beating_cards += max(unseen - needed + 1, 0)
        else:
            between += (worse == 0) & (unseen > 0)
            worse += own > 0
        can_be_beaten = (longest > 0) & (longest + ranks.unseen_wild >= own)
        weak, sure = weak + ((own > 0) & can_be_beaten), sure + ((own > 0) & (not can_be_beaten))
        longest = max(longest, unseen)
    return Traits(
        cards=count + wild,
        wild=wild,
        left=observation[ranks.hand + rank] - max(count, 1),
        own_worse=worse,
        own_better=better,
        own_answers=answers,
        beating_ranks=beating_ranks,
        beating_cards=beating_cards,
        unseen_equal=observation[ranks.unseen + rank],
        unseen_between=between,
        weak_left=weak,
        sure_left=sure,
    )


LEVELS = Traits(1 + _MOST_TOLD, 3, 3, 4, 4, 3, 5, 8, 4, 3, 5, 3)
CROSSES = [
    ("cards", "left"),
    ("cards", "beating_cards"),
    ("own_worse", "own_better"),
    ("beating_ranks", "unseen_equal"),
    ("weak_left", "sure_left"),
    ("own_answers", "beating_ranks"),
    ("unseen_between", "own_worse"),
]

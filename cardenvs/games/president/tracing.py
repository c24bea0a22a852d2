"""The exchange of a typed game, followed with cards that are known only in part.

A card goes by its place in the deck, and a set of ranks has one bit for each.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, product
from typing import Any, NamedTuple

from cardenvs.cards.counts import as_bits
from cardenvs.engine.bits import below, members, only
from cardenvs.engine.clues import Clues
from cardenvs.engine.rehearsal import Effort
from cardenvs.games.president.state import ASK, ASK_UNTIL, CHOOSE, HIGHEST

_ASIDE = -1  # follows the hands
_MOVES_A_CHECK = 20  # roughly, in time


class Shown(NamedTuple):
    """What the tricks tell of one hand."""

    cards: tuple[int, ...] = ()
    bluff: tuple[int, int] | None = None  # a rank, and more of it than were left


@dataclass
class _Case:
    clues: Clues
    hands: list[list[int]]
    picked: int = 0

    def copy(self) -> "_Case":
        return _Case(self.clues.copy(), [hand.copy() for hand in self.hands], self.picked)


@dataclass
class Exchange:
    rules: Any
    holders: Sequence[int]  # none without offices
    picks: Sequence[int]
    is_cut_short: bool  # the moves end before the tricks begin
    shown: Sequence[Shown]
    effort: Effort

    def deals(self, clues: Clues, hands: list[list[int]]) -> Iterator[Clues]:
        return self._trades(_Case(clues, hands).copy(), 0)

    def is_possible(self, clues: Clues, hands: list[list[int]]) -> bool:
        """A quick look, which may say yes wrongly."""
        return self._with_tricks(_Case(clues, hands), 0) is not None

    def _trades(self, case: _Case, trade: int) -> Iterator[Clues]:
        rules = self.rules
        is_last = not self.holders or trade == rules.pairs + rules.citizens
        if (clues := self._with_tricks(case, trade)) is None:
            return
        if case.picked == len(self.picks) and (is_last or self.is_cut_short):
            yield clues
        elif not is_last:
            for later in self._trade(case, trade):
                yield from self._trades(later, trade + 1)

    def _trade(self, case: _Case, trade: int) -> Iterator[_Case]:
        if trade >= self.rules.pairs:
            case, citizen = case.copy(), self._traders(trade)[0]
            owed = len(case.hands[_ASIDE])
            case.hands[citizen] += case.hands[_ASIDE]
            case.hands[_ASIDE] = []
            yield from self._give_picks(case, citizen, _ASIDE, owed)
            return
        higher, lower = self._traders(trade)
        own = case.hands[higher]
        for taken in self._takings(case, higher, lower, self.rules.exchange_counts[trade]):
            owed = len(taken.hands[higher]) - len(own)
            if self._with_tricks(taken, trade) is None:
                continue
            if self.rules.gives_by_choice or not owed:
                yield from self._give_picks(taken.copy(), higher, lower, owed)
                continue
            for rank in self._shuffled(case, below(self.rules.ranks)):
                yield from _split(taken, own, higher, lower, owed, below(rank + 1), ~below(rank))

    def _takings(self, case: _Case, higher: int, lower: int, count: int) -> Iterator[_Case]:
        takeable, hand = as_bits(self.rules.takeable), case.hands[lower]
        if not count:
            yield case
        elif self.rules.take != HIGHEST:
            yield from self._take_picks(case.copy(), higher, lower, count)
        else:
            for least in self._shuffled(case, takeable):
                taken, kept = takeable & ~below(least), ~takeable | below(least + 1)
                yield from _split(case, hand, lower, higher, count, taken, kept)
            for fewer in range(count):
                yield from _split(case, hand, lower, higher, fewer, takeable, ~takeable)

    def _take_picks(
        self, case: _Case, higher: int, lower: int, wanted: int, asked: int = 0, refused: int = 0
    ) -> Iterator[_Case]:
        take, open_ranks = self.rules.take, as_bits(self.rules.takeable) & ~refused
        has_questions = take not in (CHOOSE, ASK_UNTIL) and asked < self.rules.asks
        if not (open_ranks and (has_questions or (take != ASK and wanted > 0))):
            yield case
            return
        if case.picked == len(self.picks):
            yield from [case] * self.is_cut_short
        elif open_ranks & (rank := only(self.picks[case.picked])):
            given, lacking = case.copy(), case.copy()
            given.picked = lacking.picked = case.picked + 1
            if (place := given.clues.claim(given.hands[lower], rank)) is not None:
                given.hands[higher].append(place)
                yield from self._take_picks(given, higher, lower, wanted - 1, asked + 1, refused)
            if take != CHOOSE and lacking.clues.limit(lacking.hands[lower], ~rank):
                yield from self._take_picks(
                    lacking, higher, lower, wanted, asked + 1, refused | rank
                )
        if take == CHOOSE and (bare := case.copy()).clues.limit(case.hands[lower], ~open_ranks):
            yield bare

    def _give_picks(self, case: _Case, giver: int, taker: int, owed: int) -> Iterator[_Case]:
        picks = self.picks[case.picked : case.picked + owed]
        for rank in picks:
            if (place := case.clues.claim(case.hands[giver], only(rank))) is None:
                return
            case.hands[taker].append(place)
        case.picked += len(picks)
        if len(picks) == owed or self.is_cut_short:
            yield case

    def _with_tricks(self, case: _Case, trade: int) -> Clues | None:
        """With the played cards in place, if they fit. Hands that are yet to trade are pooled."""
        clues, rules = case.clues.copy(), self.rules
        pools = [self._traders(pair) for pair in range(trade, rules.pairs) if self.holders]
        if self.holders and trade < rules.pairs + rules.citizens:
            citizens = range(max(trade, rules.pairs), rules.pairs + rules.citizens)
            pools.append([_ASIDE, *(self._traders(each)[0] for each in citizens)])
        pools += [[n] for n in range(rules.players) if not any(n in pool for pool in pools)]
        bluffers = []
        for pool in pools:
            places = [place for position in pool for place in case.hands[position]]
            cards = [card for each in pool if each != _ASIDE for card in self.shown[each].cards]
            if len(pool) == 1 and pool != [_ASIDE] and (bluff := self.shown[pool[0]].bluff):
                bluffers.append(
                    [(places, cards + [bluff[0]] * n, only(bluff[0])) for n in range(bluff[1])]
                )
            else:
                clues.hold(places, cards)
        for hands in product(*bluffers):
            self.effort.spend(_MOVES_A_CHECK)
            whole = clues.copy()
            for hand in hands:
                whole.hold(*hand)
            if whole.deck():
                return whole
        return None

    def _traders(self, trade: int) -> list[int]:
        """The higher and the lower office, or a citizen."""
        if trade < self.rules.pairs:
            return [self.holders[trade], self.holders[-1 - trade]]
        return [self.holders[(self.rules.players - 1) // 2 + trade - self.rules.pairs]]

    @staticmethod
    def _shuffled(case: _Case, ranks: int) -> list[int]:
        return case.clues.chance.sample(members(ranks), ranks.bit_count())


def _split(
    case: _Case, places: list[int], giver: int, taker: int, count: int, given: int, kept: int
) -> Iterator[_Case]:
    """Each way to hand over so many of the places, with ranks in `given`; the rest are `kept`."""
    options = case.clues.options.__getitem__
    groups = [list(alike) for _, alike in groupby(sorted(places, key=options), options)]
    shares = (
        range(
            0 if options(first) & kept else len(rest) + 1,
            len(rest) + 2 if options(first) & given else 1,
        )
        for first, *rest in groups
    )
    for share in product(*shares):
        if sum(share) == count:
            moved = [place for group, n in zip(groups, share, strict=True) for place in group[:n]]
            after = case.copy()
            after.clues.limit(moved, given)
            after.clues.limit(set(places) - set(moved), kept)
            after.hands[giver] = [place for place in case.hands[giver] if place not in moved]
            after.hands[taker] += moved
            yield after

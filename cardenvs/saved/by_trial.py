"""Cards for the `?` in a typed game by trial, where the game cannot deduce them."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from cardenvs.engine.rehearsal import Effort
from cardenvs.episodes.episode import Episode
from cardenvs.errors import IllegalAction
from cardenvs.saved.moves import UNKNOWN, Guess, Passes, SavedMoves, WrittenRolls, written_rolls

_MOVES_A_DEAL, _MOVES_TO_AIM = 20, 80  # roughly, in time
_PATIENCE, _STIRS = 200, 200  # swaps
_RESTARTS_FOR_A_SHUFFLE = 4  # its written cards hardly depend on the unknown ones
_AIMED = 0.8  # the share of the swaps that bring the stuck seat a card that its move names


class _Gaps(NamedTuple):
    """In a deal or a shuffle."""

    round: int
    move: int  # that shuffles, or -1 for a deal
    order: list[Any]
    places: list[int]


def filled_at_random(
    deck: Sequence[str], written: list[list[str]], chance: random.Random
) -> list[list[str]]:
    deals = [deal.copy() for deal in written]
    for number, deal in enumerate(deals):
        places = [place for place, card in enumerate(deal) if card == UNKNOWN]
        if places and (surplus := Counter(deal) - Counter([*deck, *[UNKNOWN] * len(deal)])):
            raise ValueError(
                f"deals[{number}] has surplus or unknown cards: {' '.join(list(surplus)[:20])}; "
                f"the cards are {' '.join(dict.fromkeys(deck))}"
            )
        if places and len(deal) != len(deck):
            raise ValueError(f"deals[{number}] must have {len(deck)} cards, not {len(deal)}")
        spare = list((Counter(deck) - Counter(deal)).elements())
        for place, card in zip(places, chance.sample(spare, len(places)), strict=True):
            deal[place] = card
    return deals


def open_places(order: WrittenRolls, typed: WrittenRolls | None) -> list[bool]:
    return [
        isinstance(entry, str) and (not typed or typed[place] == UNKNOWN)
        for place, entry in enumerate(order)
    ]


class Trials:
    """Swaps the unknown cards about until all the moves are legal.

    A swap is kept unless it gets less far. An early mistake may need several swaps at once, so a
    round begins afresh after a long standstill. A shuffle that is not written counts as unknown.
    """

    def __init__(
        self,
        saved: SavedMoves,
        written: list[list[str]],
        chance: random.Random,
        effort: Effort,
        start: Guess | None = None,
    ) -> None:
        self._chance, self._effort, self._rolls = chance, effort, dict(saved.rolls)
        self._typed, self._saved = saved.rolls, replace(saved, rolls=self._rolls)
        self._deals = filled_at_random(saved.game.deck, written, chance)
        if start:
            self._deals = [deal.copy() for deal in start.deals]
            self._rolls |= start.saved.rolls
        self._gaps: list[_Gaps] = []
        for number, (deal, typed) in enumerate(zip(self._deals, written, strict=True)):
            self._note_gaps(number, -1, deal, [card == UNKNOWN for card in typed])
        # Of the best attempt: each round's table and first move, and where it got stuck.
        self._openings = [(saved.table(self._deals), 0)]
        self._table, self._reached = self._openings[0]
        self._aimed: list[tuple[_Gaps, int, list[int]]] = []  # a card's place, and where it may go
        if start:
            self._take_up_shuffles()

    def stirred(self, moves: int) -> Guess:
        """After some more swaps in a `start`, of which those are kept that allow all its moves."""
        until, end = self._effort.left - moves, len(self._saved.actions)
        for _ in range(_STIRS if self._gaps else 0):
            gaps = self._chance.choice(self._gaps)
            one, other = self._chance.sample(gaps.places, 2)
            self._exchange(gaps, one, other, gaps.move < 0)
            openings, _, reached = self._play(self._openings[: gaps.round + 1])
            if reached == end:
                self._openings = openings
            else:
                self._exchange(gaps, one, other, gaps.move < 0)
            if self._effort.left < until:
                break
        return self._filled()

    def _take_up_shuffles(self) -> None:
        """Those of a `start`, in their order there."""
        self._openings, table, self._reached = self._play(self._openings)
        for number, state in table._history.after_rolls():
            order = self._rolls[number] = written_rolls(table.game, state)
            is_open = open_places(order, self._typed.get(number))
            self._note_gaps(table._history.moves[number][0], number, order, is_open)

    def best(self) -> Guess:
        """If the effort runs out, it is the one that allowed the most moves."""
        self._try_from(0, 0)
        moves = len(self._saved.moves)  # no guess allows one that the game does not know
        best, standstill, restarts = self._filled(), 0, 0
        while best.reached < moves and self._gaps and self._effort.left > 0:
            (gaps, one, other), before = self._swap(), self._reached
            carries_on = gaps.move < 0 and self._chance.random() < 0.5
            self._exchange(gaps, one, other, carries_on)
            if not self._try_from(gaps.round, before):
                self._exchange(gaps, one, other, carries_on)
            standstill = standstill + 1 if self._reached == before else 0
            if standstill == _PATIENCE:
                restarts += self._is_stuck_at_a_shuffle()
                if restarts > _RESTARTS_FOR_A_SHUFFLE:
                    break
                self._begin_afresh(len(self._openings) - 1)
                standstill = 0
            if self._reached > best.reached:
                best = self._filled()
        return best

    def _is_stuck_at_a_shuffle(self) -> bool:
        _, error = self._saved.play(self._table.copy(), self._reached, self._reached + 1)
        return not isinstance(error, IllegalAction) and self._reached in self._typed

    def _exchange(self, gaps: _Gaps, one: int, other: int, carries_on: bool) -> None:
        """A card that was turned up in the deal must change in the later shuffles too."""
        a, b = gaps.order[other], gaps.order[one]
        gaps.order[one], gaps.order[other] = a, b
        for later in self._gaps if carries_on else ():
            for place in later.places if later.round == gaps.round and later.move >= 0 else ():
                later.order[place] = {a: b, b: a}.get(later.order[place], later.order[place])

    def _begin_afresh(self, round_number: int) -> None:
        for gaps in self._gaps:
            if gaps.round == round_number and gaps.move < 0:
                self._mix(gaps)
        self._gaps = [gaps for gaps in self._gaps if gaps.move < self._openings[-1][1]]
        for move in [move for move in self._rolls if move >= self._openings[-1][1]]:
            self._rolls[move] = self._typed.get(move, ())
        self._reached = -1
        self._try_from(round_number, 0)

    def _mix(self, gaps: _Gaps) -> None:
        cards = [gaps.order[place] for place in gaps.places]
        for place, card in zip(gaps.places, self._chance.sample(cards, len(cards)), strict=True):
            gaps.order[place] = card

    def _filled(self) -> Guess:
        rolls = {number: list(order) for number, order in self._rolls.items() if order}
        return Guess(list(map(list, self._deals)), replace(self._saved, rolls=rolls), self._reached)

    def _swap(self) -> tuple[_Gaps, int, int]:
        chance = self._chance
        if self._aimed and chance.random() < _AIMED:
            gaps, one, targets = chance.choice(self._aimed)
            # It may have traded the named card away, for lack of a better one to give.
            one = one if chance.random() < 0.5 else chance.choice(gaps.places)
            return gaps, one, chance.choice(targets)
        near = self._near()
        gaps = chance.choice(near if near and chance.random() < _AIMED else self._gaps)
        one, other = chance.sample(gaps.places, 2)
        return gaps, one, other

    def _near(self) -> list[_Gaps]:
        """Those of the round in which it is stuck, up to there."""
        latest = len(self._openings) - 1
        return [gaps for gaps in self._gaps if gaps.round == latest and gaps.move < self._reached]

    def _try_from(self, round_number: int, least: int) -> bool:
        """Returns whether that allowed so many moves."""
        openings, table, reached = self._play(self._openings[: round_number + 1])
        if reached < least:
            return False
        is_further = reached > self._reached
        while is_further and (shuffled := self._open_a_shuffle(table)) is not None:
            openings, table, reached = self._play(openings[: shuffled + 1])
        self._openings, self._table, self._reached = openings, table, reached
        if reached < len(self._saved.actions) and not table.done:
            self._aim()
        return True

    def _play(
        self, openings: list[tuple[Episode, int]]
    ) -> tuple[list[tuple[Episode, int]], Episode, int]:
        saved, ids = self._saved, self._saved.game._card_ids
        while True:
            table, at = openings[-1][0].copy(), openings[-1][1]
            if table._round < len(self._deals):
                table._replace_deal([ids[card] for card in self._deals[table._round]])
            reached, error = saved.play(table, at, one_round=True)
            self._effort.left -= reached - at + _MOVES_A_DEAL
            if error or table.done or reached == len(saved.actions):
                return openings, table, reached
            openings.append((table, reached))

    def _open_a_shuffle(self, table: Episode) -> int | None:
        """Take up the first whose order is not known. Returns its round, if there is one."""
        for made, state in table._history.after_rolls():
            order, round_number = written_rolls(table.game, state), table._history.moves[made][0]
            number = self._index_of(made)
            if any(is_open := open_places(order, self._rolls.get(number))):
                self._rolls[number] = order
                self._mix(self._note_gaps(round_number, number, order, is_open))
                return round_number
        return None

    def _index_of(self, made: int) -> int:
        """Among the saved moves, of the move with this index in the table's history."""
        if self._saved.passes is Passes.WRITTEN:
            return made
        return self._saved.places(self._deals).index(made)

    def _note_gaps(
        self, round_number: int, move: int, order: list[Any], is_open: list[bool]
    ) -> _Gaps:
        gaps = _Gaps(round_number, move, order, [n for n in range(len(order)) if is_open[n]])
        self._gaps += [gaps] * (len(gaps.places) > 1)
        return gaps

    def _aim(self) -> None:
        """At bringing the stuck seat a card that its move names, for one that it has not used."""
        table, action = self._table, self._saved.actions[self._reached]
        game, display = table.game, table.game.spec.display
        words = set(display.label(action).split() if action in game._action_ids else ())
        wanted = {c for c in game.card_names if c == action or {c, display.face(c).name} & words}
        wanted.update(game.spec.notation.needs(action))
        opening = table._history.scene(table._history.openings[-1], table._round)
        dealt, held = (
            Counter(display.tableau(scene).places[table.player].hand)
            for scene in (opening, table.scene(None))
        )
        self._effort.left -= _MOVES_TO_AIM
        self._aimed, unused, shuffled = [], held.keys() - wanted, set[str]()
        for gaps in reversed(self._near()):  # a card has come from the latest order that has it
            own = [p for p in self._own_places(gaps, dealt) if gaps.order[p] in unused - shuffled]
            # Or it was turned up in the deal, in place of one that the guess has shuffled since.
            turned_up = [p for p in gaps.places if gaps.move < 0 and gaps.order[p] in shuffled]
            for place in gaps.places:
                if gaps.order[place] in (wanted if gaps.move < 0 else wanted - shuffled):
                    self._aimed.append((gaps, place, own + turned_up or gaps.places))
            shuffled.update(gaps.order)

    def _own_places(self, gaps: _Gaps, dealt: Counter[str | None]) -> list[int]:
        """Without those of the other hands, which may have cards of the same names."""
        others, is_deal = set[int](), gaps.move < 0
        for begin, end in pairwise(accumulate([0, *self._saved.game.setup.piles] * is_deal)):
            if Counter(gaps.order[begin:end]) - dealt:
                others.update(range(begin, end))
        return [place for place in gaps.places if place not in others]

"""Cards for the `?` in a typed game by trial, where the game cannot deduce them."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from cardenvs.engine.rehearsal import Effort
from cardenvs.play.table import Table
from cardenvs.saved.script import UNKNOWN, Script, written_rolls

_MOVES_A_DEAL = 20  # roughly, in time
_AIMED = 0.8  # the share of the swaps that bring the stuck seat a card that its move names


class Filled(NamedTuple):
    deals: list[list[str]]
    script: Script  # with the shuffles that were guessed
    allows_all: bool


class _Gaps(NamedTuple):
    """In a deal or a shuffle."""

    round: int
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


class Trials:
    """Swaps the unknown cards about, never getting less far, until all the moves are legal.

    The order of a shuffle that is not written counts as unknown.
    """

    def __init__(
        self, script: Script, written: list[list[str]], chance: random.Random, effort: Effort
    ) -> None:
        self._chance, self._effort, self._rolls = chance, effort, dict(script.rolls)
        self._script = replace(script, rolls=self._rolls)
        self._deals = filled_at_random(script.game.deck, written, chance)
        self._gaps: list[_Gaps] = []
        for number, (deal, typed) in enumerate(zip(self._deals, written, strict=True)):
            self._note_gaps(number, deal, [card == UNKNOWN for card in typed])
        # Of the best attempt: each round's table and first move, and where it got stuck.
        self._openings = [(script.table(self._deals), 0)]
        self._table, self._reached = self._openings[0]
        self._wanted, self._held = set[str](), set[str | None]()

    def best(self) -> Filled:
        """If the effort runs out, it is the one that allows the most moves."""
        self._try_from(0)
        moves = len(self._script.actions)
        while self._reached < moves and self._gaps and self._effort.left > 0:
            gaps, one, other = self._swap()
            gaps.order[one], gaps.order[other] = gaps.order[other], gaps.order[one]
            if not self._try_from(gaps.round):
                gaps.order[one], gaps.order[other] = gaps.order[other], gaps.order[one]
        return Filled(self._deals, self._script, self._reached == moves)

    def _swap(self) -> tuple[_Gaps, int, int]:
        chance, latest = self._chance, len(self._openings) - 1
        named = [
            (gaps, place)
            for gaps in self._gaps
            for place in gaps.places
            if gaps.round == latest and gaps.order[place] in self._wanted
        ]
        if named and chance.random() < _AIMED:
            gaps, one = chance.choice(named)
            held = [place for place in gaps.places if gaps.order[place] in self._held]
            return gaps, one, chance.choice(held or gaps.places)
        near = [gaps for gaps in self._gaps if gaps.round == latest]
        gaps = chance.choice(near if near and chance.random() < _AIMED else self._gaps)
        one, other = chance.sample(gaps.places, 2)
        return gaps, one, other

    def _try_from(self, round_number: int) -> bool:
        """Returns whether that got at least as far."""
        openings, table, reached = self._play(self._openings[: round_number + 1])
        if reached < self._reached:
            return False
        is_further = reached > self._reached
        while is_further and (shuffled := self._open_a_shuffle(table)) is not None:
            openings, table, reached = self._play(openings[: shuffled + 1])
        self._openings, self._table, self._reached = openings, table, reached
        if reached < len(self._script.actions) and not table.done:
            self._look_at_stuck_seat()
        return True

    def _play(
        self, openings: list[tuple[Table, int]]
    ) -> tuple[list[tuple[Table, int]], Table, int]:
        script, ids = self._script, self._script.game._card_ids
        while True:
            table, at = openings[-1][0].copy(), openings[-1][1]
            if table._round < len(self._deals):
                table._replace_deal([ids[card] for card in self._deals[table._round]])
            reached, error = script.play(table, at, one_round=True)
            self._effort.left -= reached - at + _MOVES_A_DEAL
            if error or table.done or reached == len(script.actions):
                return openings, table, reached
            openings.append((table, reached))

    def _open_a_shuffle(self, table: Table) -> int | None:
        """Take up the first whose order is not known. Returns its round, if there is one."""
        for number, state in table._history.after_rolls():
            order, typed = written_rolls(table.game, state), self._rolls.get(number)
            is_open = [
                isinstance(entry, str) and (not typed or typed[place] == UNKNOWN)
                for place, entry in enumerate(order)
            ]
            if any(is_open):
                cards = [card for card, is_free in zip(order, is_open, strict=True) if is_free]
                self._chance.shuffle(cards)
                order = [cards.pop() if is_open[n] else card for n, card in enumerate(order)]
                self._rolls[number], round_number = order, table._history.moves[number][0]
                self._note_gaps(round_number, order, is_open)
                return round_number
        return None

    def _note_gaps(self, round_number: int, order: list[Any], is_open: Sequence[bool]) -> None:
        places = [place for place in range(len(order)) if is_open[place]]
        self._gaps += [_Gaps(round_number, order, places)] * (len(places) > 1)

    def _look_at_stuck_seat(self) -> None:
        table, action = self._table, self._script.actions[self._reached]
        game, display = table.game, table.game._spec.display
        words = display.label(action).split() if action in game._action_ids else []
        self._wanted = {
            card for card in game._card_names if card == action or display.face(card).name in words
        }
        self._held = set(display.tableau(table._scene(None)).places[table.player].hand)

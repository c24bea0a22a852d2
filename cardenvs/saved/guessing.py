"""What a table remembers of a typed game with open cards, and further guesses at them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate, pairwise, takewhile
from random import Random

from cardenvs.engine.rehearsal import Effort, GivingUp
from cardenvs.engine.setup import all_piles
from cardenvs.episodes.episode import Episode
from cardenvs.errors import IllegalAction
from cardenvs.saved import deducing
from cardenvs.saved.by_trial import Trials
from cardenvs.saved.moves import Guess, SavedMoves, written_rolls

_GUESSES = 40  # what is the same in all of them counts as fixed by the moves
_MOST_TRIAL_MOVES = 1_000_000


class OtherGuesses:
    """They are made when they are first asked for, and anew if the table is played on."""

    def __init__(self, saved: SavedMoves, written: list[list[str]], own: Guess) -> None:
        """`saved` leaves no move out. `own` is the guess that the table was dealt."""
        self.saved, self.written, self.own = saved, written, own
        self._found: list[Guess] | None = None
        self._latest: OtherGuesses | None = None  # for other moves than the typed ones

    def twins(self, table: Episode) -> list[Episode]:
        """The table's moves under each guess."""
        moves = len(table._history.moves)
        is_typed = self.shared_moves(table) == moves
        twins = []
        for deals, saved, _ in (self if is_typed else self.at(table))._guesses():
            saved.play(twin := saved.table(deals), 0, moves)
            twin._names = table._names
            twins.append(twin)
        return twins

    def strays(self, table: Episode) -> list[Episode]:
        """Each guess that allows the typed moves but not the table's later ones, where it stops."""
        shared, strays = self.shared_moves(table), []
        later = table._history.actions[shared:]
        for deals, saved, _ in self._guesses() if later else ():
            saved.play(stray := saved.table(deals), 0, shared)
            stray._names = table._names
            try:
                stray._follow(later)
            except IllegalAction:
                strays.append(stray)
        return strays

    def is_open(self, table: Episode) -> bool:
        """Whether any card is still a guess, in spite of the typed moves."""
        rolls = table._history.all_rolls()
        return any(
            self._in_piles(twin._deals) != self._in_piles(table._deals)
            or twin._history.all_rolls() != rolls
            for twin in (*self.twins(table), *self.strays(table))
        )

    def at(self, table: Episode) -> "OtherGuesses":
        """As if just this table's moves had been typed."""
        names, shared = table.game.action_names, self.shared_moves(table)
        actions = [names[action] for action in table._history.actions]
        if actions == self.saved.actions:
            return self
        if self._latest and actions == self._latest.saved.actions:
            return self._latest
        typed = {number: rolls for number, rolls in self.saved.rolls.items() if number < shared}
        saved = replace(self.saved, actions=actions, rolls=typed)
        rolls = {n: written_rolls(table.game, state) for n, state in table._history.after_rolls()}
        own = Guess.allowing_all(self.own.deals, replace(saved, rolls=rolls))
        written = self.written if shared == len(self.saved.actions) else self._settled()
        self._latest = OtherGuesses(saved, written, own)
        return self._latest

    def shared_moves(self, table: Episode) -> int:
        """How many of its moves are the typed ones. Only those tell anything about the cards."""
        pairs = zip(table._history.actions, self.saved.moves, strict=False)
        return len(list(takewhile(lambda pair: pair[0] == pair[1].action, pairs)))

    def _settled(self) -> list[list[str]]:
        """With each deal filled in that the typed moves fix, for a table that lacks some."""
        ids = self.saved.game._card_ids
        own, *others = (
            self._in_piles([[ids[card] for card in deal] for deal in guess.deals])
            for guess in (self.own, *self._guesses())
        )
        return [
            self.own.deals[n] if all(other[n] == own[n] for other in others) else written
            for n, written in enumerate(self.written)
        ]

    def _in_piles(self, deals: Sequence[Sequence[int]]) -> list[list[list[int]]]:
        ends = list(pairwise(accumulate(all_piles(self.saved.game.setup), initial=0)))
        return [[sorted(deal[begin:end]) for begin, end in ends] for deal in deals]

    def _guesses(self) -> list[Guess]:
        """Where fresh ones are hard to find, the rest come from changing the table's own."""
        if self._found is None:
            found = list(self._fresh())
            if missing := _GUESSES - len(found):
                effort = Effort(_MOST_TRIAL_MOVES)
                trials = Trials(self.saved, self.written, Random(0), effort, self.own)
                found += [trials.stirred(_MOST_TRIAL_MOVES // missing) for _ in range(missing)]
            self._found = found
        return self._found

    def _fresh(self) -> Iterator[Guess]:
        """They share the effort that one may take."""
        saved, written = self.saved, self.written
        is_by_trial = not saved.game.spec.notation.deductions
        effort = Effort(_MOST_TRIAL_MOVES) if is_by_trial else deducing.effort_for(saved)
        with suppress(GivingUp):
            for chance in map(Random, range(1, _GUESSES + 1)):
                if is_by_trial:
                    if (guess := Trials(saved, written, chance, effort).best()).allows_all:
                        yield guess
                    effort.spend(0)
                elif deals := deducing.deduced(saved, written, chance, effort):
                    yield Guess.allowing_all(deals, saved)

"""The moves of a saved game, and where its chance comes from: all but its deals."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from itertools import takewhile
from typing import Any, NamedTuple, Self, TypeAlias

from cardenvs.engine.loaded import LoadedGame
from cardenvs.engine.reading import reader_of
from cardenvs.engine.rehearsal import WrittenMove
from cardenvs.engine.rolls import Rolls, is_card, possible_outcomes, rolls_of
from cardenvs.engine.whole_plays import is_mid_play
from cardenvs.episodes.episode import Episode

UNKNOWN, PASS = "?", "pass"

# A move's rolls as they are written: a number for each, or in a shuffle a card's name.
WrittenRolls: TypeAlias = Sequence[int | str]


class Passes(Enum):
    """How saved moves treat a pass that is the only legal move."""

    WRITTEN = auto()
    LEFT_OUT = auto()  # so each written pass was a choice
    MIXED = auto()  # a written pass is the next one, forced or not, unless it is `free`


@dataclass(frozen=True)
class SavedMoves:
    """Unlike a history's, they are names that may be wrong, and some may go without saying."""

    game: LoadedGame
    actions: Sequence[str]
    rolls: Mapping[int, WrittenRolls]  # by the action's index
    table: Callable[[Sequence[Sequence[str]]], Episode]  # deals a new one from the game's seed
    # By the index: the very words of a move that is unreadable, or that holds only in some places.
    doubtful: Mapping[int, str] = field(default_factory=dict)
    passes: Passes = Passes.WRITTEN
    free: frozenset[int] = frozenset()  # the indices of written passes that were a choice
    singles: frozenset[int] = frozenset()  # those of cards that end a play if they begin one
    numbers: Sequence[int] = ()  # as written, from 1, where a whole play makes several actions

    def as_written(self, index: int) -> str:
        """For an error: the move that has this action."""
        number = self.numbers[index] if self.numbers else index + 1
        whole = [name for at, name in zip(self.numbers, self.actions, strict=False) if at == number]
        return f"move {number}" + f" ({' '.join(whole)})" * (len(whole) > 1)

    @cached_property
    def moves(self) -> list[WrittenMove]:
        """Up to the first that the game does not know."""
        ids = self.game._action_ids
        known = takewhile(ids.__contains__, self.actions)
        rolls = {n: self._ids(each) for n, each in self.rolls.items() if UNKNOWN not in each}
        usual = next(map(ids.get, self.game.spec.notation.endings), None)
        endings = dict.fromkeys(self.singles, usual)
        return [
            WrittenMove(ids[name], rolls.get(n, ()), endings.get(n)) for n, name in enumerate(known)
        ]

    def play(
        self, table: Episode, begin: int = 0, end: int | None = None, one_round: bool = False
    ) -> tuple[int, ValueError | None]:
        """Make these moves as far as they are legal. Returns the index of the first one left."""
        end, round_number = len(self.actions) if end is None else end, table._round
        for number in range(begin, end):
            if one_round and table._round != round_number:
                return number, None
            try:
                self._move(table, number)
            except ValueError as error:
                return number, error
        return end, None

    def places(self, deals: Sequence[Sequence[str]]) -> list[int]:
        """Each allowed move's index in a table's history, which also has those left out."""
        table, places = self.table(deals), list[int]()
        for number in range(len(self.actions)):
            if self.play(table, number, number + 1)[1]:
                break
            places.append(len(table._history.moves) - 1)
        return places

    def in_full(self, table: Episode, places: Sequence[int]) -> "SavedMoves":
        """Up to the last of these places, with the moves that went without saying at this table."""
        made = table._history.actions[: max(places, default=-1) + 1]
        actions = [self.game.action_names[action] for action in made]
        rolls = {places[n]: each for n, each in self.rolls.items() if n < len(places)}
        return SavedMoves(self.game, actions, rolls, self.table)

    def _move(self, table: Episode, number: int) -> None:
        name, written = self.actions[number], self.rolls.get(number, ())
        if number in self.doubtful:
            reader_of(self.game).actions(self.doubtful[number], table.player, table.legal_actions)
        goes_on = number and self.numbers and self.numbers[number] == self.numbers[number - 1]
        if goes_on and not is_mid_play(self.game, table._states):
            raise ValueError("these cards make no play here, so write each as a move of its own")
        action = table._action_id(name)
        while (implied := self._implied(table, action, number)) is not None:
            table.play(implied)
        table.play_with_rolls(action, self._checked(table, action, written) if written else ())
        if number in self.singles and is_mid_play(self.game, table._states):
            table.play(self.game.spec.notation.endings[0])

    def _implied(self, table: Episode, action: int, number: int) -> int | None:
        if self.passes is not Passes.WRITTEN:
            passing = self.game._action_ids[PASS]
            is_meant = self.passes is Passes.MIXED and action == passing and number not in self.free
            if not is_meant and table.legal_actions() == [passing]:
                return passing
        return self.game.spec.notation.implied(table._states[0], action)

    def _checked(self, table: Episode, action: int, written: WrittenRolls) -> Rolls:
        """By a trial move. Unknown cards of a shuffle come in the order that the seed gives."""
        rolls = self._ids(written)
        if UNKNOWN in written:
            spare = (Counter(rolls_of(table._after_trial(action, ()))) - Counter(rolls)).elements()
            pairs = zip(written, rolls, strict=False)
            rolls = tuple(next(spare, -1) if entry == UNKNOWN else card for entry, card in pairs)
        state = table._after_trial(action, rolls)
        made = written_rolls(self.game, state)
        for number in range(max(len(made), len(written))):
            given, found = written[number : number + 1], made[number : number + 1]
            is_guess = UNKNOWN in given and found and is_card(state, number)
            if list(given) != found and not is_guess:
                raise ValueError(self._complaint(state, number, given))
        return rolls

    def _ids(self, written: WrittenRolls) -> Rolls:
        """Within what a record holds. What is wrong with them shows when they are played."""
        ids, fitting = self.game._card_ids, written[: self.game.spec.max_rolls]
        return tuple(ids.get(n, -1) if isinstance(n, str) else min(n, 127) for n in fitting)

    def _complaint(self, state: Any, number: int, given: WrittenRolls) -> str:
        if state.rolls_made and is_card(state, min(number, state.rolls_made - 1)):
            cards = [card for card in written_rolls(self.game, state) if isinstance(card, str)]
            cards.sort(key=self.game._card_ids.__getitem__)
            return f"its shuffle must order the {len(cards)} card(s) {' '.join(cards)}"
        if given and isinstance(given[0], str):
            return "cards are written for it, but it shuffles none there"
        if state.rolls_made and not (given and number < state.rolls_made):
            return f"it has {state.rolls_made} roll(s), but another number of them is written"
        choices = len(possible_outcomes(state, number)) if state.rolls_made else 0
        return f"its roll is {given[0]}, but chance has {choices} outcomes there, from 0"


class Guess(NamedTuple):
    """At the cards that a saved game leaves open."""

    deals: list[list[str]]
    saved: SavedMoves  # with the shuffles that were guessed
    reached: int  # the index of the first move that it does not allow

    @classmethod
    def allowing_all(cls, deals: list[list[str]], saved: SavedMoves) -> Self:
        return cls(deals, saved, len(saved.actions))

    @classmethod
    def tried(cls, deals: list[list[str]], saved: SavedMoves) -> Self:
        return cls(deals, saved, saved.play(saved.table(deals))[0])

    @property
    def allows_all(self) -> bool:
        return self.reached == len(self.saved.actions)

    def played(self) -> Episode:
        """A table after the moves that it allows."""
        self.saved.play(table := self.saved.table(self.deals))
        return table


def written_rolls(game: LoadedGame, state: Any) -> list[int | str]:
    """Of the move that led to this state."""
    rolls = enumerate(rolls_of(state))
    return [game.card_names[rolled] if is_card(state, n) else rolled for n, rolled in rolls]

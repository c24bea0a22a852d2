"""The moves of a saved game, and where its chance comes from: all but its deals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from cardenvs.compiler.records import copied
from cardenvs.engine.drivers import ILLEGAL
from cardenvs.engine.rehearsal import WrittenMove
from cardenvs.play.game import Game
from cardenvs.play.table import Table


@dataclass(frozen=True)
class Script:
    game: Game
    actions: Sequence[str]
    rolls: Mapping[int, int]  # by the action's index
    seed: int
    row: int
    episode: int

    @cached_property
    def moves(self) -> list[WrittenMove]:
        """Up to the first that the game does not know."""
        ids = self.game._action_ids
        known = takewhile(ids.__contains__, self.actions)
        return [WrittenMove(ids[name], self.rolls.get(n)) for n, name in enumerate(known)]

    def table(self, deals: Sequence[Sequence[str]]) -> Table:
        return Table(self.game, self.seed, deals, self.row, self.episode)

    def legal_moves(self, deals: Sequence[Sequence[str]]) -> int:
        return self.play(self.table(deals))[0]

    def play(
        self, table: Table, begin: int = 0, end: int | None = None, one_round: bool = False
    ) -> tuple[int, ValueError | None]:
        """Make these moves as far as they are legal. Returns the index of the first one left."""
        end, round_number = len(self.actions) if end is None else end, table._round
        for number in range(begin, end):
            if one_round and table._round != round_number:
                return number, None
            try:
                self._move(table, self.actions[number], self.rolls.get(number))
            except ValueError as error:
                return number, error
        return end, None

    def _move(self, table: Table, name: str, roll: int | None) -> None:
        game, action = self.game, table._action_id(name)
        while (implied := game._spec.notation.implied(table._states[0], action)) is not None:
            table.play(implied)
        if roll is not None:  # by a trial move, as nothing unchecked may reach a kernel
            trial = copied(table._states)
            if game._engine.play_table(trial, game._rules_record, action) == ILLEGAL:
                table.play(action)  # which says why
            if roll >= (choices := int(trial["roll_choices"][0])):
                raise ValueError(
                    f"its roll is {roll}, but chance has {choices} outcomes there, from 0"
                )
        table._play_with_roll(action, roll)
